-- The incidents that no other overrides, each with those that it led to, directly or not.
WITH RECURSIVE standing AS (
    FROM episodes WHERE incident_id NOT IN (SELECT second_id FROM relations WHERE does_override)
),

links AS (
    SELECT first_id, second_id FROM relations
    WHERE does_lead AND first_id IN (SELECT incident_id FROM standing) AND second_id IN (SELECT incident_id FROM standing)
),

chains AS (
    FROM links
    UNION
    SELECT chains.first_id, links.second_id FROM chains JOIN links ON chains.second_id = links.first_id
)

SELECT standing.*, coalesce(consequences, []) AS consequences
FROM standing
LEFT JOIN (SELECT first_id, list(second_id) AS consequences FROM chains WHERE first_id != second_id GROUP BY ALL) ON first_id = incident_id
