-- The faults in the window, by cause and scale set, to which no job's waiting or failure is put down.
WITH faults AS (
    SELECT cause, incident.scale_set, state
    FROM incident_details AS incident
    ANTI JOIN chains ON result_id = incident_id
    CROSS JOIN review_scope AS scope
    WHERE certainty >= likely() AND NOT is_blip AND job_key IS NULL
        AND coalesce(holds_until >= scope.since, true) AND coalesce(started_at <= scope.until, true)
        AND (scope.scale_set IS NULL OR incident.scale_set IN (FROM asked_scale_sets))
)

SELECT cause, scale_set, bool_or(state = 'ongoing') AS still_holds
FROM faults
ANTI JOIN lost_time AS counted
    ON period = 'now' AND counted.cause = faults.cause AND coalesce(counted.scale_set = faults.scale_set, true)
GROUP BY ALL
