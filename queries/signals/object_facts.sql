-- What object revisions state. A milestone is stated once, by the first revision that shows it. Its time is that
-- revision's if the change was watched, and else the time that the object itself records. `seen_at` is the revision's.
WITH limits AS (SELECT INTERVAL 10 MINUTE AS ordinary_skew, INTERVAL 1 YEAR AS latest_dump),

-- A node's clock dates what its kubelet records, and may be far ahead. A dump has no time of its own to show that.
latest_believable AS (SELECT as_of + latest_dump FROM extent, limits),

first_pods AS (
    SELECT subject, min(if(change = 'ADDED' AND time < created_at + INTERVAL 2 SECOND, time, created_at)) AS first_pod_at
    FROM revisions WHERE component = 'runner' AND nth = 1
    GROUP BY subject
),

lifecycle AS (
    SELECT *, unnest([
        if(nth = 1, {
            'signal': CASE kind WHEN 'Pod' THEN 'pod-created' WHEN 'EphemeralRunner' THEN 'runner-created' WHEN 'AutoscalingListener' THEN 'listener-created' END,
            'at': if(change = 'ADDED' AND time < created_at + INTERVAL 2 SECOND, time, created_at), 'text': 'creationTimestamp: ' || created_at
        }, NULL),
        if(change = 'DELETED', {
            'signal': CASE kind WHEN 'Pod' THEN 'pod-gone' WHEN 'EphemeralRunner' THEN 'runner-gone' WHEN 'AutoscalingListener' THEN 'listener-deleted' WHEN 'AutoscalingRunnerSet' THEN 'scale-set-gone' END,
            'at': time, 'text': 'DELETED'
        }, NULL),
        if(node IS NOT NULL, {'signal': 'pod-scheduled', 'at': if(nth = 1, created_at, time), 'text': 'nodeName: ' || node}, NULL),
        -- From 0.15 the id shows only once the container has a status. The runner was registered before it got a pod.
        if(status.runnerId > 0, {'signal': 'runner-registered', 'at': CASE WHEN nth = 1 THEN created_at WHEN is_in_place THEN least(time, first_pod_at) ELSE time END, 'text': 'runnerId: ' || status.runnerId}, NULL),
        if(run_id > 0 OR status.jobRepositoryName != '', {
            'signal': if(nth = 1, 'job-running', 'job-started'), 'at': time,
            'text': concat_ws(', ', 'workflowRunId: ' || run_id, 'jobRepositoryName: ' || status.jobRepositoryName, 'jobDisplayName: ' || status.jobDisplayName)
        }, NULL),
        if(deleting_since IS NOT NULL AND kind IN ('Pod', 'EphemeralRunner'), {'signal': if(kind = 'Pod', 'pod-deleting', 'runner-deleting'), 'at': if(nth = 1, deleting_since, time), 'text': 'deletionTimestamp: ' || deleting_since}, NULL),
        if(len(json_keys(status.failures)) > 5, {'signal': 'retries-restarted', 'at': time, 'text': 'failures: ' || len(json_keys(status.failures)) || ' pods'}, NULL),
        if(legacy, {'signal': 'legacy-mode', 'at': time, 'text': 'labels of a RunnerDeployment or RunnerSet'}, NULL)
    ]) AS step
    FROM revisions LEFT JOIN first_pods USING (subject)
),

conditions AS (
    SELECT *, unnest(status.conditions) AS condition FROM revisions WHERE kind = 'Pod'
),

stated AS (
    SELECT
        cluster, source, line, kind, namespace, name, uid, component, subject, seen_at, run_id,
        step.at AS time, step.signal, step.text, if(step.signal LIKE 'job-%', status.jobDisplayName, node) AS detail
    FROM lifecycle
    WHERE step.signal IS NOT NULL
    QUALIFY row_number() OVER (PARTITION BY identity, replace(step.signal, 'job-running', 'job-started') ORDER BY nth) = 1

    UNION ALL BY NAME
    SELECT
        cluster, source, line, kind, namespace, name, uid, component, subject, seen_at, time,
        concat_ws(', ', 'phase: ' || status.phase, 'reason: ' || status.reason, 'message: ' || status.message) AS text,
        if(status.phase = 'Outdated', 'runner-deprecated', NULL) AS signal,
        text AS complaint
    FROM revisions
    WHERE kind != 'Node' AND change != 'DELETED' AND (status.reason != '' OR status.message != '' OR status.phase = 'Outdated')

    -- A row of `kubectl get pods` gives no reason for a wait, only its length.
    UNION ALL BY NAME
    SELECT
        cluster, source, line, kind, namespace, name, uid, component, subject, seen_at, time,
        'STATUS: ' || status.printed.status || ', AGE: ' || status.printed.age AS text, text AS complaint
    FROM revisions
    WHERE kind = 'Pod' AND status.phase = 'Pending' AND regexp_matches(text, long_listed_wait_pattern())

    UNION ALL BY NAME
    SELECT
        cluster, source, line, kind, namespace, name, uid, component, subject, seen_at, time,
        'runner-counts' AS signal, status.failedEphemeralRunners AS amount, 'failedEphemeralRunners: ' || amount AS text
    FROM revisions
    WHERE kind = 'EphemeralRunnerSet' AND change != 'DELETED' AND status.failedEphemeralRunners > 0

    -- From 0.15 a runner set keeps no counts, so each Failed runner counts itself. A listener stops only when outdated.
    UNION ALL BY NAME
    SELECT
        cluster, source, line, kind, namespace, name, uid, component, subject, seen_at, time,
        if(kind = 'EphemeralRunner', 'runner-counts', 'runner-deprecated') AS signal, if(kind = 'EphemeralRunner', 1, NULL) AS amount,
        'phase: ' || coalesce(wanted_phase, status.phase) AS text
    FROM revisions
    WHERE change != 'DELETED' AND deleting_since IS NULL AND (
        kind = 'EphemeralRunner' AND status.phase = 'Failed' AND (is_in_place OR version IS NULL AND status.message IS NULL)
        OR kind = 'AutoscalingListener' AND wanted_phase = 'Stopped'
    )

    UNION ALL BY NAME
    SELECT
        cluster, source, line, kind, namespace, name, uid, component, subject, seen_at, time,
        if(change = 'LISTED', condition.lastTransitionTime, NULL) AS since,
        concat_ws(': ', condition.type, condition.reason, condition.message) AS text,
        text AS complaint
    FROM conditions
    WHERE change != 'DELETED' AND (
        condition.type = 'PodScheduled' AND condition.status = 'False'
        OR condition.type = 'DisruptionTarget' AND condition.status = 'True'
    )

    UNION ALL BY NAME
    SELECT
        cluster, source, line, kind, namespace, name, uid, component, subject, seen_at, container, time,
        if(change = 'LISTED', created_at, NULL) AS since,
        concat_ws(': ', concat_ws(' ', if(is_init, 'init container', 'container'), container, 'waiting'), waiting.reason, waiting.message) AS text,
        text AS complaint
    FROM container_states
    WHERE change != 'DELETED' AND waiting.reason NOT IN ('ContainerCreating', 'PodInitializing')

    UNION ALL BY NAME
    SELECT
        cluster, source, line, kind, namespace, name, uid, component, subject, seen_at, container,
        if(nth > 1 AND time < started_at + INTERVAL 1 SECOND, time, started_at) AS time,
        'container-started' AS signal, concat_ws(' ', 'container', container, 'running') AS text
    FROM container_states
    WHERE is_main AND (is_running OR started_at > '2000-01-01')
    QUALIFY row_number() OVER (PARTITION BY identity, container, started_at ORDER BY nth) = 1

    UNION ALL BY NAME
    SELECT
        cluster, source, line, kind, namespace, name, uid, component, subject, seen_at, container,
        if(is_ended AND nth > 1 AND time < ended.finishedAt + INTERVAL 3 SECOND, time, coalesce(ended.finishedAt, time)) AS time,
        CASE
            WHEN ended.reason = 'OOMKilled' THEN 'out-of-memory'
            WHEN was_stopped OR ended.reason = 'ContainerStatusUnknown' THEN 'container-stopped'
            WHEN is_main THEN if(coalesce(ended.exitCode = 0, ended.reason = 'Completed'), 'container-completed', 'container-failed')
            -- A sidecar is killed once the runner ends.
            WHEN coalesce(ended.exitCode != 0, ended.reason != 'Completed') AND NOT coalesce(runner_ended AND ended.exitCode IN (killed_exit_code(), terminated_exit_code()), false)
                THEN 'sidecar-exited'
            ELSE 'container-stopped'
        END AS signal,
        ended.exitCode AS amount, ended.reason AS detail,
        concat_ws(', ', concat_ws(' ', 'container', container, 'terminated'), 'reason: ' || ended.reason, 'exitCode: ' || ended.exitCode, 'message: ' || ended.message) AS text,
        if(signal IN ('container-stopped', 'container-completed'), NULL, text) AS complaint
    FROM container_states
    WHERE ended IS NOT NULL
    QUALIFY row_number() OVER (PARTITION BY identity, container, ended.finishedAt ORDER BY nth) = 1
)

SELECT
    * EXCLUDE (kind, name, uid) REPLACE (
        coalesce(component, 'controller') AS component, concat(concat_ws(' ', kind, name), ': ', text) AS text,
        if(time > (FROM latest_believable) OR time > seen_at + (SELECT ordinary_skew FROM limits), seen_at, time) AS time
    ),
    if(kind = 'Pod', 'cluster', 'arc') AS voice,
    if(kind = 'Pod', 'kubelet', 'controller') AS said_by,
    if(kind = 'Pod', name, NULL) AS pod,
    if(kind = 'Pod', uid, NULL) AS pod_uid
FROM stated
