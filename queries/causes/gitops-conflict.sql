/*
title = "A GitOps tool fights ARC"
group = "Installation"
summary = "Argo CD or Flux works against ARC: {detail}."
explanation = """
ARC copies a scale set's labels to the listener and the other objects that it makes. Argo CD can track by such a
label, and then finds objects that are not in Git and prunes them. ARC makes them again, so the listener keeps
restarting or loses its permissions."""
stage = "no-listener"
lasts = "10m"
cleared-by = ["listener-polled"]
leads-to = ["finalizer-stuck", "listener-session-conflict", "listener-stale-runner-set", "rbac-denied"]

[[fix]]
step = "now"
why = """
In the controller's values, add Argo CD's tracking label to flags.excludeLabelPropagationPrefixes. Turn pruning off
until the listener has been made again."""
values = '''
flags:
  excludeLabelPropagationPrefixes:
    - argocd.argoproj.io/instance
'''
from-version = "0.9.3"

[[fix]]
step = "now"
why = """
If Argo CD tracks by app.kubernetes.io/instance, set application.resourceTrackingMethod to annotation in argocd-cm, or
list AutoscalingListener in its resource.exclusions."""

[[fix]]
step = "verify"
why = "The listener pod runs, and stays up."
command = "kubectl get pods -n {controller_namespace} -l {listener_labels}"

[[fix]]
step = "prevent"
why = "Let the GitOps tool own only what the charts render."
*/
WITH limits AS (SELECT INTERVAL 5 MINUTE AS nearby, 3 AS fewest_in_a_loop),

-- Once is routine. The log does not say who changes the listener's configuration.
replacement_loops AS (
    SELECT signals.* FROM signals, limits
    WHERE signal = 'listener-replaced'
    QUALIFY count(*) OVER (PARTITION BY scale_set ORDER BY time RANGE BETWEEN nearby PRECEDING AND nearby FOLLOWING) >= fewest_in_a_loop
)

SELECT *, strength AS confidence FROM signals WHERE signal = 'gitops-fight'
UNION ALL BY NAME
SELECT * REPLACE ('something keeps changing what the listener pod depends on' AS detail), 'possible' AS confidence FROM replacement_loops
UNION ALL BY NAME
-- A listener that is told to stop minutes after it started, in a paste that shows no reason for it.
SELECT stop.* REPLACE ('something deletes the listener soon after it starts' AS detail, NULL AS wording), 'possible' AS confidence
FROM signals AS stop
WHERE voice = 'paste' AND component = 'listener' AND regexp_matches(text, shutdown_pattern())
    AND NOT EXISTS (FROM signals WHERE signal = 'listener-deleted')
    AND EXISTS (FROM signals AS start WHERE start.signal = 'listener-started' AND start.time BETWEEN stop.time - INTERVAL 5 MINUTE AND stop.time)
