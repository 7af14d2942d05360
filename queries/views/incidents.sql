-- One row per incident.
CREATE VIEW incidents AS
SELECT cause, confidence_of(certainty) AS confidence, scale_set, struck_runner AS runner, state, started_at, last_seen, ended_at, detail
FROM incident_details
WHERE NOT is_blip
