-- One row per job of one period that asked a scale set for a runner, with what a replay must know of it.
-- A job arrives when GitHub stops keeping it to itself. A full scale set is no fault here.
WITH limits AS (SELECT INTERVAL 2 SECOND AS same_pod_within, INTERVAL 30 SECOND AS prompt),

spans AS (
    SELECT
        *, epoch_ms(until) - epoch_ms(since) AS milliseconds,
        stage = 'no-listener' OR cause IS NOT NULL AND stage NOT IN ('no-capacity', 'github-gate') AS is_fault
    FROM job_spans
),

hold_ups AS (
    SELECT
        job_key, min(since) FILTER (is_fault) AS fault_since, max(until) FILTER (is_fault) AS fault_until,
        max(until) FILTER (stage = 'no-capacity') AS full_until,
        sum(milliseconds) FILTER (stage = 'no-capacity')::BIGINT AS full_milliseconds,
        sum(milliseconds) FILTER (stage = 'scheduling' AND NOT is_fault)::BIGINT AS scheduling_milliseconds,
        sum(milliseconds) FILTER (cause = 'pod-unschedulable')::BIGINT AS unplaced_milliseconds,
        sum(milliseconds) FILTER (cause = 'pod-rejected')::BIGINT AS refused_milliseconds
    FROM spans GROUP BY ALL
),

jobs_that_asked AS (
    SELECT
        job.*,
        least(greatest(queued_at, gate_opened_at, passed_over_until, refused_until), waited_until) AS arrived_at,
        has_started AND runner_was_seen AS has_own_runner
    FROM period_jobs AS job JOIN withheld_jobs USING (job_key)
    WHERE scale_set IS NOT NULL AND NOT is_carried_over AND known_from != 'user' AND isfinite(queued_at) AND isfinite(waited_until)
)

SELECT
    scale_set, arrived_at, arrived_at > queued_at AS was_withheld, waited_until, has_started,
    if(is_running, (SELECT as_of FROM extent), completed_at) AS ended_at, is_running,
    if(has_own_runner, runner_created_at, NULL) AS runner_created_at,
    if(has_own_runner, container_at, NULL) AS container_at,
    if(has_own_runner, connected_at, NULL) AS connected_at,
    (has_own_runner AND last_pod_at > first_pod_at + same_pod_within) IS TRUE AS was_retried,
    known_from = 'cluster' AS at_least, waited_unseen IS TRUE AS waited_unseen,
    fault_since, fault_until,
    -- Until when it was part of a backlog, if it ever was.
    greatest(fault_until, full_until, if(has_own_runner AND runner_created_at > arrived_at + prompt, runner_created_at, NULL)) AS held_until,
    coalesce(full_milliseconds, 0) AS full_milliseconds, coalesce(scheduling_milliseconds, 0) AS scheduling_milliseconds,
    coalesce(unplaced_milliseconds, 0) AS unplaced_milliseconds, coalesce(refused_milliseconds, 0) AS refused_milliseconds
FROM jobs_that_asked LEFT JOIN hold_ups USING (job_key), limits
WHERE has_started OR arrived_at < waited_until
