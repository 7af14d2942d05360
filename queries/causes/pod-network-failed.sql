/*
title = "The pod gets no network"
group = "Pod never starts"
summary = "The node could not set up the network for a pod of {scale_set}: {detail}."
explanation = """
The CNI plugin failed to create the pod's sandbox, most often because the node or the subnet has no free address.
The kubelet keeps trying."""
stage = "pod-starting"
lasts = "20m"
cleared-by = ["container-started", "runner-connected", "job-started", "pod-gone", "runner-gone"]
cleared-on = "pod"
grace = "30s"
leads-to = ["controller-absent"]

[[fix]]
step = "now"
why = "Check the CNI plugin on the pod's node, and the subnet's free addresses."
command = "kubectl describe pod -n {pod_namespace} {pod}"

[[fix]]
step = "verify"
why = "The pods run."
command = "kubectl get pods -n {pod_namespace} -l app.kubernetes.io/part-of=gha-runner-scale-set"

[[fix]]
step = "prevent"
why = "Give the runner nodes more addresses (on EKS, prefix delegation), or cap their pods."
*/
SELECT *, strength AS confidence FROM signals WHERE signal = 'sandbox-failed' AND component != 'job-pod'
