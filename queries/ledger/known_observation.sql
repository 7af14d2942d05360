-- One row per unbroken span in which a cluster was observed, in whole minutes.
WITH spans AS (SELECT cluster, cluster AS strand, since, until FROM digested_settled_observation)

SELECT cluster, min(since) AS since, max(until) AS until FROM with_stretch(spans, INTERVAL 0 SECOND) GROUP BY cluster, stretch
