-- One period's share of `lines`.
CREATE VIEW own_lines AS SELECT * EXCLUDE (subject) FROM lines WHERE is_shown(time)
