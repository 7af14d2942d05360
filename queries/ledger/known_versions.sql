-- One row per version of ARC and whatever shows it, with the first and last time.
SELECT cluster, scale_set, basis, version, min(since) AS since, max(until) AS until
FROM digested_version_sightings
GROUP BY cluster, scale_set, basis, version, since IS NULL
