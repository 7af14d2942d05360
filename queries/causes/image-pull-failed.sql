/*
title = "The image cannot be pulled"
group = "Pod never starts"
summary = "A pod of {scale_set} cannot pull its image ({detail})."
explanation = """
The tag does not exist, the registry refuses or rate-limits the node, or the download breaks off. The pod holds its
slot with no timeout, while ARC logs that the runner is still running."""
stage = "pod-starting"
lasts = "70m"
cleared-by = ["container-started", "runner-connected", "job-started", "pod-gone", "runner-gone"]
cleared-on = "pod"
leads-to = ["controller-absent"]

[[fix]]
step = "now"
why = """
The pod's events give the registry's answer. Correct the image's name and tag in {template}, or add imagePullSecrets
there; the dind image needs them too."""
command = "kubectl describe pod -n {pod_namespace} {pod}"

[[fix]]
step = "verify"
why = "The pods run."
command = "kubectl get pods -n {pod_namespace} -l app.kubernetes.io/part-of=gha-runner-scale-set"

[[fix]]
step = "prevent"
why = "Pin a tag that exists, and pull through a mirror or with credentials to avoid rate limits."
*/
SELECT * REPLACE (if(regexp_matches(detail, '^\S+[/:]\S+$|^[a-z0-9._-]+$'), detail, NULL) AS detail), strength AS confidence
FROM signals
WHERE signal = 'image-unavailable' AND component != 'job-pod'
