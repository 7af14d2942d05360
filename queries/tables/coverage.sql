-- One row per interval in which a source was watched (gap is false) or is known to be missing (gap is true).
CREATE VIEW coverage AS SELECT DISTINCT * FROM stored_coverage
