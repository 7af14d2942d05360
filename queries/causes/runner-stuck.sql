/*
title = "A runner holds a slot without ever connecting"
group = "Capacity"
summary = "Runner {runner} of {scale_set} {detail}, and holds a slot."
explanation = """
ARC is content once a runner's pod runs, and has no timeout for one that never reaches GitHub."""
stage = "connecting"
fallback = true

[[by-version]]
from-version = "0.12.0"
before-version = "0.12.1"
explanation = """
A runner can also be left without a pod after a failure."""

[[fix]]
step = "now"
why = "Delete the runner. It has no job, and ARC makes a new one."
command = "kubectl delete ephemeralrunner -n {namespace} {runner}"

[[fix]]
step = "verify"
why = 'The new runner logs "Listening for Jobs".'
command = "kubectl get ephemeralrunners -n {namespace} -l actions.github.com/scale-set-name={name}"

[[fix]]
step = "prevent"
why = "Check that runner pods can reach GitHub's broker."

[[fix]]
step = "prevent"
why = "Upgrade to 0.12.1."
from-version = "0.12.0"
before-version = "0.12.1"
*/
WITH jobless AS (
    SELECT *, coalesce(least(connected_at, gone_at), (SELECT observed_until FROM extent)) AS seen_until FROM runners WHERE NOT took_job
),

-- Only its own log shows that a runner never connected; an idle one looks the same from outside.
silent AS (
    SELECT fact.* REPLACE ('started and never connected to GitHub' AS detail), gone_at
    FROM signals AS fact JOIN jobless USING (scale_set, runner)
    WHERE signal = 'runner-booting' AND connected_at IS NULL AND time < seen_until - INTERVAL 3 MINUTE
        AND coalesce(last_pod_gone_at < time, true)
        AND NOT EXISTS (FROM gaps WHERE gaps.pod = runner AND gaps.until > time)
        AND NOT EXISTS (FROM runner_attempts AS attempt WHERE attempt.pod_uid = fact.pod_uid AND ended_at IS NOT NULL)
),

podless AS (
    SELECT fact.* REPLACE ('has had no pod for minutes' AS detail), gone_at
    FROM signals AS fact JOIN jobless USING (scale_set, runner)
    WHERE signal = 'pod-gone' AND time = last_pod_gone_at AND last_pod_at < time AND (has_status OR created_at < first_pod_at)
        AND time < seen_until - INTERVAL 5 MINUTE
)

SELECT *, coalesce(gone_at, 'infinity') AS until, if(origin = 'object' OR pod_uid IS NOT NULL, 'likely', 'possible') AS confidence
FROM (FROM silent UNION ALL FROM podless)
UNION ALL BY NAME
SELECT fact.*, strength AS confidence
FROM signals AS fact
WHERE signal = 'runner-hung' AND NOT is_followed_by(fact.source, fact.line, ['runner-connected', 'job-started', 'runner-ended'])
