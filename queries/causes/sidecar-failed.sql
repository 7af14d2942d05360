/*
title = "An init container or the Docker sidecar failed"
group = "Pod never starts"
summary = "An init container or sidecar of {scale_set} failed: {detail}."
explanation = """
In dind mode the runner depends on init-dind-externals and the dind daemon. Up to 0.13.0, a pod whose init container
failed is never replaced, and ARC logs only that the runner is still running."""
stage = "pod-starting"
lasts = "5m"
cleared-by = ["runner-connected", "job-started"]
strikes-jobs = true
leads-to = ["runner-exits-early", "backoff-exhausted", "docker-broken", "runner-stuck"]

[[fix]]
step = "now"
why = """
Read the container's output, and correct it in the template. To change dind, write its template out in place of
containerMode. It needs privileged: true, and a pinned tag guards against a new docker:dind."""
command = "forensics logs {pod}"

[[fix]]
step = "now"
why = "Delete a runner whose pod is stuck in Init. It has no job."
only-with = "sidecar-exited"
command = "kubectl delete ephemeralrunner -n {namespace} {runner}"

[[fix]]
step = "verify"
why = "The pods run."
command = "kubectl get pods -n {namespace} -l {runner_labels}"

[[fix]]
step = "prevent"
why = """
Run dind as a native sidecar (0.12 and Kubernetes 1.29 or later). From 0.14.2, ARC replaces pods whose init
container failed."""
*/
WITH limits AS (SELECT INTERVAL 1 MINUTE AS slowest_start),

failures AS (
    FROM unsurvived WHERE signal = 'docker-unreachable'
    UNION ALL
    FROM unsurvived AS said WHERE signal = 'sidecar-broken' AND NOT is_followed_by(said.source, said.line, ['docker-ready'])
    UNION ALL
    FROM unsurvived
    WHERE signal = 'startup-probe-failed' AND (container != 'runner' OR regexp_matches(text, sidecar_container_pattern()))
    UNION ALL
    FROM signals
    WHERE signal = 'sidecar-exited'
        OR signal IN ('crash-looping', 'cannot-start') AND (container != 'runner' OR regexp_matches(text, sidecar_container_pattern()))
),

-- The first probes often come too early. They prove a fault once the kubelet gives up, or if they go on and the runner never starts.
probed AS (
    SELECT failure.*, signal = 'startup-probe-failed' AND (
        starts_with(text, 'Killing:')
        OR runner IS NOT NULL AND container_at IS NULL AND connected_at IS NULL AND NOT took_job
            AND max(time) OVER probes - min(since) OVER probes >= slowest_start
    ) IS TRUE AS never_passed
    FROM failures AS failure LEFT JOIN runners USING (scale_set, runner), limits
    WINDOW probes AS (PARTITION BY scale_set, runner, signal)
)

SELECT
    failure.* REPLACE (if(origin = 'object', regexp_replace(text, '^Pod \S+: ', ''), detail) AS detail),
    -- A pod that ARC leaves in place holds its slot for as long as it exists.
    if((origin = 'object' OR never_passed) AND NOT took_job AND container_at IS NULL AND last_pod_gone_at IS NULL AND gone_at IS NULL, 'infinity'::TIMESTAMP, NULL) AS until,
    if(signal = 'startup-probe-failed' AND NOT never_passed, 'possible', strength) AS confidence
FROM probed AS failure LEFT JOIN runners USING (scale_set, runner)
WHERE component != 'job-pod' AND scope != 'controller' AND (
    signal NOT IN ('docker-unreachable', 'startup-probe-failed')
    OR coalesce(time > connected_at, true)
    -- A start script that waits for Docker prints this until Docker is up.
    AND NOT is_followed_by(failure.source, failure.line, ['runner-connected'])
)
UNION ALL BY NAME
FROM last_words WHERE ending = 'sidecar-exited'
