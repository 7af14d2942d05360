-- The scale sets that were asked about and had jobs or runners in the window, with the sums of their waiting.
WITH demand AS (
    SELECT
        scale_set, min(hour) AS first_hour, sum(jobs)::BIGINT AS jobs, round(sum(waited_seconds), 3) AS waited_seconds,
        round(sum(sound_seconds), 3) AS sound_seconds, round(sum(scheduling_seconds), 3) AS scheduling_seconds,
        round(sum(unplaced_seconds), 3) AS unplaced_seconds, round(sum(refused_seconds), 3) AS refused_seconds
    FROM replay_demand GROUP BY ALL
),

runner_time AS (
    SELECT scale_set, min(first_seen_at) AS first_seen_at, round(sum(idle_seconds), 3) AS idle_seconds FROM replay_runner_time GROUP BY ALL
),

first_limits AS (SELECT scale_set, min(time) AS stated_at FROM known_limits GROUP BY ALL)

SELECT
    scale_set, cluster, deleted_at, idle_seconds,
    -- Its first job's hour stands in for its beginning only where nothing else does, or where that hour was over before.
    least(stated_at, first_seen_at, if(first_hour + INTERVAL 1 HOUR > least(stated_at, first_seen_at), NULL, first_hour)) AS known_since,
    coalesce(COLUMNS([
        'jobs', 'waited_seconds', 'sound_seconds', 'scheduling_seconds', 'unplaced_seconds', 'refused_seconds'
    ]), 0)
FROM demand FULL JOIN runner_time USING (scale_set) LEFT JOIN known_scale_sets USING (scale_set) LEFT JOIN first_limits USING (scale_set)
WHERE (SELECT scale_set IS NULL FROM asked) OR scale_set IN (FROM asked_scale_sets)
