-- The sightings of every period. One without a certainty only supports the others.
SELECT row_number() OVER () AS sighting_id, * FROM digested_settled_sightings
