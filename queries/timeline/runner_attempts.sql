-- One row per runner pod. A runner that fails returns under the same name, so a pod is its UID.
SELECT
    scale_set, runner, pod_uid,
    max(detail) FILTER (signal = 'pod-scheduled' AND origin = 'object') AS node,
    min(time) FILTER (signal = 'pod-created') AS created_at,
    min(time) FILTER (signal = 'pod-scheduled') AS scheduled_at,
    min(time) FILTER (signal = 'container-started') AS started_at,
    min(time) FILTER (signal = 'runner-connected') AS connected_at,
    min(time) FILTER (signal = 'job-started') AS job_started_at,
    coalesce(min(time) FILTER (is_exit), min(time) FILTER (signal = 'pod-gone')) AS ended_at,
    arg_min(amount, fact_id) FILTER (is_exit) AS exit_code,
    arg_min(detail, fact_id) FILTER (is_exit) AS reason
FROM (
    SELECT *, origin = 'object' AND container = 'runner'
        AND signal IN ('container-completed', 'container-failed', 'container-stopped', 'out-of-memory') AS is_exit
    FROM signals
)
WHERE component = 'runner' AND pod_uid IS NOT NULL
GROUP BY ALL
