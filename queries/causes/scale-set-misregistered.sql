/*
title = "GitHub does not know the scale set or its runner group"
group = "GitHub"
summary = "GitHub does not accept {scale_set} as configured: {detail}."
explanation = """
The runner group does not exist, githubConfigUrl is malformed, or the id that ARC stored names a scale set that was
deleted on GitHub or belongs to other credentials. Restarts change nothing, because the id is kept in the
AutoscalingRunnerSet."""
lasts = "20m"
cleared-by = ["scale-set-registered", "runner-registered", "listener-session"]
cleared-on = "component"
leads-to = ["finalizer-stuck"]

[[fix]]
step = "now"
why = "If the stored id is stale, delete only the AutoscalingListener. The controller then registers the scale set again."
command = "kubectl delete autoscalinglistener -n {controller_namespace} -l {listener_labels}"
from-version = "0.15.0"

[[fix]]
step = "now"
why = """
If the stored id is stale, delete the AutoscalingRunnerSet and install the chart again, which registers it anew.
Restarts do not help."""
command = "kubectl delete autoscalingrunnerset -n {namespace} {name}"
warning = "This removes the scale set's runners and can end running jobs."
before-version = "0.15.0"

[[fix]]
step = "now"
why = """
Check that no other cluster shares this scale set's name and runnerGroup: uninstalling either deletes it for both."""
command = "kubectl get autoscalingrunnersets -n {namespace} {name} -o custom-columns=NAME:.metadata.name,GROUP:.spec.runnerGroup,URL:.spec.githubConfigUrl"

[[fix]]
step = "verify"
why = "The listener pod stays up."
command = "kubectl get pods -n {controller_namespace} -l {listener_labels}"

[[fix]]
step = "prevent"
why = "Remove scale sets through Helm, never on GitHub."
*/
SELECT *, strength AS confidence FROM signals WHERE signal = 'scale-set-unknown'
