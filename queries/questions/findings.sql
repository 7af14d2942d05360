-- The findings in order, each with its evidence and the names that its fix needs.
SELECT
    is_subject, known_count, confidence, led_to, cause, cluster, scale_set, struck_runner, state, started_at, last_seen, cleared_at, ended_at,
    detail, wording, complaint, container, signal_names, pod_count, exit_codes, place, pod_kind,
    namespace, name, config_secret, runner_set, controller_namespace, arc_version, current_arc_version, quotations, run_ids, job_ids,
    scale_set IS NULL AND job_key IS NULL AS is_shared
FROM findings JOIN incident_details USING (incident_id)
ORDER BY position
