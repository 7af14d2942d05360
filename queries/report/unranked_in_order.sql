-- Jobs or coverage in the order of writing. They are small, so every column can break ties.
SELECT * EXCLUDE (row_id) FROM candidates ORDER BY capture, line, COLUMNS(* EXCLUDE (row_id))
