-- The row_id of the best $most_rows of one table's `candidates`, and of every row that may not be trimmed.
WITH placed AS (
    SELECT one.row_id, is_trimmable, row_number() OVER (ORDER BY rank, time DESC NULLS LAST, line DESC, capture, one.row_id) AS place
    FROM candidates AS one JOIN ranks USING (standing)
)

SELECT row_id FROM placed WHERE place <= $most_rows OR NOT is_trimmable
