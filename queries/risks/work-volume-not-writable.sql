/*
title = "The runner cannot write to its work volume"
cause = "work-dir-not-writable"
summary = "Jobs of {scale_set} will fail as they start if the runner, which is not root, cannot write to the volume at /home/runner/_work."
explanation = """
The risk is confirmed where that volume is mounted read-only. It is likely where the pod has no fsGroup and the volume is a
cloud's disk, by the name of its storage class, or where it is a hostPath that the kubelet creates: both belong to root. For a
storage class of another name it is possible. Classes that are known to be open to all, such as local-path, give no risk. Nor
does a runner that runs as root, a container that prepares the volume, or a job that has passed with these settings."""
references = [
    "https://github.com/actions/actions-runner-controller/issues/2890",
    "https://github.com/actions/actions-runner-controller/pull/2435",
]

[[sentence]]
only-with = "read-only"
text = "It is mounted read-only."

[[sentence]]
only-with = "claim"
text = "A new disk belongs to root, and the pod has no fsGroup."

[[sentence]]
only-with = "host-path"
text = "A folder that the kubelet creates on the node belongs to root."

[[fix]]
step = "now"
only-with = "read-only"
why = "Remove readOnly from that volume's mount in the runner container."

[[fix]]
step = "now"
only-with = "claim"
why = """
Set fsGroup in the scale set's Helm values, so that Kubernetes gives the volume to the runner's group. Shared storage such as
NFS may ignore it, and then needs an init container that runs chown."""
values = '''
template:
  spec:
    securityContext:
      fsGroup: 1001
'''

[[fix]]
step = "now"
only-with = "host-path"
why = """
A hostPath ignores fsGroup. Use an emptyDir, or add an init container with runAsUser 0 that mounts the volume and runs:
chown 1001:1001 /home/runner/_work"""
*/
WITH classes AS (
    SELECT
        '^(?:gp[23]|io[12]|default$|managed|longhorn)|ebs|-rwo$|^pd-|hyperdisk|disk|block|rbd|cinder|ssd' AS owned_by_root,
        'local-path|hostpath|azurefile' AS open_to_all
),

mounts AS (
    SELECT
        settings_id, origin, pod, runner,
        list_filter(json_extract(runner, '$.volumeMounts[*]'), lambda one: rtrim(one ->> 'mountPath', '/') = '/home/runner/_work')[1] AS mount,
        mount ->> 'name' AS volume_name,
        item_named(pod -> 'volumes', volume_name) AS volume,
        volume -> '$.ephemeral.volumeClaimTemplate.spec' AS claim,
        claim ->> 'storageClassName' AS class
    FROM configured_scale_sets
    WHERE NOT has_passed_job
),

judged AS (
    SELECT
        *,
        CASE
            WHEN (mount ->> 'readOnly') = 'true' THEN 'read-only'
            WHEN coalesce(runner ->> '$.securityContext.runAsUser', pod ->> '$.securityContext.runAsUser') = '0' THEN NULL
            WHEN regexp_matches(concat(runner -> 'command', runner -> 'args', runner -> 'lifecycle'), 'chown|sudo') THEN NULL
            -- The Docker daemon mounts the volume too, and leaves it as it is.
            WHEN [] != list_filter(
                json_extract(pod, '$.initContainers[*]'),
                lambda init: (init ->> 'name') != 'dind' AND item_named(init -> 'volumeMounts', volume_name) IS NOT NULL
            ) THEN NULL
            WHEN (volume ->> '$.hostPath.type') = 'DirectoryOrCreate' THEN 'host-path'
            WHEN (pod ->> '$.securityContext.fsGroup') IS NOT NULL OR regexp_matches(class, open_to_all) THEN NULL
            WHEN json_type(claim) = 'OBJECT' OR json_exists(volume, '$.persistentVolumeClaim') THEN 'claim'
        END AS fault
    FROM mounts, classes
)

SELECT
    settings_id, [fault] AS traits,
    CASE WHEN fault = 'read-only' THEN 'confirmed' WHEN fault = 'host-path' OR regexp_matches(class, owned_by_root) THEN 'likely' ELSE 'possible' END
        AS confidence,
    CASE fault
        WHEN 'read-only' THEN [quote_setting(origin, format('template.spec.containers[runner].volumeMounts[{}].readOnly', volume_name), 'true')]
        WHEN 'host-path' THEN [quote_setting(origin, format('template.spec.volumes[{}].hostPath.type', volume_name), 'DirectoryOrCreate')]
        ELSE [
            quote_setting(origin, format('template.spec.volumes[{}]', volume_name), concat_ws(' of storageClassName ', 'a claim', class)),
            quote_setting(origin, 'template.spec', 'no securityContext.fsGroup')
        ]
    END AS evidence
FROM judged
WHERE fault IS NOT NULL
