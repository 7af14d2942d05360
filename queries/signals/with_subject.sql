-- Adds to log rows who wrote each and which object it is about. The pod decides where it is known, else the content.
CREATE MACRO line_component(pod, container, format, logger, text) AS coalesce(
    component_of_pod(pod, container),
    CASE
        WHEN format IN ('runner', 'console', 'job-log', 'github') THEN 'runner'
        -- Many other programs log as ARC does.
        WHEN NOT regexp_matches(pod, arc_like_name_pattern()) OR format LIKE 'slog%' AND regexp_matches(text, docker_line_pattern()) THEN 'unknown'
        WHEN format LIKE 'slog%' OR logger LIKE 'listener%' THEN 'listener'
        WHEN format = 'go' AND regexp_matches(text, listener_fatal_pattern()) THEN 'listener'
        WHEN format LIKE 'zap%' OR format = 'klog' THEN 'controller'
        ELSE 'unknown'
    END
);

CREATE MACRO with_subject(said) AS TABLE
WITH authored AS (
    SELECT *, line_component(pod, container, format, logger, text) AS component FROM query_table(said)
),

mentions AS (
    SELECT
        *,
        if(component IN ('controller', 'unknown'), regexp_extract(text, controller_subject_pattern(), ['kind', 'reference']), NULL) AS context,
        if(component = 'runner' AND pod IS NOT NULL OR component = 'controller', NULL, runner_named_in(text)) AS named_runner
    FROM authored
)

SELECT
    * EXCLUDE (context, named_runner),
    CASE
        WHEN job_named_by(logger) IS NOT NULL THEN NULL
        WHEN context.kind != '' THEN {
            'kind': lower(context.kind),
            'namespace': captured(context.reference, '(?:"namespace":\s*|^)"([^"/]+)'),
            'name': captured(context.reference, '(?:"name":\s*"|^"[^/]*/)([^"]+)')
        }
        WHEN component IN ('runner', 'job-pod') AND pod IS NOT NULL
            THEN {'kind': 'ephemeralrunner', 'namespace': namespace, 'name': runner_of(pod)}
        WHEN regexp_matches(message, listener_scaled_pattern())
            THEN {'kind': 'ephemeralrunnerset', 'namespace': field(text, 'namespace'), 'name': field(text, 'name')}
        WHEN named_runner IS NOT NULL THEN {'kind': 'ephemeralrunner', 'namespace': NULL, 'name': named_runner}
        WHEN component = 'listener' AND pod IS NOT NULL
            THEN {'kind': 'autoscalinglistener', 'namespace': namespace, 'name': pod}
        WHEN regexp_matches(text, patched_runner_set_pattern()) THEN {
            'kind': 'ephemeralrunnerset',
            'namespace': captured(text, '/namespaces/([^/]+)/'),
            'name': captured(text, patched_runner_set_pattern())
        }
        WHEN regexp_matches(text, session_holder_pattern()) THEN {
            'kind': 'autoscalingrunnerset',
            'namespace': NULL,
            'name': replace(lower(captured(text, session_holder_pattern())), '_', '-')
        }
    END AS subject
FROM mentions
