-- One row per hole that no other capture filled, with the scale set of its pod.
WITH owners AS (SELECT source, max(scale_set) AS scale_set FROM digested_settled_holes GROUP BY ALL)

SELECT cluster, source, since, until, reason, scale_set FROM merged_holes(digested_settled_holes) LEFT JOIN owners USING (source)
