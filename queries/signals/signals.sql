-- One row per named fact, from any source. An error that no wording fits has the signal 'unknown-error'.
WITH stated AS (
    SELECT
        cluster, capture, source, line, time, component, subject, namespace, pod, pod_uid, container, level, run_id,
        signal, text, 'log' AS origin, message IS NOT NULL AND complaint = text AS is_quiet,
        -- A record that was wrapped by hand reads as one line.
        if(contains(complaint, chr(10)), regexp_replace(complaint, '\s*\n\s*', ' ', 'g'), complaint) AS complaint,
        message IS NULL AND format IS DISTINCT FROM 'go' AS is_plain,
        -- What a job prints is the user's own: it must not be read as ARC's, the runner's or the kubelet's words.
        format = 'job-log' OR component = 'job-pod' AS from_job,
        from_job OR component IN ('runner', 'job-pod') AND (pod IS NOT NULL OR format IS NOT NULL) AS from_runner
    FROM with_stream_subject(line_facts)
    UNION ALL BY NAME SELECT *, 'event' AS origin FROM event_facts
    UNION ALL BY NAME SELECT *, 'object' AS origin FROM object_facts
),

classified AS (
    SELECT *, CASE
        WHEN complaint IS NULL THEN NULL
        WHEN from_runner OR is_plain THEN coalesce(job_trouble(complaint), if(from_job, NULL, runner_trouble(complaint)))
    END AS runner_fault, CASE
        WHEN complaint IS NULL OR from_runner THEN NULL
        ELSE pod_trouble(complaint)
    END AS pod_fault
    FROM stated
),

named AS (
    SELECT * REPLACE (coalesce(
        signal, pod_fault, nullif(runner_fault, 'harmless'),
        if(complaint IS NULL OR from_runner OR origin = 'event', NULL, arc_trouble(complaint)),
        runner_fault,
        if(level IN ('ERROR', 'FATAL') OR origin = 'event' AND level = 'WARN', 'unknown-error', NULL)
    ) AS signal)
    FROM classified
),

about_arc AS (
    SELECT * FROM named
    WHERE signal IS NOT NULL AND (
        -- Other people's pods share the cluster's events. They count only in a paste that shows no ARC at all.
        origin = 'log' OR component != 'unknown' OR subject IS NOT NULL OR pod IS NULL OR contains(pod, 'runner')
        OR NOT EXISTS (FROM scale_set_names)
    )
)

SELECT
    row_number() OVER (ORDER BY time, source, line, signal) AS fact_id,
    time, coalesce(since, time) AS since, signal, origin, component, level, cluster,
    CASE
        WHEN scale_set IS NOT NULL THEN 'scale-set'
        WHEN component = 'controller' AND (origin != 'log' OR signal IN ('panic', 'manager-failed', 'crd-differs', 'kube-api-down') OR contains(text, '.go:') AND signal = 'forbidden')
            THEN 'controller'
        ELSE 'unknown'
    END AS scope,
    scale_set,
    if(subject.kind = 'ephemeralrunner', subject.name, NULL) AS runner,
    -- The pod that the fact is about, which for a controller's line is not the pod that wrote it.
    CASE
        WHEN origin = 'log' AND component = 'controller' AND subject.kind = 'autoscalinglistener' THEN subject.name
        WHEN component = 'job-pod' THEN coalesce(pod, runner)
        ELSE coalesce(runner, pod)
    END AS pod,
    coalesce(subject.namespace, namespace) AS namespace,
    pod_uid, container, run_id,
    coalesce(detail, CASE
        WHEN signal = 'job-started' THEN coalesce(field(text, 'jobDisplayName'), captured(text, 'Running job: (.*)'))
        WHEN signal = 'job-finished' THEN captured(text, '(?:with result: |"Result": ?")(\w+)')
        WHEN signal = 'update-strategy' THEN field(text, 'updateStrategy')
        WHEN signal = 'runner-set-found' THEN captured(text, '.*"name": ?"([^"]+)')
        WHEN signal = 'controller-version' THEN field(text, 'version')
        WHEN signal = 'secret-unreadable' THEN captured(complaint, '(?i)secrets?:? \\?"(?:[^"/]*/)?([^"\\]+)')
        WHEN signal = 'image-unavailable' THEN captured(complaint, 'image \\?"([^"\\]+)')
        WHEN signal = 'runner-set-missing' THEN captured(complaint, 'github\.com \\?"([^"\\]+)')
        WHEN signal = 'forbidden' THEN replace(captured(complaint, 'cannot (\w+ resource \\?"[^"]*")'), 'resource ', '')
        WHEN signal = 'version-differs' THEN concat(
            'chart ', field(text, '(?:autoscalingRunnerSetVersion|actualVersion)'), ', controller ', field(text, '(?:buildVersion|targetVersion)'))
        WHEN complaint IS NOT NULL AND NOT coalesce(is_quiet, false) THEN gist(complaint)
    END) AS detail,
    coalesce(amount, CASE signal
        WHEN 'container-failed' THEN number_field(text, 'exitCode')
        WHEN 'target' THEN number_field(text, 'assigned job')
        WHEN 'listener-session' THEN number_field(text, 'totalAssignedJobs')
        WHEN 'runner-counts' THEN number_field(text, 'failed')
        WHEN 'listener-withheld' THEN number_field(text, 'running') + coalesce(number_field(text, 'pending'), 0)
    END) AS amount,
    capture, source, line, text
FROM with_scale_set(about_arc)
