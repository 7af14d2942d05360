-- One row per moment at which a controller pod changed, with how many of its cluster's were there and serving after it.
WITH revised AS (
    SELECT
        *,
        list_filter(status.conditions, lambda one: one.type = 'Ready')[1] AS readiness,
        change != 'DELETED' AND deleting_since IS NULL AS exists_now,
        coalesce(readiness['status'] = 'True', status.phase = 'Running', true) AS is_ready,
        list_bool_or(list_transform(
            status.containerStatuses, lambda one: (one ->> 'name') = 'manager' AND (one ->> 'ready') = 'true'
        )) IS TRUE AS is_manager_ready,
        -- Another cause says why a controller crashes.
        status.phase = 'Running' AND regexp_matches(status.containerStatuses::VARCHAR, 'CrashLoopBackOff|"state": ?\{ ?"terminated') AS is_crashing
    FROM revisions WHERE component = 'controller' AND time IS NOT NULL
),

moments AS (
    SELECT
        cluster, namespace, name AS pod, source, line, time, exists_now, 'object' AS origin,
        -- A pod whose sidecar is not ready works all the same.
        is_ready OR is_crashing IS TRUE OR is_manager_ready AND len(status.containerStatuses) > 1 AS is_up,
        exists_now AND is_manager_ready AND NOT is_up AS has_lost_node,
        if(nth = 1 AND exists_now, least(time, coalesce(readiness.lastTransitionTime, created_at)), time) AS since,
        concat('Pod ', name, ': ', CASE
            WHEN change = 'DELETED' THEN 'DELETED'
            WHEN NOT exists_now THEN 'deletionTimestamp: ' || deleting_since
            ELSE concat_ws(', ', 'phase: ' || status.phase, 'Ready: ' || readiness.status, readiness.message)
        END) AS text
    FROM revised
    UNION ALL BY NAME
    SELECT cluster, namespace, pod, source, line, time, time AS since, origin, text, fact_id, signal = 'leader-waiting' AS is_follower
    FROM signals
    WHERE signal IN ('leader-waiting', 'leader-elected', 'controller-started') AND pod IN (SELECT name FROM revised) AND time IS NOT NULL
),

states AS (
    SELECT
        *,
        coalesce(last_value(exists_now IGNORE NULLS) OVER so_far, true) AS is_there,
        is_there AND coalesce(last_value(is_up IGNORE NULLS) OVER so_far, false) AS is_running,
        is_running AND NOT coalesce(last_value(is_follower IGNORE NULLS) OVER so_far, false) AS is_serving
    FROM moments
    WINDOW so_far AS (PARTITION BY cluster, pod ORDER BY since, line)
),

steps AS (
    SELECT
        *,
        is_there::INTEGER - lag(is_there::INTEGER, 1, 0) OVER of_pod AS there,
        is_running::INTEGER - lag(is_running::INTEGER, 1, 0) OVER of_pod AS running,
        is_serving::INTEGER - lag(is_serving::INTEGER, 1, 0) OVER of_pod AS serving
    FROM states
    WINDOW of_pod AS (PARTITION BY cluster, pod ORDER BY since, line)
)

SELECT
    cluster, namespace, pod, source, line, time, since, origin, text, fact_id, has_lost_node,
    sum(there) OVER so_far AS pods, sum(running) OVER so_far AS running_pods, sum(serving) OVER so_far AS serving_pods
FROM steps
WINDOW so_far AS (PARTITION BY cluster ORDER BY since)
