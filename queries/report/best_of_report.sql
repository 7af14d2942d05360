-- The row_id of the best $most_rows that may be trimmed, in all tables together, and of every row that may not.
WITH candidates AS (
    SELECT row_id, rank, is_trimmable, time FROM logs
    UNION ALL SELECT row_id, rank, is_trimmable, time FROM events
    UNION ALL SELECT row_id, rank, is_trimmable, time FROM objects
),

placed AS (
    SELECT row_id, row_number() OVER (ORDER BY rank, time DESC NULLS FIRST, row_id) AS place FROM candidates WHERE is_trimmable
)

SELECT row_id FROM placed WHERE place <= $most_rows
UNION ALL
SELECT row_id FROM candidates WHERE NOT is_trimmable
