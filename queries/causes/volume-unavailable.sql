/*
title = "A volume, or an object that the pod needs, is unavailable"
group = "Pod never starts"
summary = "A pod of {scale_set} waits for a volume or an object that it needs: {detail}."
explanation = """
A mounted or referenced Secret or ConfigMap is missing, a claim is not bound, or the volume is still attached to
another node. In kubernetes mode, a few seconds' wait for the work volume's claim is normal."""
stage = "pod-starting"
lasts = "70m"
cleared-by = ["container-started", "runner-connected", "job-started", "pod-gone", "runner-gone"]
cleared-on = "pod"
grace = "45s"
overrides = ["pod-unschedulable"]
leads-to = ["controller-absent"]

[[fix]]
step = "now"
why = """
The claim's events say why it is not bound or mounted. Correct the storageClassName, the access mode or the CSI driver,
or create what is missing."""
command = "kubectl get events -n {namespace} --field-selector type=Warning"

[[fix]]
step = "now"
why = "For a stale claim, delete the EphemeralRunner to get a new one. It has no job."
command = "kubectl delete ephemeralrunner -n {namespace} {runner}"

[[fix]]
step = "verify"
why = "The pods run."
command = "kubectl get pods -n {pod_namespace} -l app.kubernetes.io/part-of=gha-runner-scale-set"

[[fix]]
step = "prevent"
why = "Ship mounted Secrets and ConfigMaps with the scale set's release."
*/
-- What is routine for some seconds is a fault once it has lasted a minute. A table of events gives an age, in seconds.
SELECT *, if(coalesce((SELECT as_of FROM extent) - since >= INTERVAL 1 MINUTE, amount >= 60, false), 'confirmed', strength) AS confidence
FROM signals
WHERE signal = 'volume-missing' AND component != 'job-pod'
