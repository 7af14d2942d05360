-- A part's events that belong in a report, each with its standing (see ranks.sql).
WITH citations AS (SELECT unnest($cited_sources::VARCHAR[]) AS source, unnest($cited_lines::BIGINT[]) AS line),

marked AS (
    SELECT
        *,
        EXISTS (FROM citations WHERE citations.source = one.source AND citations.line IS NOT DISTINCT FROM one.line) AS is_cited,
        EXISTS (FROM signals WHERE signals.source = one.source AND signals.line = one.line) AS states_fact
    FROM scoped_events AS one
)

SELECT
    cluster, capture, source, line, time, first_time, age, uid, resource_version, namespace, kind, name, object_uid,
    container, type, reason, message, count, reporter,
    CASE WHEN is_cited THEN 'cited' WHEN states_fact THEN 'telling' ELSE 'routine message' END AS standing
FROM marked
WHERE in_subject OR is_cited
