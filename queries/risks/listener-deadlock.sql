/*
title = "The next change will deadlock the listener"
cause = "listener-deadlock"
summary = """
With updateStrategy eventual, a change that leaves the runner's spec alone, such as a new maxRunners, deletes the listener
of a scale set that keeps idle runners, and no job starts there until somebody steps in."""
explanation = """
The controller's flags.updateStrategy is eventual, the scale set's minRunners is above 0, and ARC is older than 0.15. The
controller then creates a new listener only when every runner has gone, and idle runners never go. The risk is confirmed
from 0.9.3 to 0.14.2. It is likely where no version is stated, and from 0.5.0 to 0.9.2, whose source waits in the same
way. It is possible where only the controller's settings are known."""
references = [
    "https://github.com/actions/actions-runner-controller/issues/4432",
    "https://github.com/actions/actions-runner-controller/issues/4563",
]

[[sentence]]
not-with = "controller-only"
text = "{scale_set} has minRunners {min_runners}."

[[sentence]]
only-with = "controller-only"
text = "Any scale set with minRunners above 0 is at risk, and none was seen."

[[sentence]]
only-with = "unknown-version"
text = "ARC's version is not stated; 0.15 and later ignore the setting and are safe."

[[fix]]
step = "now"
why = """
Set flags.updateStrategy to immediate in the controller's Helm values, before you next change a scale set. Do not lower
minRunners instead: that is such a change. After a new runner spec, old and new runners then run side by side for a while."""
values = '''
flags:
  updateStrategy: immediate
'''

[[fix]]
step = "verify"
why = "The controller's arguments say --update-strategy=immediate."
command = "kubectl get pods -n {controller_namespace} -l {controller_labels} -o 'custom-columns=NAME:.metadata.name,ARGS:.spec.containers[*].args'"

[[fix]]
step = "prevent"
why = "Move to ARC 0.15 or later, which does not wait like this. It needs a new installation, not an upgrade in place."
*/
WITH exposed AS (
    SELECT
        settings_id, cluster, arc_version, min_runners, controller_namespace,
        [strategy_quotation, min_quotation, if(controller_version IS NULL, if(chart_version IS NULL, NULL, chart_quotation), controller_quotation)]
            AS evidence
    FROM configured_scale_sets
    WHERE update_strategy = 'eventual' AND min_runners > 0
    UNION ALL BY NAME
    SELECT cluster, version AS arc_version, namespace AS controller_namespace, [strategy_quotation] AS evidence
    FROM configured_controllers AS controller
    WHERE update_strategy = 'eventual'
        AND NOT EXISTS (FROM configured_scale_sets AS one WHERE min_runners IS NOT NULL AND may_be_same(one.cluster, controller.cluster))
)

SELECT
    *,
    CASE WHEN settings_id IS NULL THEN 'possible' WHEN is_at_least(arc_version, '0.9.3') THEN 'confirmed' ELSE 'likely' END AS confidence,
    [if(settings_id IS NULL, 'controller-only', NULL), if(version_numbers(arc_version) IS NULL, 'unknown-version', NULL)] AS traits
FROM exposed
WHERE may_have_deadlock(arc_version)
