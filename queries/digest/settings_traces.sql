-- What the period's lines, runners and nodes show of the settings at work: one row per scale set, topic and value,
-- with its first and last time and the last row that shows it.
WITH of_controller AS (
    SELECT cluster, NULL AS scale_set, signal AS topic, detail AS value, time, source, line, text
    FROM signals WHERE signal IN ('controller-version', 'update-strategy')
),

of_listeners AS (SELECT cluster, scale_set, 'min-runners', min_runners::VARCHAR, time, source, line, text FROM targets),

of_runner_logs AS (
    SELECT cluster, scale_set, 'runner-version', captured(text, '(\d+\.\d+\.\d+)'), time, source, line, text
    FROM stored_logs JOIN runners ON runner = pod
    WHERE starts_with(text, 'Current runner version:')
),

-- A runner has the settings of the moment when it was made.
of_runners AS (
    SELECT NULL, scale_set, 'runner-reached', unnest([
        'creation', if(first_pod_at IS NOT NULL, 'pod', NULL), if(has_succeeded, 'success', NULL)
    ]), created_at, NULL, NULL, NULL
    FROM runners
),

node_marks AS (
    SELECT cluster, name AS node, time, source, line, unnest(regexp_extract_all(body, autoscaler_mark_pattern())) AS mark
    FROM stored_objects WHERE kind = 'Node'
),

placements AS (SELECT DISTINCT labelled_scale_set AS scale_set, node FROM revisions WHERE component = 'runner'),

of_nodes AS (
    SELECT cluster, scale_set, 'node-mark', mark, time, source, line, format('Node {}: {}', node, mark)
    FROM node_marks LEFT JOIN placements USING (node)
)

SELECT
    cluster, scale_set, topic, value, min(time) AS since, max(time) AS until,
    max({'time': time, 'source': source, 'line': line, 'text': text}) AS quotation
FROM (FROM of_controller UNION ALL FROM of_listeners UNION ALL FROM of_runner_logs UNION ALL FROM of_runners UNION ALL FROM of_nodes)
WHERE value IS NOT NULL
GROUP BY cluster, scale_set, topic, value, time IS NULL
