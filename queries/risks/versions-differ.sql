/*
title = "The controller will delete a scale set of another version"
cause = "version-mismatch"
summary = "The chart of {scale_set} is {chart_version} and the controller is {controller_version}, so the controller will delete the scale set."
explanation = """
The scale set's chart and the controller differ in version: in any way under a controller up to 0.11, and in the major or
minor number from 0.12. The controller's version is that of its image, or else that of its chart. A build from source, whose
tag is canary or dev, takes any version."""
references = [
    "https://github.com/actions/actions-runner-controller/blob/gha-runner-scale-set-0.14.2/controllers/actions.github.com/autoscalingrunnerset_controller.go#L139",
    "https://github.com/actions/actions-runner-controller/blob/gha-runner-scale-set-0.14.2/apis/actions.github.com/v1alpha1/version.go",
]

[[fix]]
step = "now"
why = """
Pin both charts to one version, and leave the controller's image.tag empty. To move to a new minor version, uninstall the
scale sets, then the controller and its CRDs, and install them all anew."""
warning = "Uninstalling a scale set can end its running jobs."

[[fix]]
step = "verify"
why = "Every release of ARC's two charts shows the same version."
command = "helm list -A"
*/
SELECT settings_id, chart_version, controller_version, 'confirmed' AS confidence, [chart_quotation, controller_quotation] AS evidence
FROM configured_scale_sets
WHERE if(
    is_at_least(controller_version, '0.12'),
    version_numbers(chart_version)[:2] != version_numbers(controller_version)[:2],
    version_numbers(chart_version) != version_numbers(controller_version)
)
