/*
title = "The next change will deadlock the listener of this unreleased build"
cause = "listener-deadlock"
summary = """
{scale_set} keeps idle runners under a controller that was built from ARC's source between 0.14.2 and 0.15.0. A change to
the runner's spec deletes its listener, which returns only when those runners have gone, and they never go."""
explanation = """
The scale set's minRunners is above 0, and it bears the annotation actions.github.com/integrity-hash, which no release
writes. Such a build has no updateStrategy, and waits for all runners before it applies a new runner spec. The risk is only
likely, because the annotation stays after an upgrade to a release."""
references = [
    "https://github.com/actions/actions-runner-controller/blob/2ee6b3b8e8d2781c2f2bd4f0033fbb436465c5c1/controllers/actions.github.com/autoscalingrunnerset_controller.go",
]

[[fix]]
step = "now"
why = """
Install a release of the controller, 0.15.0 or later, before you next change the runner's template. If it is one already,
remove the annotation, which an earlier build left."""
command = "kubectl get pods -n {controller_namespace} -l {controller_labels} -o 'custom-columns=NAME:.metadata.name,IMAGE:.spec.containers[*].image'"
*/
WITH marks AS (SELECT 'actions.github.com/integrity-hash' AS mark)

SELECT
    settings_id, 'likely' AS confidence,
    [quote_setting(struct_update(origin, prefix := 'metadata.annotations.'), mark, annotations[mark]), min_quotation] AS evidence
FROM configured_scale_sets, marks
WHERE annotations[mark] IS NOT NULL AND min_runners > 0
