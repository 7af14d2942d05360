-- The runners that each incident's sightings name, and when.
SELECT incident_id, runner, min(since) AS since, max(time) AS until
FROM (SELECT incident_id, unnest(runner_names) AS runner, since, time FROM incident_holds JOIN numbered_sightings USING (sighting_id))
GROUP BY ALL
