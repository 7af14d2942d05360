-- The subject and its surroundings, in one row.
WITH run AS (
    SELECT count(*) > 0 AS has_run, min(job.repository) AS run_repository FROM candidate_jobs AS job JOIN asked USING (run_id)
),

tally AS (SELECT count(*) AS job_count, coalesce(list(DISTINCT outcome), []) AS outcomes FROM asked_jobs)

-- Each side has one row, and a positional join spares the planner from ordering them.
SELECT
    scale_set_list, is_everything, since, until, as_of, known_scale_sets, arc_version, update_strategy, kubernetes_version,
    has_cluster_data, is_legacy, has_failed_step, has_foreign_pods, has_run, run_repository, job_count, outcomes,
    misdated_rows, misdated_until
FROM subject_scope POSITIONAL JOIN (SELECT as_of, misdated_rows, misdated_until FROM extent) POSITIONAL JOIN installation POSITIONAL JOIN run POSITIONAL JOIN tally
