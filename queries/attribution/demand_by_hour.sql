-- Sums rows of job_demands by the hour of their arrival. A sound job is one that no fault held up.
CREATE MACRO demand_by_hour(demands) AS TABLE
SELECT
    scale_set, date_trunc('hour', arrived_at) AS hour, count(*) AS jobs,
    count(*) FILTER (fault_since IS NULL) AS sound_jobs,
    sum(if(fault_since IS NULL, epoch_ms(waited_until) - epoch_ms(arrived_at), 0))::BIGINT AS sound_milliseconds,
    sum(epoch_ms(waited_until) - epoch_ms(arrived_at))::BIGINT AS waited_milliseconds,
    sum(full_milliseconds)::BIGINT AS full_milliseconds, sum(scheduling_milliseconds)::BIGINT AS scheduling_milliseconds,
    sum(unplaced_milliseconds)::BIGINT AS unplaced_milliseconds, sum(refused_milliseconds)::BIGINT AS refused_milliseconds,
    max(held_until) AS held_until
FROM query_table(demands)
GROUP BY ALL
