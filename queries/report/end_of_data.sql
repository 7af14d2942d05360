-- A row of coverage that says when the data ends. A job waits until then, and the last row may be another scale set's.
SELECT 'report' AS capture, 'report' AS source, 'report' AS kind, false AS gap, observed_until AS since, observed_until AS until
FROM extent
WHERE observed_until IS NOT NULL
