-- One row per decision of a listener, for as long as it stood, with what the scale set's runners were doing meanwhile.
WITH limits AS (SELECT INTERVAL 5 MINUTE AS longest_sound_step),

turns AS (
    SELECT fact_id, lead(time) OVER steps AS next_time, lead(signal) OVER steps = 'target' AS is_followed_by_decision
    FROM listener_steps WHERE signal != 'listener-polled'
    WINDOW steps AS (PARTITION BY scale_set ORDER BY fact_id)
),

decisions AS (
    SELECT
        scale_set, cluster, fact_id, demand, decision, max_runners,
        time AS since, least(next_time, time + longest_poll()) AS until,
        coalesce(is_followed_by_decision AND next_time = until, false) AS is_answered,
        -- Runners come and go with the decisions, so they are counted between two.
        time + (least(until, (SELECT observed_until FROM extent)) - time) / 2 AS counted_at
    FROM targets JOIN turns USING (fact_id)
    WHERE time IS NOT NULL
),

phases AS (
    SELECT scale_set, phase, is_seen, since, until, phase NOT IN ('busy', 'idle', 'failing') AND is_seen AS is_starting FROM runner_phases
),

changes AS (
    SELECT scale_set, phase, is_seen, is_starting, unnest([since, until]) AS time, unnest([1, -1]) AS step FROM phases
    UNION ALL
    SELECT scale_set, 'stuck', true, false, unnest([since + longest_sound_step, until]), unnest([1, -1])
    FROM phases, limits WHERE is_starting AND until > since + longest_sound_step
),

counts AS (
    SELECT
        scale_set, time,
        sum(sum(step) FILTER (phase = 'busy' AND is_seen)) OVER so_far AS surely_busy,
        sum(sum(step) FILTER (phase = 'busy')) OVER so_far AS busy,
        sum(sum(step) FILTER (phase = 'idle')) OVER so_far AS idle,
        sum(sum(step) FILTER (phase = 'failing')) OVER so_far AS failing,
        sum(sum(step) FILTER (is_starting)) OVER so_far AS starting,
        sum(sum(step) FILTER (phase = 'stuck')) OVER so_far AS stuck,
        sum(sum(step) FILTER (phase NOT IN ('failing', 'stuck'))) OVER so_far AS alive
    FROM changes
    GROUP BY scale_set, time
    WINDOW so_far AS (PARTITION BY scale_set ORDER BY time)
),

counted AS (
    SELECT
        decisions.*, coalesce(surely_busy, 0) AS surely_busy, coalesce(busy, 0) AS busy, coalesce(idle, 0) AS idle,
        coalesce(failing, 0) AS failing, coalesce(starting, 0) AS starting, coalesce(stuck, 0) AS stuck, coalesce(alive, 0) AS alive
    FROM decisions ASOF LEFT JOIN counts ON decisions.scale_set = counts.scale_set AND counted_at >= counts.time
),

-- Where runner objects are recorded, a runner that is not in the data does not exist.
recordings AS (
    SELECT cluster, min(since) AS recorded_since
    FROM (
        SELECT cluster, since FROM watched WHERE kind = 'ephemeralrunners'
        UNION ALL
        SELECT cluster, time FROM revisions WHERE kind = 'EphemeralRunnerSet' AND change != 'LISTED'
    )
    GROUP BY ALL
)

SELECT
    scale_set, counted.cluster, fact_id, since, until, is_answered, demand, decision, max_runners, busy, idle, alive,
    -- At its limit, GitHub may keep jobs from a listener.
    coalesce(decision < max_runners, true) AND (demand = 0 OR demand = surely_busy AND starting + failing = 0) AS has_no_waiting_job,
    coalesce(greatest(starting, failing) > busy OR stuck >= greatest(busy, 1) OR busy = 0 AND recorded_since <= since, false) AS has_no_working_slots
FROM counted LEFT JOIN recordings ON recordings.cluster IS NOT DISTINCT FROM counted.cluster
