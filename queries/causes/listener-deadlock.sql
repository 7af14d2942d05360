/*
title = "The listener is deadlocked by its own idle runners"
group = "Listener"
summary = """
{scale_set} lost its listener after a change, and the controller will not re-create it while idle runners exist."""
explanation = """
The controller waits for all runners to finish before it creates the new listener, and does not scale them down. So
idle runners wait for jobs that only a listener can bring. It logs this only at INFO, and restarting it does not help."""
stage = "no-listener"
lasts = "until cleared"
cleared-by = ["listener-created", "listener-session", "scale-set-gone"]
overrides = ["listener-draining"]
known-bug = { versions = "0.9.3 to 0.14.2", from-version = "0.9.3", before-version = "0.15.0", url = "https://github.com/actions/actions-runner-controller/issues/4432" }

[[by-version]]
before-version = "0.15.0"
explanation = """
It waits like this under updateStrategy eventual, after a change that leaves the runner spec as it was."""

[[by-version]]
from-version = "0.15.0"
explanation = """
No release waits like this. Builds from before the release do, after a change to the runner spec."""

[[fix]]
step = "now"
why = "Scale the runner set to 0. Only idle runners go, and the listener returns when the busy ones finish."
command = '''
kubectl patch ephemeralrunnerset -n {namespace} {runner_set} --type merge -p '{"spec":{"replicas":0,"patchID":0}}'
'''

[[fix]]
step = "verify"
why = "The listener pod is back."
command = "kubectl get pods -n {controller_namespace} -l {listener_labels}"

[[fix]]
step = "prevent"
why = "Set flags.updateStrategy to immediate in the controller's Helm values."
before-version = "0.15.0"
*/
WITH withheld AS (
    SELECT
        fact.*,
        count(runners.runner) FILTER (busy_at <= time) AS busy,
        count(runners.runner) FILTER (coalesce(busy_at > time, true) AND (has_status OR connected_at IS NOT NULL)) AS idle
    FROM signals AS fact
    LEFT JOIN runners ON runners.scale_set = fact.scale_set AND created_at <= time AND coalesce(gone_at > time, true)
    WHERE signal = 'listener-withheld'
    GROUP BY ALL
)

-- While every runner is busy, the wait can still end by itself.
SELECT *, CASE WHEN idle > 0 THEN 'confirmed' WHEN busy >= amount THEN 'possible' ELSE 'likely' END AS confidence
FROM withheld
UNION ALL BY NAME
SELECT *, 'confirmed' AS confidence FROM withheld_updates WHERE idle > 0
UNION ALL BY NAME
SELECT
    scale_set, cluster, time, since, 'infinity'::TIMESTAMP AS until, runner_set.source, runner_set.line, 'object' AS origin,
    format('EphemeralRunnerSet {}: replicas: {}, {} idle, no listener', runner_set.name, runner_set.replicas, idle) AS text,
    CASE
        WHEN update_strategy = 'eventual' AND listeners_were_listed THEN 'confirmed'
        WHEN listeners_were_listed OR update_strategy = 'eventual' OR phase = 'Pending' THEN 'likely'
        ELSE 'possible'
    END AS confidence
FROM listenerless_sets
WHERE runner_set.replicas > 0 AND idle > 0
UNION ALL BY NAME
SELECT *, 'likely' AS confidence FROM listener_waits WHERE idle > 0
UNION ALL BY NAME
FROM signals WHERE signal = 'listener-deleted'
