-- One row per incident and each that it led to, directly or not. An overridden incident is in no chain.
WITH RECURSIVE overridden AS (SELECT second_id FROM relations WHERE does_override),

links AS (
    SELECT first_id, second_id FROM relations
    WHERE does_lead AND first_id NOT IN (FROM overridden) AND second_id NOT IN (FROM overridden)
),

paths AS (
    FROM links
    UNION
    SELECT paths.first_id, links.second_id FROM paths JOIN links ON paths.second_id = links.first_id
)

SELECT first_id AS root_id, root.cause AS root_cause, second_id AS result_id, result.cause AS result_cause
FROM paths JOIN episodes AS root ON root.incident_id = first_id JOIN episodes AS result ON result.incident_id = second_id
WHERE first_id != second_id
