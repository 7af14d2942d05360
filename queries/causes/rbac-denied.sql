/*
title = "Kubernetes denies ARC a permission"
group = "Controller"
summary = "Kubernetes refused to let ARC {detail} for {scale_set}."
explanation = """
The scale set's chart grants the controller's service account a role in the scale set's namespace. If
controllerServiceAccount names the wrong account, or the role was edited or pruned, every reconcile fails."""
lasts = "20m"
cleared-by = ["pod-created", "listener-session"]
overrides = ["secret-unavailable"]
leads-to = ["controller-absent", "controller-crashed", "finalizer-stuck", "runner-stuck"]

[[fix]]
step = "now"
why = """
Set controllerServiceAccount.name and .namespace in the scale set's values to the user in the error, and apply the
chart again, which also restores its manager Role. This shows whom the RoleBinding names now."""
command = "kubectl get rolebindings -n {namespace} -o wide"

[[fix]]
step = "now"
why = "Restart the controller to skip its retry delay."
command = "kubectl rollout restart deployment -n {controller_namespace} -l {controller_labels}"

[[fix]]
step = "verify"
why = "Runners get pods."
command = "kubectl get pods -n {namespace} -l {runner_labels}"

[[fix]]
step = "prevent"
why = "Upgrade the scale sets whenever the controller's release name or namespace changes."
*/
SELECT *, strength AS confidence FROM signals WHERE signal = 'forbidden'
