/*
title = "The controller's image is not that of its chart"
cause = "version-mismatch"
summary = """
The controller's image is {image_version} and its chart is {chart_version}, so it runs with the CRDs and the rights of
another version, and deletes any scale set that was installed with the chart's version."""
explanation = """
The tag of the controller's image differs from its chart's version in the major or minor number. The risk is likely, or only
possible where a scale set already has the image's version."""
references = [
    "https://github.com/actions/actions-runner-controller/blob/gha-runner-scale-set-0.14.2/apis/actions.github.com/v1alpha1/version.go",
]

[[fix]]
step = "now"
why = """
Use the chart of the version that you want, for the controller and for every scale set, and then leave image.tag empty in the
controller's Helm values."""
warning = "When the controller's minor version changes, it deletes the scale sets of the old one, which can end running jobs."
*/
SELECT
    image_version, chart_version, [version_quotation, chart_quotation] AS evidence,
    if(
        image_version IN (SELECT chart_version FROM configured_scale_sets AS one WHERE may_be_same(one.cluster, controller.cluster)),
        'possible', 'likely'
    ) AS confidence
FROM configured_controllers AS controller
WHERE version_numbers(image_version)[:2] != version_numbers(chart_version)[:2]
