-- The unbroken spans of this period's observed minutes.
WITH minutes AS (SELECT cluster, cluster AS strand, minute AS since, minute + INTERVAL 1 MINUTE AS until FROM observed_minutes)

SELECT cluster, min(since) AS since, max(until) AS until FROM with_stretch(minutes, INTERVAL 0 SECOND) GROUP BY cluster, stretch
