-- One row per job of one period, with its wait, what is to blame for it, and a key for how it went.
WITH limits AS (
    -- A healthy start can wait minutes for a node or an image, but not for anything else.
    SELECT ['scheduling', 'pod-starting', 'connecting'] AS patient_stages, 900 AS most_patient_seconds, 45 AS most_other_seconds
),

waits AS (
    SELECT job_key, list({'since': since, 'until': until, 'stage': stage, 'cause': cause} ORDER BY since) AS wait FROM job_spans GROUP BY ALL
),

stages AS (
    SELECT
        job_key, arg_max(stage, (seconds, stage)) AS longest_stage, max(seconds) AS longest_seconds,
        bool_or(seconds >= if(list_contains(patient_stages, stage), most_patient_seconds, most_other_seconds)) AS is_late
    FROM (SELECT job_key, stage, sum(epoch(until - since)) AS seconds FROM job_spans WHERE stage != 'github-gate' GROUP BY ALL), limits
    GROUP BY ALL
),

blamed AS (
    SELECT
        job_key,
        list({'incident_id': incident_id, 'certainty': certainty, 'was_struck': was_struck, 'still_holds': still_holds, 'held_seconds': held_seconds})
            AS blame,
        list(cause ORDER BY still_holds OR was_struck DESC, result_count DESC, was_struck DESC, held_seconds DESC, cause) FILTER (certainty >= likely()) AS causes,
        bool_or(was_struck) AS may_be_struck
    FROM blame GROUP BY ALL
)

SELECT
    job_key, run_id, job_id, attempt, name, host, repository, workflow, labels, status, conclusion, failed_step, known_from, source, line,
    scale_set, list_transform(candidates, lambda one: one.scale_set) AS candidates, is_hosted, runner, own_runner, has_started, is_running,
    queued_at, assigned_at, started_at, waited_until, completed_at, passed_over_since, passed_over_until, refused_until,
    if(is_gate_stated, gate_opened_at, NULL) AS gate_opened_at,
    coalesce(epoch(withheld_jobs.gate_opened_at - gate_closed_at), 0) AS gate_seconds,
    epoch(waited_until - queued_at) - gate_seconds AS wait_seconds,
    known_from = 'cluster' AS at_least, is_carried_over, knows_scale_sets, runner_was_seen, runner_links,
    coalesce(cluster_skew, runner_skew) AS skew_seconds, cluster_skew IS NOT NULL AS is_cluster_skewed, is_shifted,
    has_started AND (may_be_struck OR conclusion IN ('failure', 'timed_out') AND NOT has_own_failure) IS TRUE AS has_ended_oddly,
    has_own_failure,
    coalesce(wait, []) AS wait, longest_stage, longest_seconds, coalesce(blame, []) AS blame, coalesce(causes, []) AS causes,
    CASE
        WHEN is_carried_over THEN 'carried-over'
        WHEN causes IS NOT NULL THEN 'diagnosed'
        WHEN stands_for_run(known_from, job_id, has_started) THEN 'no-jobs'
        WHEN NOT has_started THEN CASE WHEN is_hosted THEN 'hosted-waiting' WHEN status = 'completed' THEN 'never-started' ELSE 'waiting' END
        WHEN is_hosted THEN 'hosted'
        WHEN may_be_struck THEN 'suspect'
        WHEN conclusion IN ('failure', 'timed_out') AND NOT (runner_was_seen AND has_own_failure) THEN 'failed-unseen'
        WHEN waited_unseen THEN 'waited-unseen'
        WHEN is_late THEN 'late'
        WHEN was_let_through AND NOT is_gate_stated THEN 'kept-by-github'
        WHEN conclusion IN ('failure', 'timed_out') THEN 'user-failure'
        ELSE 'normal'
    END AS outcome
FROM period_jobs JOIN withheld_jobs USING (job_key)
LEFT JOIN waits USING (job_key) LEFT JOIN stages USING (job_key) LEFT JOIN blamed USING (job_key)
ORDER BY run_id
