-- One row per quotation of each incident that had begun by --until, unless the incident is only possible.
WITH quoted AS (
    SELECT incident.scale_set, incident.cluster, incident.namespace, cause, state, last_seen, unnest(quotations) AS said
    FROM incident_details AS incident, asked
    WHERE certainty >= likely() AND coalesce(started_at <= asked.until, true)
)

SELECT
    scale_set, cluster, namespace, cause, state, last_seen,
    {'time': said.time, 'source': said.source, 'line': said.line, 'text': said.text} AS quotation
FROM quoted
