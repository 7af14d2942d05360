/*
title = "The quota will refuse a container that states no resources"
cause = "pod-rejected"
summary = "The ResourceQuota {quota} counts {resources}, so Kubernetes will refuse every runner of {scale_set}: these containers do not state it: {containers}."
explanation = """
A ResourceQuota counts a request or a limit of cpu or memory, a container of the runner's pod does not state it, and no
LimitRange gives a default. The containers that containerMode dind adds state none. The risk is likely, because a LimitRange
may exist that was not seen, and it is dropped once a runner has got a pod."""
references = ["https://github.com/kubernetes/kubernetes/blob/master/pkg/quota/v1/evaluator/core/pods.go"]

[[fix]]
step = "now"
why = """
State {resources} for each container in the scale set's template. The containers that containerMode dind adds cannot be
changed, so for them create a LimitRange with defaults in the namespace. If there is one, pass it with --from too."""
command = "kubectl describe resourcequota,limitrange -n {namespace}"
*/
WITH unstated AS (
    SELECT
        settings_id, quota, quota.resource, container, quotation,
        quote_setting(origin, path, 'no ' || quota.resource) AS container_quotation
    FROM configured_quotas AS quota
    JOIN configured_scale_sets USING (settings_id)
    JOIN configured_resources AS own USING (settings_id)
    WHERE own.resource IN ('cpu', 'memory') AND NOT has_had_pod AND NOT json_exists(pod, '$.resources') AND (
        quota.resource = 'requests.' || own.resource AND requested IS NULL OR quota.resource = 'limits.' || own.resource AND limited IS NULL
    )
)

SELECT
    settings_id, quota, 'likely' AS confidence,
    string_agg(DISTINCT resource, ', ' ORDER BY resource) AS resources,
    string_agg(DISTINCT container, ', ' ORDER BY container) AS containers,
    [arg_min(quotation, (resource, container)), arg_min(container_quotation, (resource, container))] AS evidence
FROM unstated
GROUP BY settings_id, quota
