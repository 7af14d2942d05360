-- The sightings of every period. One without a certainty only supports the others. Several periods may have found one
-- that has no time.
SELECT row_number() OVER () AS sighting_id, *
FROM (
    FROM digested_settled_sightings WHERE time IS NOT NULL
    UNION ALL
    SELECT DISTINCT * FROM digested_settled_sightings WHERE time IS NULL
)
