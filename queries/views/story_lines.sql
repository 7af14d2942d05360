-- One part's share of the story: the subject's log lines, events and object changes. `is_telling` marks the short version.
WITH merged AS (
    SELECT
        said.time, said.component AS lane, said.scale_set, said.runner, said.pod, said.pod_uid, said.level, fact.signal,
        said.source, said.line, said.text,
        CASE
            WHEN message IS NULL THEN regexp_replace(said.text, '^\[(?:RUNNER |WORKER )?\d[^\]]*\] |^\d{4}[-/]\d\d[-/]\d\d[ T][\d:.]+Z?:? ', '')
            WHEN fact.signal = 'target' THEN concat(message, ': ', amount, ' assigned, ', number_field(said.text, 'decision'), ' wanted')
            ELSE concat_ws(': ', rtrim(message, ':.'), coalesce(field(said.text, 'error'), detail, 'exit code ' || if(fact.signal = 'container-failed', amount, NULL)))
        END AS brief,
        fact.signal NOT IN (
                'harmless', 'listener-polled', 'listener-scaled', 'job-context', 'runner-booting', 'runner-set-found', 'runner-requested',
                'runner-created', 'runner-deregistered', 'controller-started'
            ) AND (NOT is_echoed(said.text) OR fact.signal = 'unknown-error') AS is_telling
    FROM scoped_logs AS said
    LEFT JOIN (FROM signals WHERE origin = 'log') AS fact ON fact.capture = said.capture AND fact.line = said.line AND fact.text = said.text
    WHERE in_subject
    UNION ALL BY NAME
    SELECT
        time, if(component IN ('runner', 'listener', 'job-pod'), component, 'cluster') AS lane, scale_set, runner, pod, pod_uid, level, signal,
        source, line, text, regexp_replace(text, ': creationTimestamp: .*', ' created') AS brief,
        signal NOT IN ('pod-deleting', 'runner-deleting', 'runner-registered', 'pod-scheduled') AS is_telling
    FROM signals WHERE origin = 'object' AND is_shown(seen_at)
    UNION ALL BY NAME
    SELECT
        time, if(component_of_pod(name, NULL) IN ('runner', 'listener', 'job-pod'), component_of_pod(name, NULL), 'cluster') AS lane,
        scale_set, runner_named_in(name) AS runner, if(kind = 'Pod', name, NULL) AS pod, object_uid AS pod_uid, if(type = 'Warning', 'WARN', 'INFO') AS level,
        source, line, concat_ws(': ', reason, message) AS text, concat_ws(': ', reason, message) AS brief, type = 'Warning' AS is_telling
    FROM scoped_events WHERE in_subject
)

SELECT
    merged.time, lane, scale_set, pod, pod_uid, level, signal, merged.source, merged.line, text, brief,
    cited.source IS NOT NULL AS is_cited, coalesce(is_telling, false) OR is_cited AS is_telling
FROM merged
LEFT JOIN cited_lines AS cited ON cited.source = merged.source AND cited.line IS NOT DISTINCT FROM merged.line AND cited.time IS NOT DISTINCT FROM merged.time
CROSS JOIN story_span
CROSS JOIN subject_scope
CROSS JOIN (SELECT runner AS asked_runner FROM asked)
WHERE is_cited OR (is_everything OR scale_set IS NULL OR list_contains(scale_set_list, scale_set))
    AND coalesce(merged.time BETWEEN first AND last, true)
    AND coalesce(runner = asked_runner, true)
