-- One row per EphemeralRunner. Its pods are in runner_attempts.
WITH seen AS (
    SELECT
        scale_set, runner,
        coalesce(min(time) FILTER (signal = 'runner-created'), min(time) FILTER (signal = 'pod-created')) AS created_at,
        min(time) FILTER (signal = 'pod-created' AND component != 'job-pod') AS first_pod_at,
        max(time) FILTER (signal = 'pod-created' AND component != 'job-pod') AS last_pod_at,
        max(time) FILTER (signal = 'pod-scheduled' AND component = 'runner') AS scheduled_at,
        max(time) FILTER (signal = 'container-started' AND component = 'runner') AS container_at,
        min(time) FILTER (signal = 'runner-connected') AS connected_at,
        min(time) FILTER (signal = 'job-finished') AS job_finished_at,
        arg_min(detail, fact_id) FILTER (signal = 'job-finished') AS job_result,
        min(time) FILTER (signal IN ('runner-retired', 'runner-stopping')) AS retired_at,
        min(time) FILTER (signal IN ('runner-gone', 'runner-deleting', 'runner-finished') OR is_replaced) AS gone_at,
        min(time) FILTER (signal IN ('runner-gone', 'runner-finished', 'job-finished') OR is_replaced) AS done_at,
        max(seen_at) AS last_seen_at,
        max(time) FILTER (signal = 'pod-gone' AND component != 'job-pod') AS last_pod_gone_at,
        bool_or(signal = 'retries-spent')
            OR coalesce(max(time) FILTER (signal IN ('container-failed', 'pod-refused')) >= last_pod_at, false) AS has_failed,
        bool_or(origin = 'log' AND component = 'runner') AS has_log,
        bool_or(origin = 'object' AND signal = 'runner-registered') AS has_status
    -- The controller says so as it deletes the runner.
    FROM (SELECT *, signal = 'retries-restarted' AND origin = 'log' AS is_replaced FROM signals)
    WHERE runner IS NOT NULL
    GROUP BY ALL
),

-- GitHub's word on a job's start counts where its clock agrees with the cluster's.
taken AS (
    SELECT runner, min(busy_at) AS busy_at, min(started_at) AS started_at
    FROM (
        SELECT runner, busy_at, started_at FROM job_starts
        UNION ALL
        SELECT runner, started_at, started_at FROM jobs ANTI JOIN clock_skews USING (runner)
    )
    GROUP BY ALL
)

SELECT
    seen.*, busy_at, started_at AS job_started_at, taken.runner IS NOT NULL OR job_finished_at IS NOT NULL AS took_job,
    coalesce(job_result = 'Succeeded' OR runner IN (SELECT runner FROM jobs WHERE conclusion = 'success'), false) AS has_succeeded
FROM seen LEFT JOIN taken USING (runner)
