-- One row per incident, with its evidence, its runs, and the names that its fix needs.
WITH worded AS (
    SELECT
        incident_id, min(lead) AS lead, min(detailed).detail AS detail, max(place) AS place,
        min({'is_no_pod': component NOT IN ('runner', 'listener', 'job-pod'), 'rank': lead.rank, 'component': component}).component AS component,
        list(DISTINCT signal) AS signal_names, len(list_distinct(flatten(list(pods)))) AS pod_count, list_distinct(flatten(list(exit_codes))) AS exit_codes
    FROM incident_holds JOIN numbered_sightings USING (sighting_id)
    GROUP BY incident_id
),

quoted AS (
    SELECT incident_id, list({
        'time': time, 'source': source, 'line': line, 'pod_uid': pod_uid, 'text': text, 'count': count, 'last_time': last_time,
        'said_by': said_by
    } ORDER BY position) AS quotations
    FROM evidence GROUP BY ALL
),

blamed AS (
    SELECT incident_id, list_sort(list_distinct(list(run_id))) AS run_ids, list_sort(list_distinct(list(job_id))) AS job_ids
    FROM digested_blamed_runs GROUP BY ALL
)

SELECT
    incident_id, cause, scope, incident.cluster, scale_set, struck_runner, job_key, names_runners, is_blip, certainty, state,
    started_at, last_seen, holds_until, cleared_at, ended_at,
    detail, lead.wording, lead.complaint, lead.container, signal_names, pod_count, exit_codes,
    {'pod': place.pod, 'namespace': place.namespace, 'runner': place.runner} AS place,
    -- The controller speaks of other pods than its own.
    CASE
        WHEN scope = 'controller' THEN 'controller'
        WHEN component IN ('runner', 'listener', 'job-pod') THEN component
        WHEN place.runner IS NOT NULL THEN 'runner'
        ELSE coalesce(nullif(component_of_pod(place.pod, NULL), 'controller'), 'unknown')
    END AS pod_kind,
    home.namespace, home.name, config_secret, runner_set, controller_namespace,
    versions.arc_version, current_arc_version,
    coalesce(quotations, []) AS quotations,
    coalesce(run_ids, []) AS run_ids, coalesce(job_ids, []) AS job_ids, coalesce(len(run_ids), 0) AS run_count
FROM standing_incidents AS incident
JOIN worded USING (incident_id)
LEFT JOIN quoted USING (incident_id)
LEFT JOIN blamed USING (incident_id)
LEFT JOIN incident_versions AS versions USING (incident_id)
LEFT JOIN known_scale_sets AS home USING (scale_set)
CROSS JOIN installation
ORDER BY holds_until
