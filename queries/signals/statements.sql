-- Everything that lines, events and objects state, in one shape. `voice` says which rows of the wording table apply.
WITH logged AS (
    SELECT
        cluster, capture, source, line, time, component, subject, namespace, pod, pod_uid, container, level, run_id,
        text, complaint, step, repeats, 'log' AS origin, format IS NULL AS is_plain,
        message IS NOT NULL AND complaint = text AS is_whole_record,
        if(level = 'INFO' AND format LIKE 'zap%' AND regexp_matches(logger, legacy_logger_pattern()), 'legacy-mode', NULL) AS signal,
        CASE
            -- What a job prints is the user's own: it must not be read as ARC's, the runner's or the kubelet's words.
            WHEN format = 'job-log' OR component = 'job-pod' OR format = 'runner' AND complaint != text THEN 'job'
            WHEN component = 'runner' AND (pod IS NOT NULL OR format IN ('runner', 'console')) THEN 'runner'
            WHEN component IN ('controller', 'listener') AND pod IS NOT NULL THEN 'arc'
            ELSE 'paste'
        END AS voice,
        CASE
            WHEN voice = 'job' THEN concat_ws(' on ', 'job', pod)
            WHEN pod IS NOT NULL THEN concat(pod, '/' || container)
            WHEN regexp_matches(text, helm_line_pattern()) THEN 'helm'
            WHEN regexp_matches(text, kubectl_line_pattern()) THEN 'kubectl'
            WHEN regexp_matches(text, docker_line_pattern()) THEN 'dockerd'
            WHEN format IS NOT NULL THEN nullif(component, 'unknown')
        END AS said_by
    FROM with_stream_subject(line_facts) LEFT JOIN storm_lines USING (source, line, time)
    WHERE repeats IS DISTINCT FROM 0
),

everything AS (
    SELECT *, time AS seen_at FROM logged
    UNION ALL BY NAME SELECT *, time AS seen_at FROM github_statements
    UNION ALL BY NAME SELECT *, time AS seen_at, 'event' AS origin FROM event_facts
    UNION ALL BY NAME SELECT *, 'object' AS origin FROM object_facts
)

-- A complaint reads the same whether it was wrapped by hand, copied from a web page or quoted inside JSON.
SELECT row_number() OVER () AS statement_id, * REPLACE (regexp_replace(regexp_replace(complaint, '\\+"', '"', 'g'), '(?:[\s\x{a0}]|\\[nt])+', ' ', 'g') AS complaint)
FROM everything
