-- One row per statement that the wording table knows, or that sounds like a failure, with what it concerns.
WITH in_steps AS (
    SELECT statement_id, step_passed, is_administrators_step, may_be_tolerated, said.line < script_end_line AS is_script
    FROM (FROM statements SEMI JOIN job_log_steps USING (capture)) AS said
    ASOF JOIN job_log_steps ON job_log_steps.capture = said.capture AND said.line >= step_line
),

worded AS (
    SELECT
        said.* REPLACE (
            coalesce(said.signal, known.signal, if(level IN ('ERROR', 'FATAL') OR origin = 'event' AND level = 'WARN', 'unknown-error', NULL))
                AS signal,
            CASE
                WHEN pod IS NOT NULL OR voice NOT IN ('paste', 'cluster') THEN component
                WHEN about IS NOT NULL THEN about
                -- A pasted event seldom names its pod. Beside the hook's error, it is about the workflow pod.
                WHEN component = 'unknown' AND (list_contains(nearby_signals, 'job-pod-broken') OR regexp_matches(text, about_job_pod_pattern()))
                    AND speaker IN ('Kubernetes', 'autoscaler') THEN 'job-pod'
                ELSE component
            END AS component,
            coalesce(said_by, speaker) AS said_by,
            coalesce(matched, complaint) AS complaint
        ),
        wording, speaker,
        coalesce(voice = 'job' AND (step_passed OR is_script), false) AS is_in_passed_step,
        -- With no strength, a fact only supports others.
        CASE
            WHEN list_has_any(nearby_signals, gives_way_to) OR is_in_passed_step THEN NULL
            WHEN known.signal = 'step-failed' AND is_administrators_step THEN NULL
            -- A job's tests may quote any fault.
            WHEN voice = 'job' AND speaker != 'job' AND regexp_matches(text, test_code_pattern()) THEN NULL
            WHEN voice = 'job' AND speaker != 'job' AND regexp_matches(text, failed_assertion_pattern()) THEN 'possible'
            WHEN about_job IS NOT NULL AND speaker != 'job' AND may_be_tolerated THEN 'possible'
            ELSE coalesce(strength, 'confirmed')
        END AS strength
    FROM statements AS said
    LEFT JOIN in_steps USING (statement_id)
    LEFT JOIN fault_matches USING (statement_id)
    -- An object's state names its own signal. A row can still give the remedy for it.
    LEFT JOIN wordings AS known ON wording = coalesce(step, fault) AND coalesce(said.signal = known.signal, true)
),

kept AS (
    SELECT
        *,
        coalesce(if(origin = 'log', captured(text, named_pod_pattern()), NULL), pod) AS named_pod,
        -- Other people's pods share the cluster. In a paste, people may have renamed ARC's.
        coalesce(
            (component = 'unknown' OR voice = 'paste') AND subject IS NULL AND NOT regexp_matches(text, arc_thing_pattern()) AND if(
                EXISTS (FROM scale_set_names),
                NOT regexp_matches(named_pod, 'runner|' || arc_thing_pattern()),
                NOT regexp_matches(concat(namespace, ' ', container, ' ') || named_pod, arc_like_name_pattern())
            ),
            false
        ) AS is_foreign_pod,
        -- Every operator reports a failed reconcile in the same words.
        coalesce(
            NOT regexp_matches(captured(text, reconciling_controller_pattern()), arc_like_name_pattern())
                AND NOT regexp_matches(text, arc_thing_pattern()) AND speaker IS DISTINCT FROM 'autoscaler',
            false
        ) AS is_foreign_controller
    FROM worded
    WHERE signal IS NOT NULL OR regexp_matches(complaint, reason_words_pattern() || '|' || failure_words_pattern())
)

SELECT
    row_number() OVER (ORDER BY time, source, line, signal) AS fact_id,
    time, coalesce(since, time) AS since, seen_at, signal, wording, strength, origin, voice, said_by, component, level, cluster,
    CASE
        WHEN scale_set IS NOT NULL THEN 'scale-set'
        WHEN component = 'controller' AND (
            origin != 'log' OR signal IN ('panic', 'manager-failed', 'crd-differs', 'crd-absent', 'kube-api-down')
            OR contains(text, '.go:') AND signal = 'forbidden'
        ) THEN 'controller'
        ELSE 'unknown'
    END AS scope,
    scale_set,
    if(subject.kind = 'ephemeralrunner', subject.name, NULL) AS runner,
    is_foreign_pod OR is_foreign_controller AS is_foreign, is_in_passed_step,
    -- The pod that the fact is about, which for a controller's line is not the pod that wrote it.
    CASE
        WHEN origin = 'log' AND component = 'controller' AND subject.kind = 'autoscalinglistener' THEN subject.name
        WHEN component = 'job-pod' THEN coalesce(pod, runner)
        ELSE coalesce(runner, pod)
    END AS pod,
    coalesce(subject.namespace, namespace) AS namespace,
    pod_uid, container, run_id, about_job,
    coalesce(detail, detail_in(wording, coalesce(complaint, text)), if(is_whole_record, NULL, gist(complaint))) AS detail,
    coalesce(amount, amount_in(wording, coalesce(complaint, text))) AS amount,
    capture, source, line, text, complaint, coalesce(repeats, 1) AS repeats
FROM with_scale_set(kept)
