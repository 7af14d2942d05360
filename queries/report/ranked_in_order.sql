-- The `candidates` with their ranks, in the order of writing, which redaction needs to follow a secret across lines.
SELECT candidates.* EXCLUDE (row_id, standing), rank, is_trimmable, is_routine
FROM candidates JOIN ranks USING (standing)
ORDER BY capture, line, time, source, candidates.row_id
