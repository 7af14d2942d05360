-- One row per attempt of a run, longest wait first. A run's wait is that of its slowest job.
WITH listed AS NOT MATERIALIZED (
    FROM job_waits AS job WHERE run_id IS NOT NULL AND is_listed(job, $scale_set, $repository, $since, $until)
),

waits AS (SELECT run_id, attempt, max(wait_seconds) AS wait_seconds FROM listed GROUP BY ALL),

-- Only these are described, which for a month is far quicker than to describe all and keep a few.
longest AS (SELECT run_id FROM waits ORDER BY round(wait_seconds, 3) DESC, run_id, attempt LIMIT $limit)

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
    first(cause ORDER BY wait_seconds DESC NULLS LAST, cause) FILTER (cause IS NOT NULL) AS cause,
    -- Without GitHub, one of its jobs may have waited longer than any that is known.
    bool_or(at_least) AS at_least,
    (SELECT count(*) FROM waits) AS known_runs
FROM listed SEMI JOIN longest USING (run_id)
GROUP BY run_id, attempt
ORDER BY round(max(listed.wait_seconds), 3) DESC, run_id, attempt
LIMIT $limit
