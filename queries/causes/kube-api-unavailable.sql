/*
title = "The Kubernetes API server is unavailable"
group = "Controller"
summary = "ARC could not reach the Kubernetes API server: {detail}."
explanation = """
Without the API server the listener cannot scale and the controller cannot create pods. The controller may log
nothing at all; one fatal line of a listener can be the only trace."""
lasts = "20m"
cleared-by = ["listener-scaled", "pod-created", "controller-started"]
overrides = ["listener-stalled", "secret-unavailable"]
leads-to = ["controller-absent", "controller-crashed", "listener-session-conflict", "pod-disrupted", "runner-stuck"]

[[fix]]
step = "now"
why = "Check the control plane, and any network policy between ARC's pods and it."
command = 'kubectl get --raw "/readyz?verbose"'

[[fix]]
step = "now"
why = """
If ARC uses a proxy, add the API server's address to proxy.noProxy in the scale set's values, and to NO_PROXY in the
controller's env."""
command = "kubectl get service kubernetes -n default"

[[fix]]
step = "verify"
why = "The controller and the listeners run."
command = "kubectl get pods -n {controller_namespace}"

[[fix]]
step = "prevent"
why = "Run a highly available control plane, and upgrade it outside busy hours."
*/
SELECT *, strength AS confidence FROM signals WHERE signal = 'kube-api-down'
