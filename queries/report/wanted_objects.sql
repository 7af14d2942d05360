-- A part's revisions of objects that belong in a report, each with its standing (see ranks.sql).
WITH citations AS (SELECT unnest($cited_sources::VARCHAR[]) AS source, unnest($cited_lines::BIGINT[]) AS line),

marked AS (
    SELECT
        *,
        EXISTS (FROM citations WHERE citations.source = one.source AND citations.line IS NOT DISTINCT FROM one.line) AS is_cited,
        EXISTS (FROM signals WHERE signals.source = one.source AND signals.line = one.line) AS states_fact,
        kind = 'AutoscalingRunnerSet' AND list_contains($nearest_scale_sets::VARCHAR[], scale_set) AS is_nearest_spec
    FROM scoped_objects AS one
)

SELECT
    cluster, capture, source, line, time, change, kind, namespace, name, uid, resource_version,
    -- The view's scale_set is a conclusion, which may name a cluster; the store's is an index.
    regexp_extract(scale_set, '[^:]*$') AS scale_set,
    run_id, body,
    CASE
        WHEN is_cited THEN 'cited'
        WHEN states_fact OR kind NOT IN ('Pod', 'EphemeralRunner') THEN 'telling'
        ELSE 'routine revision'
    END AS standing
FROM marked
WHERE in_subject OR is_cited OR is_nearest_spec
