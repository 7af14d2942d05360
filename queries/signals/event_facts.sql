-- One row per revision of an event about a pod, a volume claim or a node.
WITH placed AS (
    SELECT
        events.*,
        if(kind = 'Node', 'node', coalesce(pod_component, component_of_pod(name, NULL), 'unknown')) AS component,
        coalesce(pod_subject, CASE
            WHEN component = 'listener' THEN {'kind': 'autoscalinglistener', 'namespace': namespace, 'name': name}
            WHEN component NOT IN ('controller', 'node') AND runner_named_in(name) IS NOT NULL
                THEN {'kind': 'ephemeralrunner', 'namespace': namespace, 'name': runner_named_in(name)}
        END) AS subject
    FROM events
    LEFT JOIN object_owners ON owned_name = name AND owned_namespace IS NOT DISTINCT FROM namespace
)

SELECT
    cluster, source, line, time, first_time AS since, component, subject, namespace,
    if(kind = 'Node', NULL, name) AS pod, object_uid AS pod_uid, container,
    if(type = 'Warning', 'WARN', 'INFO') AS level,
    concat_ws(': ', reason, message) AS text,
    CASE
        WHEN reason = 'Scheduled' THEN 'pod-scheduled'
        WHEN reason = 'Started' AND regexp_matches(concat(container, ' ', message), '^(runner|listener|manager|job) |container (runner|listener|manager|job)$')
            THEN 'container-started'
        WHEN reason IN ('TriggeredScaleUp', 'Nominated') THEN 'node-coming'
    END AS signal,
    if(signal IS NULL, text, NULL) AS complaint
FROM placed
