/*
title = "An autoscaler may evict a busy runner"
cause = "pod-disrupted"
summary = "{autoscaler} may remove a node while a runner of {scale_set} is in the middle of a job, and ARC does not run that job again."
explanation = """
The risk is likely where the runner's template says safe-to-evict: "true". It is also likely where the runners go to Karpenter's
nodes, by their selector or by the nodes that they ran on, and lack do-not-disrupt. Cluster Autoscaler spares a pod that has an
emptyDir or a hostPath volume unless it is told otherwise, so it makes the risk possible only for runners with neither.
An autoscaler's Deployment, or a node that no runner was seen on, makes it possible.
An eviction that either autoscaler has already made counts as well. Without any sign of an autoscaler, nothing is said."""
references = [
    "https://github.com/actions/actions-runner-controller/issues/2562",
    "https://github.com/actions/actions-runner-controller/issues/1581",
    "https://github.com/actions/actions-runner-controller/pull/4665",
]

[[fix]]
step = "now"
why = """
Tell autoscalers to leave runners alone, in the scale set's Helm values. An idle runner then keeps its node too. No annotation
stops a drain, an upgrade or the loss of a spot node."""
values = '''
template:
  metadata:
    annotations:
      karpenter.sh/do-not-disrupt: "true"
      cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
'''
*/
WITH templates AS (
    SELECT
        settings_id, scale_set, origin,
        lower(pod_annotations['cluster-autoscaler.kubernetes.io/safe-to-evict']) AS safe_to_evict,
        coalesce(pod_annotations['karpenter.sh/do-not-disrupt'], pod_annotations['karpenter.sh/do-not-evict']) AS do_not_disrupt,
        regexp_matches((pod -> 'volumes')::VARCHAR, '"(?:emptyDir|hostPath)"') IS TRUE AS has_local_volume
    FROM configured_scale_sets
    WHERE is_whole
),

evictors (autoscaler, words) AS (
    VALUES ('Karpenter', 'karpenter|Underutilized'), ('Cluster Autoscaler', 'cluster.?autoscaler|node scale.?down')
),

signs AS (
    SELECT
        settings_id, 'Cluster Autoscaler' AS autoscaler, likely() AS certainty,
        quote_setting(origin, 'template.metadata.annotations.cluster-autoscaler.kubernetes.io/safe-to-evict', safe_to_evict) AS quotation
    FROM templates WHERE safe_to_evict = 'true'
    UNION ALL
    SELECT settings_id, autoscaler, if(autoscaler = 'Karpenter', certainty, possible()), quotation
    FROM autoscaler_signs JOIN templates USING (settings_id)
    WHERE autoscaler = 'Karpenter' OR NOT has_local_volume
    UNION ALL
    SELECT settings_id, autoscaler, likely(), quotation
    FROM past_incidents JOIN templates USING (scale_set) JOIN evictors ON regexp_matches(quotation.text, words, 'i')
    WHERE cause = 'pod-disrupted'
)

SELECT
    settings_id, autoscaler, confidence_of(certainty) AS confidence,
    [quotation, CASE
        WHEN autoscaler = 'Karpenter' THEN quote_setting(origin, 'template', 'no annotation karpenter.sh/do-not-disrupt: "true"')
        WHEN safe_to_evict IS NULL THEN quote_setting(origin, 'template', 'no annotation cluster-autoscaler.kubernetes.io/safe-to-evict')
    END] AS evidence
FROM signs JOIN templates USING (settings_id)
WHERE if(autoscaler = 'Karpenter', coalesce(lower(do_not_disrupt) = 'false', true), safe_to_evict IS DISTINCT FROM 'false')
QUALIFY row_number() OVER (PARTITION BY settings_id ORDER BY certainty DESC, autoscaler, quotation DESC) = 1
