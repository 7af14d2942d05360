-- What the store already has of GitHub's answers about a run's jobs: each source, with the fields of its latest answer.
WITH answers AS (
    SELECT DISTINCT source, line, logged_at, if(format = 'github', text, NULL) AS text
    FROM stored_logs
    WHERE run_id = $run_id AND job_named_by(logger) IS NOT NULL
    QUALIFY logged_at IS NOT DISTINCT FROM max(logged_at) OVER (PARTITION BY source)
)

SELECT source, coalesce(list(text ORDER BY line) FILTER (text IS NOT NULL), []) AS texts FROM answers GROUP BY source
