-- One row per attempt of a run, longest wait first. A run's wait is that of its slowest job.
SELECT
    run_id,
    attempt,
    max(repository) AS repository,
    max(workflow) AS workflow,
    coalesce(list(DISTINCT scale_set ORDER BY scale_set) FILTER (scale_set IS NOT NULL), []) AS scale_sets,
    count(*) AS jobs,
    min(queued_at) AS queued_at,
    round(max(wait_seconds), 3) AS wait_seconds,
    CASE
        WHEN bool_or(status IN ('queued', 'waiting', 'pending', 'requested')) THEN 'queued'
        WHEN bool_or(status = 'in_progress') THEN 'in_progress'
        ELSE coalesce(
            min(conclusion) FILTER (conclusion NOT IN ('success', 'skipped', 'neutral', 'cancelled')),
            min(conclusion) FILTER (conclusion IN ('cancelled', 'success')),
            min(conclusion),
            'started'
        )
    END AS outcome,
    first(cause ORDER BY wait_seconds DESC NULLS LAST, cause) FILTER (cause IS NOT NULL) AS cause
FROM asked_jobs
WHERE run_id IS NOT NULL
GROUP BY run_id, attempt
ORDER BY wait_seconds DESC NULLS LAST, run_id, attempt
