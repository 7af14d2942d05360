/*
title = "Runner pods exit before they finish a job"
group = "Runner dies"
summary = "{pods} of {scale_set} exited early{exit_codes}: {detail}."
explanation = """
The runner's process ended by itself, or never started. Exit 0 proves nothing: the start script turns most runner
errors into 0, and ARC then replaces the runner at once, without end. The pods' last lines are the best evidence of
why."""
stage = "retrying"
lasts = "5m"
cleared-by = ["runner-connected", "job-started"]
strikes-jobs = true
leads-to = ["backoff-exhausted"]

[[fix]]
step = "now"
why = "Read what the dead pods printed, and roll back the last change to the image or the template."
command = "forensics logs {pod}"

[[fix]]
step = "now"
why = """
Check that the runner container still has command: ["/home/runner/run.sh"]: Helm replaces whole lists. An image that
runs as root needs RUNNER_ALLOW_RUNASROOT=1."""
command = '''
kubectl get autoscalingrunnerset -n {namespace} {name} -o 'custom-columns=NAME:.metadata.name,IMAGE:.spec.template.spec.containers[*].image,COMMAND:.spec.template.spec.containers[*].command'
'''

[[fix]]
step = "verify"
why = "A new runner's pod stays Running and takes the job."
command = "kubectl get pods -n {namespace} -l {runner_labels}"

[[fix]]
step = "prevent"
why = "Try each new runner image on a spare scale set first."

[[fix]]
step = "prevent"
why = "Upgrade in place to 0.15.1. Until then, a runner that exits 0 without a job stays registered on GitHub."
from-version = "0.15.0"
before-version = "0.15.1"
*/
WITH endings AS (
    SELECT fact.*, took_job, retired_at, has_log, has_status, last_pod_at, job_finished_at, connected_at, gone_at
    FROM signals AS fact LEFT JOIN runners USING (scale_set, runner)
    WHERE component NOT IN ('listener', 'job-pod') AND scope != 'controller' AND coalesce(container IN ('runner', 'manager'), true)
        AND signal IN ('container-failed', 'cannot-start', 'crash-looping', 'runner-crashed', 'container-completed', 'runner-finished')
        AND NOT regexp_matches(text, sidecar_container_pattern())
        -- A signal comes from outside: the runner did not end by itself.
        AND NOT coalesce(signal = 'container-failed' AND amount IN (killed_exit_code(), terminated_exit_code()), false)
        AND coalesce(retired_at > time, true) AND coalesce(job_finished_at > time, true)
),

-- An idle runner that is scaled down also exits 0 without a job, but not while a job waits for it.
clean_exits AS (
    SELECT endings.*, has_log OR has_status AS was_inspected, (demand > busy AND time <= span.until AND has_log) IS TRUE AS left_job_waiting
    FROM endings
    ASOF LEFT JOIN (SELECT scale_set, since AS decided_at, until, demand, busy FROM demand_spans) AS span
        ON endings.scale_set = span.scale_set AND endings.time >= decided_at
    WHERE signal IN ('container-completed', 'runner-finished') AND NOT took_job AND retired_at IS NULL
        AND coalesce(gone_at > time - INTERVAL 1 SECOND, true)
),

-- Otherwise a clean exit is a fault only in a loop, and only where a job would have left a trace.
loops AS (
    SELECT *, count(DISTINCT coalesce(pod_uid, runner)) OVER (
        PARTITION BY scale_set, signal ORDER BY time RANGE BETWEEN INTERVAL 5 MINUTE PRECEDING AND INTERVAL 5 MINUTE FOLLOWING
    ) >= 3 AS is_loop
    FROM clean_exits
    WHERE left_job_waiting
        OR coalesce(connected_at > time - INTERVAL 1 MINUTE, true) AND (was_inspected OR time - last_pod_at <= INTERVAL 8 SECOND)
)

SELECT
    * REPLACE (if(signal IN ('runner-crashed', 'cannot-start'), detail, NULL) AS detail),
    -- A table of pods does not say which of several containers ended.
    if(signal = 'crash-looping' OR took_job OR origin = 'object' AND container IS NULL, at_most(strength, 'likely'), strength) AS confidence
FROM endings
WHERE signal NOT IN ('container-completed', 'runner-finished')
UNION ALL BY NAME
SELECT * REPLACE (NULL AS detail), if(was_inspected AND is_loop, 'confirmed', 'likely') AS confidence FROM loops WHERE is_loop OR left_job_waiting
UNION ALL BY NAME
FROM last_words WHERE container = 'runner' AND ending != 'out-of-memory'
