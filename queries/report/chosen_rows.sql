-- The `candidates` whose row_id is in `chosen`.
FROM candidates SEMI JOIN chosen USING (row_id)
