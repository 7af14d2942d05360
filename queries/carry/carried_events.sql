-- The older events that the next period is given.
SELECT event.*
FROM stored_events AS event
SEMI JOIN carried_places AS place ON event.source = place.source AND event.line IS NOT DISTINCT FROM place.line AND event.time = place.time
WHERE time < (SELECT carries_until FROM horizon)
