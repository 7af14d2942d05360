-- Adds to log rows who wrote each and which object it is about. The pod decides where it is known, else the content.
CREATE MACRO line_component(pod, container, format, logger, text) AS coalesce(
    component_of_pod(pod, container),
    CASE
        WHEN format IN ('runner', 'console', 'job-log') THEN 'runner'
        WHEN format LIKE 'slog%' OR logger LIKE 'listener%' THEN 'listener'
        WHEN format = 'go' AND regexp_matches(text, 'Application returned an error|Failed to (read config|initialize app)') THEN 'listener'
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
        if(component IN ('controller', 'unknown'), regexp_extract(
            text,
            '(?i)"(autoscalingrunnerset|autoscalinglistener|ephemeralrunnerset|ephemeralrunner)":\s*(\{[^}]*|"[^"]*)',
            ['kind', 'reference']
        ), NULL) AS context,
        if(component = 'runner' AND pod IS NOT NULL OR component = 'controller', NULL, runner_named_in(text)) AS named_runner
    FROM authored
)

SELECT
    * EXCLUDE (context, named_runner),
    CASE
        WHEN context.kind != '' THEN {
            'kind': lower(context.kind),
            'namespace': captured(context.reference, '(?:"namespace":\s*|^)"([^"/]+)'),
            'name': captured(context.reference, '(?:"name":\s*"|^"[^/]*/)([^"]+)')
        }
        WHEN component IN ('runner', 'job-pod') AND pod IS NOT NULL
            THEN {'kind': 'ephemeralrunner', 'namespace': namespace, 'name': regexp_replace(pod, '-workflow$', '')}
        WHEN message = 'Ephemeral runner set scaled.'
            THEN {'kind': 'ephemeralrunnerset', 'namespace': field(text, 'namespace'), 'name': field(text, 'name')}
        WHEN named_runner IS NOT NULL THEN {'kind': 'ephemeralrunner', 'namespace': NULL, 'name': named_runner}
        WHEN component = 'listener' AND pod IS NOT NULL
            THEN {'kind': 'autoscalinglistener', 'namespace': namespace, 'name': pod}
        WHEN contains(text, 'could not patch ephemeral runner set') THEN {
            'kind': 'ephemeralrunnerset',
            'namespace': captured(text, '/namespaces/([^/]+)/'),
            'name': captured(text, 'ephemeralrunnersets(?:\.actions\.github\.com \\?"|/)([a-z0-9.-]+)')
        }
        WHEN contains(text, 'already has an active session') THEN {
            'kind': 'autoscalingrunnerset',
            'namespace': NULL,
            'name': replace(lower(captured(text, 'scaleset (\S+) already has')), '_', '-')
        }
    END AS subject
FROM mentions
