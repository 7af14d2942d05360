-- One row per line in which a build from between 0.14 and 0.15 holds back an update, with the runners that it waits for.
-- It says the same whether they will finish or not.
WITH limits AS (SELECT INTERVAL 1 MINUTE AS time_to_take_a_job),

withheld AS (FROM signals WHERE signal = 'listener-drain' AND regexp_matches(text, update_withheld_pattern())),

-- A runner that was made for a job is about to be busy. Only its status or its own log shows that one has no job.
counted AS (
    SELECT
        fact_id,
        count(*) FILTER (is_busy) AS busy,
        count(*) FILTER (NOT is_busy AND (has_status OR connected_at IS NOT NULL)) AS idle
    FROM (
        SELECT fact_id, has_status, connected_at, coalesce(busy_at <= time + time_to_take_a_job, took_job) AS is_busy
        FROM withheld
        JOIN runners ON runners.scale_set = withheld.scale_set AND created_at <= time AND coalesce(gone_at > time, true)
        CROSS JOIN limits
    )
    GROUP BY fact_id
)

SELECT withheld.*, coalesce(busy, 0) AS busy, coalesce(idle, 0) AS idle FROM withheld LEFT JOIN counted USING (fact_id)
