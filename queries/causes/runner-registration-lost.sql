/*
title = "GitHub dropped the runner's registration"
group = "Runner dies"
summary = "Runners of {scale_set} could not use their registration: {detail}."
explanation = """
A runner's registration serves one session. If its first pod died after connecting, or waited so long that GitHub
removed it, the next pod is refused. It then exits, or retries for ever while looking healthy."""
stage = "retrying"
lasts = "10m"
cleared-by = ["runner-connected", "job-started"]
overrides = ["runner-exits-early"]
leads-to = ["backoff-exhausted", "runner-stuck"]

[[fix]]
step = "now"
why = "Delete the runner, so that ARC registers a new one. It has no job."
command = "kubectl delete ephemeralrunner -n {namespace} {runner}"

[[fix]]
step = "verify"
why = 'The new runner logs "Listening for Jobs".'
command = "kubectl get ephemeralrunners -n {namespace} -l actions.github.com/scale-set-name={name}"

[[fix]]
step = "prevent"
why = """
Find what ended or delayed the runner's first pod, such as an eviction or a long wait for a node or an image."""
command = "forensics logs {pod}"

[[fix]]
step = "prevent"
why = "Upgrade to 0.12.1 or later, which replaces a runner that keeps failing."
before-version = "0.12.0"
*/
SELECT fact.*, strength AS confidence
FROM signals AS fact LEFT JOIN runners USING (scale_set, runner)
WHERE signal = 'registration-lost' AND coalesce(least(retired_at, job_finished_at) > time, true)
