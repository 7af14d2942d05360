-- The incidents that speak for the rows of `lost_time`, with the names that their fixes need.
SELECT
    incident_id, confidence_of(certainty) AS confidence, cause, cluster, scale_set, struck_runner, state, started_at, last_seen, cleared_at, ended_at,
    detail, wording, complaint, container, signal_names, pod_count, exit_codes, place, pod_kind,
    namespace, name, config_secret, runner_set, controller_namespace, arc_version, current_arc_version,
    scale_set IS NULL AND job_key IS NULL AS is_shared
FROM incident_details SEMI JOIN (FROM lost_time WHERE period = 'now') USING (incident_id)
