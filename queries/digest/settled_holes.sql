-- The holes that end in this period, each with the scale set of its pod.
WITH named AS (
    SELECT *, {
        'kind': if(component_of_pod(pod, NULL) = 'listener', 'autoscalinglistener', 'ephemeralrunner'), 'namespace': namespace,
        'name': if(component_of_pod(pod, NULL) = 'controller', NULL, runner_of(pod))
    } AS subject
    FROM holes
    WHERE settles_here(coalesce(until, since, 'infinity'))
)

SELECT cluster, source, kind, namespace, pod, pod_uid, since, until, reason, scale_set FROM with_scale_set(named)
