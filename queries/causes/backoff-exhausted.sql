/*
title = "A runner's pods failed until its retries ran out"
group = "Capacity"
summary = "A runner of {scale_set} failed for good, as one does when its five retries are used up."
explanation = """
ARC gives a runner six pods. Why they failed is in their own logs."""
stage = "retrying"
lasts = "5m"
cleared-by = ["runner-connected", "job-started"]

[[by-version]]
before-version = "0.12.0"
explanation = """
The runner is then marked Failed, and holds its slot until someone deletes it."""

[[by-version]]
from-version = "0.12.0"
explanation = """
It waits 5, 10, 20, 40 and 80 seconds between pods and then replaces the runner, so the loop starts again."""

[[fix]]
step = "now"
why = "Once the pods can start, delete each Failed runner to free its slot. It has no job."
command = "kubectl delete ephemeralrunner -n {namespace} {runner}"
only-with = "retries-spent"

[[fix]]
step = "now"
why = """
Find out why the pods fail: the image, its command, or a sidecar. Each runner's message and its pods' logs tell. A
runner that shows Failed holds its slot until you delete it."""
command = "kubectl get ephemeralrunners -n {namespace} -l actions.github.com/scale-set-name={name} -o custom-columns=NAME:.metadata.name,PHASE:.status.phase,MESSAGE:.status.message"

[[fix]]
step = "verify"
why = "A new runner's pod stays Running."
command = "kubectl get pods -n {namespace} -l {runner_labels}"

[[fix]]
step = "prevent"
why = "Upgrade to 0.12.1 or later, which replaces failed runners by itself."
only-with = "retries-spent"
before-version = "0.12.1"
*/
SELECT fact.*, coalesce(gone_at, 'infinity') AS until, 'confirmed' AS confidence
FROM signals AS fact LEFT JOIN runners USING (scale_set, runner)
WHERE signal = 'retries-spent'
UNION ALL BY NAME
SELECT *, strength AS confidence FROM signals WHERE signal = 'retries-restarted'
UNION ALL BY NAME
-- A count does not say why the runner failed.
SELECT *, 'possible' AS confidence FROM signals WHERE signal = 'runner-counts' AND amount > 0
