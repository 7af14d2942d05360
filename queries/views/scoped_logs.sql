-- The rows of `logs`, each with its component and scale set.
CREATE VIEW scoped_logs AS FROM with_subject_mark(lines) WHERE is_shown(time)
