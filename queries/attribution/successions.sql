-- One row per fault of a scale set's pods that fell silent as another began, which then took its place.
WITH firm AS (FROM episodes WHERE certainty >= likely() AND NOT is_blip AND NOT is_fallback AND struck_runner IS NULL AND job_key IS NULL),

succeeded AS (
    SELECT earlier.incident_id, scale_set, earlier.started_at, greatest(earlier.last_seen, min(later.started_at)) AS gave_way_at
    FROM firm AS earlier JOIN firm AS later USING (scale_set)
    ANTI JOIN relations ON first_id = earlier.incident_id AND second_id = later.incident_id
    ANTI JOIN relations AS reverse ON reverse.first_id = later.incident_id AND reverse.second_id = earlier.incident_id
    WHERE earlier.ends_unseen AND earlier.stage IN ('retrying', 'pod-starting', 'connecting') AND later.cause != earlier.cause
        AND later.started_at > greatest(earlier.started_at, earlier.last_seen - longest_reporting_delay())
        AND later.started_at < earlier.holds_until
        AND later.holds_until > earlier.last_seen + longest_pause_in_incident()
        AND (SELECT as_of FROM extent) > earlier.last_seen + longest_reporting_delay()
    GROUP BY earlier.incident_id, scale_set, earlier.started_at, earlier.last_seen
)

SELECT incident_id, gave_way_at, EXISTS (
    FROM digested_settled_changes AS change
    WHERE change.scale_set = succeeded.scale_set AND change.time BETWEEN started_at AND gave_way_at
) AS was_repaired
FROM succeeded
