-- One row per incident, with ARC's version when it was last seen and at the end of the data.
WITH neighbours AS (
    -- For a scale set that shows no version of its own.
    SELECT cluster, NULL AS scale_set, 'neighbour' AS basis, version, min(since) AS since, max(until) AS until
    FROM known_versions WHERE scale_set IS NOT NULL AND basis != 'shape'
    GROUP BY cluster, version
)

SELECT
    incident_id,
    max(version_rank(known, coalesce(last_seen, as_of))).version AS arc_version,
    max(version_rank(known, as_of)).version AS current_arc_version
FROM standing_incidents AS incident
JOIN (FROM known_versions UNION ALL FROM neighbours) AS known
    ON coalesce(known.cluster = incident.cluster, true) AND (known.scale_set IS NULL OR known.scale_set = incident.scale_set)
CROSS JOIN (SELECT as_of FROM extent)
GROUP BY incident_id
