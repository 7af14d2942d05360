-- The older object revisions that the next period is given.
WITH earlier AS (
    SELECT identity, nth, kind, change, subject, source, line, time FROM revisions, horizon WHERE time < carries_until
),

stating AS (
    FROM earlier SEMI JOIN carried_places AS place
        ON earlier.source = place.source AND earlier.line IS NOT DISTINCT FROM place.line AND earlier.time = place.time
),

latest AS (FROM earlier QUALIFY nth = max(nth) OVER (PARTITION BY identity)),

-- Each object that is carried at all goes with its latest revision, or a deleted one would come back to life.
states AS (
    FROM latest
    WHERE identity IN (SELECT identity FROM stating) OR CASE
        WHEN subject.kind = 'ephemeralrunner' THEN subject.name IN (FROM carried_runners)
        ELSE change != 'DELETED' OR kind = 'AutoscalingRunnerSet'
    END
),

places AS (SELECT source, line, time FROM stating UNION SELECT source, line, time FROM states)

SELECT object.*
FROM stored_objects AS object
SEMI JOIN places ON object.source = places.source AND object.line IS NOT DISTINCT FROM places.line AND object.time = places.time
