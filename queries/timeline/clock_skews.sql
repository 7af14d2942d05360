-- One row per runner whose job's start both GitHub and the cluster dated, with how far the cluster's clocks are ahead.
WITH limits AS (SELECT INTERVAL 20 SECOND AS ordinary_lag),

told AS (
    SELECT
        runner,
        min(time) FILTER (component = 'runner' AND origin = 'log') AS by_runner,
        min(time) FILTER (component != 'runner') AS by_arc
    FROM signals WHERE signal = 'job-started'
    GROUP BY ALL
),

compared AS (
    SELECT runner, by_runner - min(started_at) AS runner_lead, by_arc - min(started_at) AS arc_lead
    FROM told JOIN jobs USING (runner)
    GROUP BY runner, by_runner, by_arc
),

skews AS (
    SELECT
        runner,
        if(runner_lead NOT BETWEEN -ordinary_lag AND ordinary_lag, runner_lead, NULL) AS runner_skew,
        -- A listener may hear of a start late, but never early.
        CASE
            WHEN arc_lead < -ordinary_lag THEN arc_lead
            WHEN runner_lead > ordinary_lag AND arc_lead - runner_lead BETWEEN -ordinary_lag AND ordinary_lag THEN least(runner_lead, arc_lead)
        END AS cluster_skew
    FROM compared, limits
)

SELECT
    runner, runner_skew, cluster_skew,
    -- A period cannot move a job farther than it can see.
    if(cluster_skew BETWEEN -look_back() AND look_back(), cluster_skew, NULL) AS correction
FROM skews
WHERE coalesce(cluster_skew, runner_skew) IS NOT NULL
