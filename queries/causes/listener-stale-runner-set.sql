/*
title = "The listener names a runner set that is gone"
group = "Listener"
summary = """
The listener of {scale_set} exits again and again, because its EphemeralRunnerSet {detail} no longer exists."""
explanation = """
The listener scales its runner set by name, and exits when there is none of that name."""
stage = "no-listener"
lasts = "10m"
cleared-by = ["listener-scaled", "listener-polled"]
known-bug = { versions = "up to 0.14.2", before-version = "0.15.0", url = "https://github.com/actions/actions-runner-controller/issues/4561" }

[[by-version]]
before-version = "0.15.0"
explanation = """
The AutoscalingListener keeps the name of the runner set that it was created for, so a new listener pod fails the
same way. On 0.14 an install can create two runner sets and delete the one that the listener got."""

[[by-version]]
from-version = "0.15.0"
explanation = """
The runner set bears its scale set's name, and a running controller makes it again as soon as it is gone."""

[[fix]]
step = "now"
why = "Delete the AutoscalingListener, not its pod. The controller makes a new one for the current runner set."
command = "kubectl delete autoscalinglistener -n {controller_namespace} -l {listener_labels}"
warning = "With updateStrategy eventual, idle runners can keep the new listener from starting."
before-version = "0.15.0"

[[fix]]
step = "now"
why = """
The controller makes the runner set again by itself. Check that it runs, and that no runner set is stuck in
deletion."""
command = "kubectl get ephemeralrunnersets -n {namespace} -o custom-columns=NAME:.metadata.name,DELETED:.metadata.deletionTimestamp"
from-version = "0.15.0"

[[fix]]
step = "verify"
why = "The listener pod is back and stays up."
command = "kubectl get pods -n {controller_namespace} -l {listener_labels}"

[[fix]]
step = "prevent"
why = "Never delete an EphemeralRunnerSet by hand, and check the listener after each install."
*/
SELECT *, strength AS confidence FROM signals WHERE signal = 'runner-set-missing'
