-- The incidents that no other overrides, each with the number of causes that it led to.
WITH results AS (SELECT root_id AS incident_id, count(DISTINCT result_cause) AS result_count FROM chains GROUP BY ALL)

SELECT
    incident_id, cause, scope, cluster, scale_set, struck_runner, job_key, names_runners, is_blip, strikes_jobs, stage, certainty,
    CASE WHEN was_repaired THEN 'recovered' WHEN gave_way_at IS NOT NULL AND state = 'ongoing' THEN 'unknown' ELSE state END AS state,
    started_at, last_seen, coalesce(gave_way_at, holds_until) AS holds_until, cleared_at, if(was_repaired, gave_way_at, ended_at) AS ended_at,
    coalesce(result_count, 0) AS result_count
FROM episodes LEFT JOIN results USING (incident_id) LEFT JOIN successions USING (incident_id)
WHERE incident_id NOT IN (SELECT second_id FROM relations WHERE does_override)
