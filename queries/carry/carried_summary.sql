-- What the next period's key is made from, and the time of the oldest row that is handed on, in seconds since 1970. One row.
WITH carried AS (
    SELECT hash(one) AS fingerprint, time FROM carried_logs AS one
    UNION ALL SELECT hash(one), time FROM carried_events AS one
    UNION ALL SELECT hash(one), time FROM carried_objects AS one
    UNION ALL SELECT hash(one), created_at FROM carried_jobs AS one
    UNION ALL SELECT hash(one), NULL FROM carried_coverage AS one
    UNION ALL SELECT hash(one), time FROM carried_storm_lines AS one
)

SELECT sum(fingerprint)::VARCHAR AS carried_fingerprint, epoch(min(time)) AS carried_since FROM carried
