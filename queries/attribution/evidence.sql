-- A few quotations for each incident, repeats folded, the most telling first.
WITH limits AS (SELECT 8 AS most_quotations, 3 AS most_of_one_kind),

cited AS (
    SELECT incident_id, sighting_id FROM incident_holds SEMI JOIN standing_incidents USING (incident_id)
    UNION ALL
    SELECT incident_id, sighting_id FROM supports
),

-- A line that proves the cause is not counted again as support.
weighed AS (
    FROM cited JOIN numbered_sightings USING (sighting_id)
    WHERE first_line IS NOT NULL
    QUALIFY certainty IS NOT NULL OR count(certainty) OVER (PARTITION BY incident_id, quotation_id) = 0
),

folded AS (
    SELECT
        incident_id, signal, origin,
        min(lead.rank) FILTER (certainty IS NOT NULL) AS rank, max(certainty) AS certainty, min(first_line) AS first_line,
        -- A program may log one error twice, in two forms. The echo counts only where it stands alone.
        coalesce(nullif(sum(line_count), 0), sum(echo_count))::BIGINT AS count,
        max(time) AS last_time
    FROM weighed
    GROUP BY incident_id, signal, origin, quotation_id
),

led AS (SELECT *, coalesce(rank.is_plain_fact AND rank = min(rank) OVER (PARTITION BY incident_id), false) AS is_lead FROM folded),

-- Every kind of source is heard once before any is heard twice.
in_turns AS (
    SELECT *, if(signal IS NULL, 1, row_number() OVER (
        PARTITION BY incident_id, signal, origin ORDER BY NOT is_lead, certainty DESC, count DESC, first_line.time, first_line.line, first_line.source
    )) AS turn
    FROM led
)

SELECT
    incident_id, first_line.time, first_line.source, first_line.line, first_line.pod_uid, first_line.text, first_line.said_by,
    count, last_time,
    row_number() OVER (
        PARTITION BY incident_id ORDER BY NOT is_lead, turn, certainty DESC, first_line.time, first_line.source, first_line.line, first_line.text
    ) AS position
FROM in_turns, limits
WHERE turn <= most_of_one_kind
QUALIFY position <= most_quotations
