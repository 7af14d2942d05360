-- The first and last moment of the data, in one row. `observed_until` leaves out what GitHub said.
WITH observed AS (
    SELECT min(time) AS first, max(time) AS last FROM stored_logs
    UNION ALL SELECT min(time), max(time) FROM stored_objects
    UNION ALL SELECT min(time), max(time) FROM stored_events
    UNION ALL SELECT NULL, max(until) FROM stored_coverage WHERE NOT gap AND kind != 'file'
),

reported AS (
    SELECT min(created_at) AS first_queued, max(greatest(created_at, started_at, completed_at)) AS last_reported FROM stored_jobs
)

SELECT
    first AS observed_since,
    last AS examined_until,
    greatest(last, store_end) AS observed_until,
    least(first, first_queued) AS since,
    greatest(observed_until, last_reported) AS as_of
FROM (SELECT min(first) AS first, max(last) AS last FROM observed), reported, asked
