-- The subject and its surroundings, in one row.
WITH run AS (
    SELECT count(*) > 0 AS has_run, min(job.repository) AS run_repository FROM candidate_jobs AS job JOIN asked USING (run_id)
),

by_scale_set AS (SELECT scale_set, count(*) AS job_count, list(DISTINCT outcome) AS outcomes FROM asked_jobs GROUP BY ALL),

tally AS (
    SELECT
        coalesce(sum(job_count), 0)::BIGINT AS job_count, coalesce(list_distinct(flatten(list(outcomes))), []) AS outcomes,
        coalesce(list({'name': scale_set, 'outcomes': outcomes} ORDER BY scale_set) FILTER (scale_set IS NOT NULL), []) AS scale_set_outcomes
    FROM by_scale_set
)

-- Each side has one row, and a positional join spares the planner from ordering them.
SELECT
    scale_set_list, is_everything, since, until, as_of, known_scale_sets, arc_version, update_strategy, kubernetes_version,
    has_cluster_data, is_legacy, has_failed_step, has_foreign_pods, has_run, run_repository, job_count, outcomes, scale_set_outcomes,
    misdated_rows, misdated_until
FROM subject_scope POSITIONAL JOIN (SELECT as_of, misdated_rows, misdated_until FROM extent) POSITIONAL JOIN installation POSITIONAL JOIN run POSITIONAL JOIN tally
