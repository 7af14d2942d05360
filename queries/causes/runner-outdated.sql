/*
title = "GitHub refuses this runner version"
group = "Runner dies"
summary = "GitHub no longer accepts the runner version of {scale_set}."
explanation = """
ARC's runners do not update themselves, and GitHub stops serving old versions."""
stage = "retrying"
lasts = "until cleared"
cleared-by = ["job-started", "outdated-ended"]
overrides = ["runner-exits-early"]
leads-to = ["backoff-exhausted", "runner-stuck", "runner-registration-lost", "volume-unavailable"]
known-bug = { versions = "0.14.0 to 0.14.2 can stay Outdated", from-version = "0.14.0", before-version = "0.15.0", url = "https://github.com/actions/actions-runner-controller/issues/4595" }

[[by-version]]
from-version = "0.14.0"
before-version = "0.15.0"
explanation = """
With runner 2.333 or later, the scale set turns Outdated: the controller removes its listener and its registration
until the spec changes."""

[[by-version]]
from-version = "0.15.0"
explanation = """
One refused runner turns the scale set Outdated. The controller stops its listener and keeps its registration, until
the runner spec changes."""

[[fix]]
step = "now"
why = """
Update the runner image in template.spec.containers to the latest release, by its version, or rebuild your own on it under
a new tag. Under a moving tag such as latest, a mirror or a node (without imagePullPolicy: Always) can keep an old copy."""
command = '''
kubectl get autoscalingrunnerset -n {namespace} {name} -o 'custom-columns=NAME:.metadata.name,IMAGE:.spec.template.spec.containers[*].image'
'''

[[fix]]
step = "now"
why = "If the scale set stays Outdated, delete it and install it again."
command = "kubectl delete autoscalingrunnerset -n {namespace} {name}"
warning = "This removes the scale set's runners and can end running jobs."
before-version = "0.15.0"

[[fix]]
step = "now"
why = """
Change the image's reference in the template, to a new tag or digest. A new image under the same tag does not end the
Outdated phase, and neither does a restart."""
from-version = "0.15.0"

[[fix]]
step = "verify"
why = "The listener pod runs."
command = "kubectl get pods -n {controller_namespace} -l {listener_labels}"

[[fix]]
step = "prevent"
why = "Rebuild the runner image on every runner release."
*/
SELECT *, strength AS confidence FROM signals WHERE signal = 'runner-deprecated'
UNION ALL BY NAME
SELECT *, 'likely' AS confidence FROM signals WHERE signal = 'container-failed' AND amount = outdated_exit_code() AND scope != 'controller'
