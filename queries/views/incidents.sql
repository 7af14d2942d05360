-- One row per incident.
SELECT
    cause, ['possible', 'likely', 'confirmed'][certainty] AS confidence, scale_set, struck_runner AS runner, state,
    started_at, last_seen, ended_at, detail
FROM standing_incidents
WHERE NOT is_blip
