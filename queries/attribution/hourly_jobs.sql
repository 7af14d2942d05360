-- For `review`: each row of job_demands once for every hour in which the job waited or ran, so that one hour can be replayed alone.
WITH limits AS (SELECT INTERVAL 6 DAY AS longest_life)  -- GitHub lets a job wait for one day, and run for five

SELECT
    unnest(generate_series(
        date_trunc('hour', arrived_at), least(greatest(waited_until, ended_at), arrived_at + longest_life), INTERVAL 1 HOUR
    )) AS hour,
    job_demands.*
FROM job_demands, limits
ORDER BY scale_set, hour, arrived_at
