/*
title = "No node fits the pod"
group = "Pod never starts"
summary = "No node fits a pod of {scale_set}: {detail}."
explanation = """
The pod's requests, selectors or tolerations match no node with room. It holds its slot with no timeout, and ARC
logs nothing about it. A wait of a few minutes while an autoscaler adds a node is a slow start, not this cause."""
stage = "scheduling"
lasts = "70m"
cleared-by = ["pod-scheduled", "container-started", "runner-connected", "job-started", "pod-gone", "runner-gone"]
cleared-on = "pod"
grace = "45s"
leads-to = ["controller-absent"]

[[fix]]
step = "now"
why = """
The pod's events say what each node lacks. Add a node that fits, or change the requests, nodeSelector or tolerations in
{template}."""
command = "kubectl describe pod -n {pod_namespace} {pod}"

[[fix]]
step = "verify"
why = "The pod gets a node."
command = "kubectl get pods -n {pod_namespace} -l app.kubernetes.io/part-of=gha-runner-scale-set -o wide"

[[fix]]
step = "prevent"
why = "Check the autoscaler's limits against maxRunners."
*/
WITH node_added AS (
    SELECT pod FROM signals
    WHERE signal IN ('node-coming', 'no-node-fits', 'pod-scheduled')
    GROUP BY pod
    HAVING bool_or(signal = 'node-coming') AND coalesce(max(time) FILTER (signal = 'pod-scheduled'), (SELECT as_of FROM extent)) - min(since) < INTERVAL 5 MINUTE
)

SELECT *, strength AS confidence
FROM signals ANTI JOIN node_added USING (pod)
WHERE signal = 'no-node-fits' AND component != 'job-pod'
