-- A part's log lines that belong in a report, with who wrote each and its standing (see ranks.sql).
WITH citations AS (SELECT unnest($cited_sources::VARCHAR[]) AS source, unnest($cited_lines::BIGINT[]) AS line),

marked AS (
    SELECT
        *,
        EXISTS (FROM citations WHERE citations.source = one.source AND citations.line IS NOT DISTINCT FROM one.line) AS is_cited,
        EXISTS (FROM signals WHERE signals.source = one.source AND signals.line = one.line) AS states_fact
    FROM scoped_logs AS one
)

SELECT
    cluster, capture, source, line, namespace, pod, pod_uid, container, restart, time, logged_at, format, level, logger,
    message, run_id, text, component, scale_set AS owner,
    CASE
        WHEN is_cited THEN 'cited'
        WHEN states_fact OR run_id IS NOT NULL THEN 'telling'
        WHEN component IN ('controller', 'listener') OR format IS DISTINCT FROM 'runner' OR level != 'INFO' THEN 'routine message'
        ELSE 'runner chatter'
    END AS standing
FROM marked
WHERE in_subject OR is_cited OR ($whole_controller_log AND component = 'controller')
