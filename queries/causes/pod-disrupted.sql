/*
title = "The pod was evicted, preempted or shut down"
group = "Runner dies"
summary = "A pod of {scale_set} was stopped from outside: {detail}."
explanation = """
A drain, an autoscaler, preemption, node pressure or a node's shutdown ended the pod. ARC does not retry a job that
was running in it. GitHub alone shows only that a runner was lost, which a lack of memory or a broken network can
also cause."""
stage = "retrying"
lasts = "5m"
cleared-by = ["container-started", "runner-connected", "job-started", "listener-session"]
strikes-jobs = true
overrides = ["runner-exits-early", "sidecar-failed"]
leads-to = ["runner-registration-lost", "backoff-exhausted", "job-pod-failed", "listener-session-conflict"]

[[fix]]
step = "now"
why = """
See what removed the pod or its node: an autoscaler, a spot interruption, an upgrade's drain, or a lack of memory or
disk. Then run the job again."""
command = "kubectl get events -A --field-selector involvedObject.kind=Node"

[[fix]]
step = "now"
why = """
Against autoscalers, set karpenter.sh/do-not-disrupt and safe-to-evict in {template}. Against the kubelet, request the
memory and ephemeral-storage that jobs use."""
pod = '''
metadata:
  annotations:
    karpenter.sh/do-not-disrupt: "true"
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
'''

[[fix]]
step = "verify"
why = "The job's runner keeps its pod to the end."
command = "kubectl get pods -n {namespace} -l {runner_labels} -o wide"

[[fix]]
step = "prevent"
why = "Keep long jobs off spot nodes, and upgrade nodes in quiet hours: no annotation stops a drain or a shutdown."
*/
SELECT fact.*, if(signal = 'node-not-ready', 'possible', strength) AS confidence
FROM signals AS fact LEFT JOIN runners USING (scale_set, runner)
WHERE (signal IN ('pod-evicted', 'runner-lost') AND component != 'node' OR signal = 'node-not-ready' AND component IN ('runner', 'job-pod'))
    AND coalesce(job_finished_at > time - INTERVAL 5 SECOND, true) AND (about_job IS NULL OR strength != 'possible')
UNION ALL BY NAME
-- In a job's own annotations, lost communication is more than a hint. Like an unfinished step, it does not say why.
SELECT * REPLACE ('runner-vanished' AS signal), 'likely' AS confidence
FROM signals
WHERE signal = 'runner-lost' AND strength = 'possible' AND said_by = 'GitHub' AND about_job IS NOT NULL
UNION ALL BY NAME
-- A job that has a failed step was not ended by the loss, and a cancellation can be forced on a runner that is well.
SELECT fact.*, if(conclusion = 'cancelled' OR job_result = 'Failed', 'possible', strength) AS confidence
FROM signals AS fact
JOIN job_timeline AS job ON job_id = about_job
LEFT JOIN runners ON runners.runner = job.runner AND runners.scale_set = job.scale_set
WHERE signal = 'runner-vanished' AND conclusion IN ('failure', 'timed_out', 'cancelled') AND failed_step IS NULL
UNION ALL BY NAME
-- ARC never stops a busy runner, so whatever did came from outside.
SELECT fact.* REPLACE ('it was shut down in mid-job' AS detail), 'likely' AS confidence
FROM signals AS fact JOIN runners USING (scale_set, runner)
WHERE signal = 'runner-stopping' AND busy_at < time AND job_result = 'Canceled' AND job_finished_at >= time
UNION ALL BY NAME
SELECT fact.* REPLACE ('it was deleted in mid-job' AS detail), 'likely' AS confidence
FROM signals AS fact JOIN runners USING (scale_set, runner)
WHERE signal = 'container-stopped' AND container = 'runner' AND amount IN (killed_exit_code(), terminated_exit_code())
    AND busy_at < time AND job_finished_at IS NULL
UNION ALL BY NAME
SELECT fact.* REPLACE ('it got a SIGTERM' AS detail), if(busy_at < time, 'likely', 'possible') AS confidence
FROM signals AS fact LEFT JOIN runners USING (scale_set, runner)
WHERE signal = 'container-failed' AND amount = terminated_exit_code() AND scope != 'controller'
    AND coalesce(job_finished_at > time, true)
UNION ALL BY NAME
-- The start script ends only after the worker, unless both were signalled.
SELECT ending.* REPLACE ('its start script ended in mid-job' AS detail), 'possible' AS confidence
FROM signals AS ending
WHERE signal = 'runner-ended' AND EXISTS (
    FROM stored_logs AS later
    WHERE later.capture = ending.capture AND later.pod IS NOT DISTINCT FROM ending.pod AND later.line = ending.line + 1
        AND regexp_matches(later.text, worker_line_pattern())
)
