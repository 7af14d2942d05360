/*
title = "Kubernetes rejects the pod"
group = "Pod never starts"
summary = "Kubernetes refused a pod of {scale_set}: {detail}."
explanation = """
A quota, an admission policy, an invalid template or a full node refused the pod. ARC marks the runner Failed, and
it holds its slot until deleted. From 0.13.1 a quota is retried every 30 seconds instead."""
stage = "scheduling"
lasts = "20m"
cleared-by = ["container-started", "runner-connected", "job-started"]
overrides = ["runner-exits-early"]
leads-to = ["controller-absent", "backoff-exhausted"]

[[fix]]
step = "now"
why = "Correct {template}, or the quota or policy, as the error says."
command = "kubectl describe resourcequota,limitrange -n {namespace}"

[[fix]]
step = "now"
why = "Then delete each Failed EphemeralRunner to free its slot. It has no job."
command = "kubectl get ephemeralrunners -n {namespace}"

[[fix]]
step = "verify"
why = "Runners get pods."
command = "kubectl get pods -n {namespace} -l {runner_labels}"

[[fix]]
step = "prevent"
why = "Keep maxRunners within the namespace's quota."
*/
SELECT fact.*, if(origin = 'object' AND pod_uid IS NULL OR regexp_matches(text, not_retried_pattern()), coalesce(gone_at, 'infinity'), NULL) AS until, strength AS confidence
FROM signals AS fact LEFT JOIN runners USING (scale_set, runner)
WHERE signal = 'pod-refused' AND component != 'job-pod'
