-- One row per pair of incidents that touch in scope and time, where the first overrides or leads to the second.
WITH pairs AS (
    SELECT
        first.incident_id AS first_id, second.incident_id AS second_id,
        list_contains(first.overrides, second.cause) AND first.certainty >= least(second.certainty, 2)
            OR second.is_fallback AND NOT first.is_fallback AND first.certainty >= 2 AND first.struck_runner IS NULL AS may_override,
        list_contains(first.leads_to, second.cause) AND first.certainty >= least(second.certainty, 2) AS may_lead,
        -- To override, an incident must account for at least half of the time in which the other was seen.
        coalesce(
            least(first.holds_until, second.last_seen + INTERVAL 30 SECOND) - greatest(first.started_at - INTERVAL 30 SECOND, second.started_at)
                >= (second.last_seen - second.started_at) / 2,
            true
        ) AS covers,
        coalesce(first.started_at <= second.last_seen + INTERVAL 30 SECOND AND second.started_at - INTERVAL 2 MINUTE <= first.holds_until, true)
            AS precedes
    FROM (
        SELECT * REPLACE (least(holds_until, (SELECT as_of + INTERVAL 1 DAY FROM extent)) AS holds_until)
        FROM episodes WHERE NOT is_blip
    ) AS first
    JOIN episodes AS second ON first.cause != second.cause
    WHERE (
        first.scale_set IS NOT DISTINCT FROM second.scale_set
        OR first.scope = 'controller' AND coalesce(first.cluster = second.cluster, true) AND (second.scale_set IS NOT NULL OR second.job_key IS NULL)
        OR 'unknown' IN (first.scope, second.scope) AND second.job_key IS NULL
            AND (SELECT count(*) <= 1 FROM scale_sets) AND NOT (SELECT names_run FROM asked)
    )
    AND coalesce(first.struck_runner = second.struck_runner, true)
    AND (first.struck_runner IS NULL OR second.runner_names IS NULL OR list_contains(second.runner_names, first.struck_runner))
    AND (second.struck_runner IS NULL OR first.runner_names IS NULL OR list_contains(first.runner_names, second.struck_runner))
)

SELECT first_id, second_id, may_override AND covers AND precedes AS does_override, may_lead AND precedes AS does_lead
FROM pairs
WHERE does_override OR does_lead
