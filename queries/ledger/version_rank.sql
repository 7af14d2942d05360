-- How well a row of known_versions tells the version at a moment. The greatest wins.

-- A chart may be a patch away from the controller, so its label wins only once the controller's word is this old.
CREATE MACRO controllers_lead_seconds() AS 24 * 3600;

-- What has no time speaks for any.
CREATE MACRO seconds_after(moment, seen) AS coalesce(epoch(moment) - epoch(seen), 0);

CREATE MACRO version_rank(known, moment) AS {
    'firmness': CASE known.basis WHEN 'mention' THEN 0 WHEN 'neighbour' THEN 1 WHEN 'shape' THEN 2 ELSE 3 END,
    'had_begun': seconds_after(moment, known.since) >= 0,
    'freshness': if(known.basis = 'controller', controllers_lead_seconds(), 0) - greatest(seconds_after(moment, known.until), 0),
    'is_own': known.scale_set IS NOT NULL,
    'nearness': -abs(seconds_after(moment, known.since)),
    'version': known.version
}
