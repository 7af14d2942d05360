-- One row per container of a runner's pod and resource, with its request and its limit in thousandths, as Kubernetes
-- fills them in. Every container has a row for cpu, memory and ephemeral-storage.
WITH listed AS (
    SELECT settings_id, section, unnest(items) AS item, generate_subscripts(items, 1) AS position
    FROM (
        SELECT settings_id, section, json_extract(pod -> section, '$[*]') AS items
        FROM scale_set_holders, (VALUES ('initContainers'), ('containers')) AS sections (section)
    )
),

containers AS (
    SELECT
        settings_id, position, item ->> 'name' AS container, format('template.spec.{}[{}]', section, container) AS path,
        CASE WHEN section = 'containers' THEN 'main' WHEN (item ->> 'restartPolicy') = 'Always' THEN 'sidecar' ELSE 'init' END AS role,
        json_map(item -> '$.resources.requests') AS requests, json_map(item -> '$.resources.limits') AS limits
    FROM listed
),

by_resource AS (
    SELECT *, unnest(list_distinct(['cpu', 'memory', 'ephemeral-storage'] || map_keys(requests) || map_keys(limits))) AS resource
    FROM containers
),

ranges AS (SELECT settings_id, unnest(body -> '$.spec.limits[*]') AS item FROM namespace_policies WHERE kind = 'LimitRange'),

defaults AS (
    SELECT
        settings_id,
        map_concat(json_map(item -> 'max'), json_map(item -> 'default')) AS default_limits,
        map_concat(json_map(item -> 'min'), default_limits, json_map(item -> 'defaultRequest')) AS default_requests
    FROM ranges
    WHERE (item ->> 'type') = 'Container'
    QUALIFY row_number() OVER (PARTITION BY settings_id ORDER BY item) = 1
)

SELECT
    settings_id, container, role, position, path, resource,
    thousandths(coalesce(requests[resource], limits[resource], default_requests[resource])) AS requested,
    thousandths(coalesce(limits[resource], default_limits[resource])) AS limited
FROM by_resource LEFT JOIN defaults USING (settings_id)
