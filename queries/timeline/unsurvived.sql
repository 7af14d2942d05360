-- The signals that their writer did not get past. A job that succeeded survived whatever it printed, and dockerd
-- survives what it only warns of.
CREATE VIEW unsurvived AS
FROM signals
WHERE NOT EXISTS (FROM runners WHERE runners.runner = signals.runner AND has_succeeded)
    AND NOT coalesce(level IN ('INFO', 'WARN') AND regexp_matches(text, docker_line_pattern())
        AND NOT regexp_matches(text, fatal_warning_pattern()), false)
