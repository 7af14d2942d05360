-- One row per scale set and hour of the window in which jobs arrived. A job that was already waiting counts in the first hour.
WITH at_edges AS (
    SELECT job.* REPLACE (greatest(arrived_at, since) AS arrived_at)
    FROM edge_hourly_jobs AS job, replay_window
    WHERE waited_until >= since AND arrived_at <= until AND hour = date_trunc('hour', greatest(arrived_at, since))
        AND (arrived_at < since OR hour < whole_hours_since OR hour >= whole_hours_until)
),

parts AS (
    SELECT demand.* FROM digested_hourly_demand AS demand, replay_window WHERE hour >= whole_hours_since AND hour < whole_hours_until
    UNION ALL BY NAME
    FROM demand_by_hour(at_edges)
)

SELECT
    scale_set, hour, sum(jobs)::BIGINT AS jobs, sum(sound_jobs)::BIGINT AS sound_jobs, max(held_until) AS held_until,
    sum(sound_milliseconds) / 1000 AS sound_seconds, sum(waited_milliseconds) / 1000 AS waited_seconds,
    sum(scheduling_milliseconds) / 1000 AS scheduling_seconds,
    sum(unplaced_milliseconds) / 1000 AS unplaced_seconds, sum(refused_milliseconds) / 1000 AS refused_seconds
FROM parts
GROUP BY ALL
