-- One row per object revision, with the fields that diagnosis reads. A field that its kind lacks is null.
WITH parsed AS (
    SELECT * EXCLUDE (body), if(kind = 'AutoscalingRunnerSet', body, NULL) AS body, from_json(body, '{
        "metadata": {
            "creationTimestamp": "TIMESTAMP", "deletionTimestamp": "TIMESTAMP", "deletionGracePeriodSeconds": "BIGINT",
            "finalizers": ["VARCHAR"],
            "labels": {
                "app.kubernetes.io/component": "VARCHAR", "app.kubernetes.io/version": "VARCHAR",
                "actions-ephemeral-runner": "VARCHAR", "runner-pod": "VARCHAR",
                "runner-deployment-name": "VARCHAR", "runnerset-name": "VARCHAR"
            }
        },
        "spec": {
            "nodeName": "VARCHAR", "replicas": "BIGINT", "phase": "VARCHAR", "actionableRevision": "BIGINT",
            "containers": [{"image": "VARCHAR", "args": ["VARCHAR"]}]
        },
        "status": {
            "phase": "VARCHAR", "reason": "VARCHAR", "message": "VARCHAR", "runnerId": "BIGINT",
            "jobDisplayName": "VARCHAR", "jobRepositoryName": "VARCHAR", "failedEphemeralRunners": "BIGINT",
            "appliedActionableRevision": "BIGINT", "failures": "JSON", "printed": {"status": "VARCHAR", "age": "VARCHAR"},
            "nodeInfo": {"kubeletVersion": "VARCHAR"},
            "conditions": [{
                "type": "VARCHAR", "status": "VARCHAR", "reason": "VARCHAR", "message": "VARCHAR",
                "lastTransitionTime": "TIMESTAMP"
            }],
            "containerStatuses": ["JSON"], "initContainerStatuses": ["JSON"]
        }
    }') AS doc
    FROM objects
    WHERE json_valid(body)
)

SELECT
    cluster, capture, source, line, time, time AS seen_at, change, kind, namespace, name, uid, run_id, body,
    scale_set AS labelled_scale_set,
    coalesce(uid, concat_ws('/', kind, namespace, name)) AS identity,
    doc.metadata.creationTimestamp AS created_at,
    -- deletionTimestamp is the end of the grace period, not the request.
    doc.metadata.deletionTimestamp - to_seconds(coalesce(doc.metadata.deletionGracePeriodSeconds, 0)) AS deleting_since,
    doc.metadata.finalizers AS finalizers,
    -- The label is the chart's version, and image.tag may name another.
    captured(doc.spec.containers[1].image, arc_image_pattern()) AS image_version,
    coalesce(image_version, doc.metadata.labels['app.kubernetes.io/version']) AS version,
    -- From 0.15 a scale set has one runner set, which bears its name and is updated in place.
    kind LIKE 'Ephemeral%' AND (
        is_at_least(version, '0.15')
        OR if(kind = 'EphemeralRunner', runner_set_of(name), name) = split_part(scale_set, '/', 2)
        OR coalesce(doc.spec.actionableRevision, doc.status.appliedActionableRevision) IS NOT NULL
    ) IS TRUE AS is_in_place,
    coalesce(doc.metadata.labels['runner-deployment-name'], doc.metadata.labels['runnerset-name']) IS NOT NULL AS legacy,
    CASE
        WHEN kind != 'Pod' THEN NULL
        WHEN doc.metadata.labels['runner-pod'] IS NOT NULL THEN 'job-pod'
        WHEN doc.metadata.labels['actions-ephemeral-runner'] IS NOT NULL OR legacy THEN 'runner'
        WHEN doc.metadata.labels['app.kubernetes.io/component'] = 'runner-scale-set-listener' THEN 'listener'
        WHEN doc.metadata.labels['app.kubernetes.io/component'] = 'controller-manager' THEN 'controller'
        ELSE coalesce(component_of_pod(name, NULL), 'unknown')
    END AS component,
    CASE
        WHEN component IN ('controller', 'unknown') OR kind IN ('Node', 'ResourceQuota', 'LimitRange', 'HelmValues') THEN NULL
        WHEN component = 'job-pod' THEN {
            'kind': 'ephemeralrunner', 'namespace': namespace,
            'name': coalesce(doc.metadata.labels['runner-pod'], runner_of(name))
        }
        ELSE {
            'kind': CASE component WHEN 'runner' THEN 'ephemeralrunner' WHEN 'listener' THEN 'autoscalinglistener' ELSE lower(kind) END,
            'namespace': namespace, 'name': name
        }
    END AS subject,
    doc.spec.nodeName AS node,
    doc.spec.replicas AS replicas,
    doc.spec.phase AS wanted_phase,
    if(component = 'controller', doc.spec.containers[1].args, NULL) AS args,
    doc.status AS status,
    row_number() OVER (PARTITION BY identity ORDER BY time NULLS LAST, change = 'DELETED', line) AS nth,
    nth = count(*) OVER (PARTITION BY identity) AS is_latest
FROM parsed
