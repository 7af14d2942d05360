-- One row per named fact about ARC, from any source. An error that no wording fits has the signal 'unknown-error'.
CREATE VIEW signals AS
SELECT * EXCLUDE (is_foreign, is_in_passed_step, complaint, repeats) FROM facts WHERE signal IS NOT NULL AND NOT is_foreign
