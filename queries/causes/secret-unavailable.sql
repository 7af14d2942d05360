/*
title = "The GitHub config secret is missing or came late"
group = "Credentials"
summary = "The controller could not read the secret {detail} for {scale_set}, so it could not register runners."
once-recovered = """
It failed from {first} to {last} and worked at {ended}; the last {quiet} may be only the controller's retry delay."""
explanation = """
The secret that githubConfigSecret names must be in the scale set's own namespace. ARC does not watch secrets: it
retries with a delay that doubles, so recovery can lag the fix. A running listener keeps its own copy and
looks healthy meanwhile. From 0.12 the error hides whether the secret was missing, forbidden or timed out."""
lasts = "20m"
cleared-by = ["runner-registered", "scale-set-registered", "runner-deregistered", "listener-pod-created"]
leads-to = ["finalizer-stuck", "runner-stuck"]

[[by-version]]
before-version = "0.15.0"
explanation = """
The delay grows to 16m 40s."""

[[fix]]
step = "now"
why = """
Check that the secret exists in the scale set's namespace, and create it there if not. If it exists, the controller
may not read it, because controllerServiceAccount names the wrong account."""
command = "kubectl get secret -n {namespace} {detail}"

[[fix]]
step = "now"
why = """
If it exists, the manager RoleBinding must name the controller's service account. Correct
controllerServiceAccount.name and .namespace in the scale set's values."""
command = "kubectl get rolebindings -n {namespace} -o wide"

[[fix]]
step = "now"
why = "Restart the controller to skip its retry delay. Running jobs are not affected."
command = "kubectl rollout restart deployment -n {controller_namespace} -l {controller_labels}"

[[fix]]
step = "verify"
why = "New runners get an id and a pod."
command = "kubectl get ephemeralrunners -n {namespace} -l actions.github.com/scale-set-name={name}"

[[fix]]
step = "prevent"
why = "Create the secret before the scale set, and rotate it in place instead of deleting it."
*/
SELECT fact.* REPLACE (coalesce(detail, config_secret) AS detail), strength AS confidence
FROM signals AS fact
LEFT JOIN scale_set_versions AS version ON version.scale_set = fact.scale_set AND is_in_force(span, fact.time)
WHERE signal = 'secret-unreadable'
