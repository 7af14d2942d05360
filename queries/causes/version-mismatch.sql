/*
title = "The controller, the charts and the CRDs differ in version"
group = "Controller"
summary = "The controller does not match the installed scale set or CRDs: {detail}."
explanation = """
The controller deletes an AutoscalingRunnerSet whose chart version differs from its own: exactly up to 0.11, by
major and minor version from 0.12. Helm never upgrades CRDs, so after an upgrade in place the controller may also
fail to read the old objects."""
stage = "no-listener"
lasts = "until cleared"
cleared-by = ["listener-session", "runner-registered"]
leads-to = ["controller-crashed", "finalizer-stuck"]

[[fix]]
step = "now"
why = """
Bring the controller, the scale sets and the CRDs to one version. Helm never upgrades CRDs: unpack the controller's
chart (helm pull --untar) and apply them server-side."""
command = "kubectl apply --server-side --force-conflicts -f gha-runner-scale-set-controller/crds/"
warning = "Not for the step from 0.14 to 0.15, which needs a new installation."
warning-from-version = "0.14.0"

[[fix]]
step = "now"
why = """
From 0.14 to 0.15, do not upgrade in place, or the old runner sets stay Terminating. Uninstall the scale sets while a
0.14 controller runs, then the controller and the CRDs, and install 0.15. Within 0.15, upgrade in place."""
warning = "Uninstalling a scale set can end its running jobs."
from-version = "0.14.0"

[[fix]]
step = "now"
why = """
If old objects still cannot be read: uninstall the scale sets, then the controller, delete the CRDs, and install
everything again at one version."""
command = "helm list -A"
warning = "Uninstalling a scale set can end its running jobs."

[[fix]]
step = "verify"
why = "The scale set exists and stays."
command = "kubectl get autoscalingrunnerset -n {namespace} {name}"

[[fix]]
step = "prevent"
why = "Pin both charts to one version. For a new minor version, uninstall the scale sets first and replace the CRDs."
*/
WITH limits AS (SELECT INTERVAL 1 MINUTE AS time_to_be_counted)

SELECT *, strength AS confidence FROM signals WHERE signal IN ('version-differs', 'crd-differs')
UNION ALL BY NAME
-- 0.15 never writes the count that the CRDs of 0.14 require. Earlier builds only left out a count of zero.
SELECT fact.*, 'likely' AS confidence
FROM signals AS fact, limits
WHERE signal = 'harmless' AND regexp_matches(text, count_required_pattern()) AND EXISTS (
    FROM runners
    WHERE runners.scale_set = fact.scale_set AND created_at < fact.time - time_to_be_counted AND coalesce(gone_at > fact.time, true)
)
