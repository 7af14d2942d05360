-- One row per runner that took a job, joining the listener's line, the runner's status and the runner's own log.
WITH context AS (
    SELECT
        scale_set, runner,
        max(value) FILTER (key = 'run_id') AS run_id,
        max(value) FILTER (key = 'run_attempt') AS attempt
    FROM (
        SELECT
            scale_set, coalesce(runner, capture) AS runner, captured(text, '"k": "(\w+)"') AS key,
            try_cast(captured(lead(text) OVER (PARTITION BY capture, pod_uid ORDER BY line), '"v": "(\d+)"') AS BIGINT) AS value
        FROM signals WHERE signal = 'job-context'
    )
    GROUP BY ALL
),

started AS (
    SELECT
        scale_set, coalesce(runner, capture) AS runner_key, max(runner) AS runner,
        max(run_id) AS run_id,
        arg_min(detail, fact_id) AS name,
        max(coalesce(
            field(text, 'ownerName') || '/' || field(text, 'repoName'), captured(text, 'jobRepositoryName: ([^,\s]+)')
        )) AS repository,
        min(time) FILTER (signal = 'job-started') AS started_at,
        min(time) AS busy_at,
        coalesce(min(fact_id) FILTER (run_id IS NOT NULL), min(fact_id)) AS fact_id
    FROM signals
    WHERE signal IN ('job-started', 'job-running')
    GROUP BY ALL
)

SELECT
    started.* REPLACE (coalesce(started.run_id, context.run_id) AS run_id),
    try_cast(attempt AS INTEGER) AS attempt
FROM started
LEFT JOIN context ON context.runner = runner_key AND context.scale_set IS NOT DISTINCT FROM started.scale_set
