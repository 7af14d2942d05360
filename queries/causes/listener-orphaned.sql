/*
title = "An old listener blocks the new one"
group = "Listener"
summary = "An old AutoscalingListener of {scale_set} is in the way of the new one."
explanation = """
An AutoscalingListener lives in the controller's namespace and has no owner, so Kubernetes does not remove it with its
scale set. One is left behind when finalizers are stripped, or when the controller is removed first. It then holds the
name or the session that the new listener needs."""
stage = "no-listener"
lasts = "20m"
cleared-by = ["listener-created", "listener-pod-created", "listener-session"]
leads-to = ["listener-session-conflict", "listener-stale-runner-set"]

[[fix]]
step = "now"
why = "Delete the old AutoscalingListener, not its pod. The controller makes a new one if the scale set still exists."
command = "kubectl delete autoscalinglistener -n {controller_namespace} -l {listener_labels}"
warning = "With updateStrategy eventual, idle runners can keep the new listener from starting."
warning-before-version = "0.15.0"

[[fix]]
step = "now"
why = "If it stays, or sits in the namespace of an earlier controller, remove its finalizer. This lists them all."
command = "kubectl get autoscalinglisteners -A -o custom-columns=NAMESPACE:.metadata.namespace,NAME:.metadata.name,DELETED:.metadata.deletionTimestamp"

[[fix]]
step = "verify"
why = "The listener pod runs, and stays up."
command = "kubectl get pods -n {controller_namespace} -l {listener_labels}"

[[fix]]
step = "prevent"
why = "Uninstall scale sets while the controller still runs, and wait until their listeners are gone."
*/
SELECT *, strength AS confidence
FROM signals AS fact
WHERE signal = 'listener-blocked'
    -- The controller's cache may not yet show the listener that it has just made.
    AND NOT EXISTS (
        FROM signals AS made
        WHERE made.signal = 'listener-created' AND made.scale_set = fact.scale_set
            AND made.time BETWEEN fact.time - INTERVAL 1 MINUTE AND fact.time
    )
