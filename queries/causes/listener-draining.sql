/*
title = "A roll-out is waiting for running jobs"
group = "Listener"
summary = "{scale_set} had no listener while a roll-out waited for its running jobs to finish."
explanation = """
A change removed the listener until the old runners finish their jobs. New jobs queue for as long as the longest of
them takes. This ends by itself."""
stage = "no-listener"
lasts = "until cleared"
cleared-by = ["listener-created", "listener-session", "scale-set-gone"]

[[by-version]]
before-version = "0.15.0"
explanation = """
The controller waits like this under updateStrategy eventual."""

[[by-version]]
from-version = "0.15.0"
explanation = """
No release waits like this, but builds from before the release do."""

[[fix]]
step = "now"
why = "Wait for the running jobs, or cancel them on GitHub."
command = "kubectl get ephemeralrunners -n {namespace} -l actions.github.com/scale-set-name={name}"

[[fix]]
step = "verify"
why = "The listener pod is back."
command = "kubectl get pods -n {controller_namespace} -l {listener_labels}"

[[fix]]
step = "prevent"
why = "Set flags.updateStrategy to immediate, or roll out changes when no long job runs."
before-version = "0.15.0"
*/
SELECT *, strength AS confidence FROM signals WHERE signal = 'listener-drain' AND NOT regexp_matches(text, update_withheld_pattern())
UNION ALL BY NAME
SELECT *, if(busy > 0, 'confirmed', 'likely') AS confidence FROM withheld_updates WHERE idle = 0
UNION ALL BY NAME
SELECT fact.*, 'likely' AS confidence
FROM signals AS fact
WHERE signal = 'listener-withheld' AND amount <= (
    SELECT count(*) FROM runners WHERE runners.scale_set = fact.scale_set AND busy_at <= time AND coalesce(gone_at > time, true)
)
UNION ALL BY NAME
SELECT
    scale_set, cluster, time, since, 'infinity'::TIMESTAMP AS until, example.source, example.line, 'object' AS origin,
    format('EphemeralRunner {}: phase: {}, has a job; no listener', example.name, coalesce(example.phase, '')) AS text,
    if(listeners_were_listed OR phase = 'Pending', 'likely', 'possible') AS confidence
FROM listenerless_sets
WHERE idle = 0
UNION ALL BY NAME
SELECT *, 'likely' AS confidence FROM listener_waits WHERE idle = 0
