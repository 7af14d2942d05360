-- The jobs that this period settles, each with the scale sets that could serve it.
WITH candidates AS (
    SELECT job_key, list({'scale_set': scale_set, 'cluster': cluster} ORDER BY scale_set) AS candidates
    FROM job_candidates LEFT JOIN scale_sets USING (scale_set)
    GROUP BY ALL
),

failed_steps AS (SELECT DISTINCT runner FROM signals WHERE is_own_failure(signal, strength))

SELECT
    job_key, run_id, job_id, attempt, name, repository, workflow, labels, status, conclusion, failed_step, known_from, source, line,
    scale_set, coalesce(candidates, []) AS candidates, is_hosted,
    (coalesce(waited_until, 'infinity') >= (SELECT min(span.since) FROM scale_set_versions)) IS TRUE AS knows_scale_sets,
    runner, own_runner, runner_was_seen, has_started, waited_unseen,
    queued_at, assigned_at, runner_created_at, first_pod_at, last_pod_at, scheduled_at, container_at, connected_at,
    started_at, waited_until, completed_at, answered_at,
    -- A step of the workflow itself failed. Without GitHub's word, the runner's log must say so, and nothing else.
    coalesce(
        NOT regexp_matches(failed_step, runner_own_step_pattern())
        OR failed_step IS NULL AND (
            known_from = 'github' AND conclusion = 'timed_out' OR known_from = 'cluster' AND runner IN (FROM failed_steps)
        ),
        false
    ) AS has_own_failure
FROM job_timeline JOIN job_ends USING (job_key) LEFT JOIN candidates USING (job_key)
WHERE settles_here(final_at)
