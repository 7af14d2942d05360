-- One row per job, with its scale set and the moments that cut its wait.
WITH placed AS (
    SELECT job.* REPLACE (served.scale_set AS scale_set), looks_hosted AND served.scale_set IS NULL AS is_hosted
    FROM known_jobs AS job
    LEFT JOIN (SELECT job_key, min(scale_set) AS scale_set FROM job_candidates GROUP BY ALL) AS served USING (job_key)
),

demand AS (
    SELECT scale_set, time, fact_id FROM targets WHERE demand > 0
    UNION ALL SELECT scale_set, time, fact_id FROM signals WHERE signal = 'job-assigned'
),

assigned AS (
    SELECT placed.*, if(demand.time <= waited_until, greatest(demand.time, queued_at), NULL) AS assigned_at, demand.fact_id AS assigned_fact_id
    FROM placed ASOF LEFT JOIN demand ON if(is_start_unknown, NULL, placed.scale_set) = demand.scale_set AND placed.queued_at <= demand.time
),

-- A queued job has no runner of its own; the oldest jobless one that is still trying stands in for it.
stand_ins AS (
    SELECT job_key, arg_min(runners.runner, (has_failed, created_at, runners.runner)) AS runner
    FROM assigned JOIN runners USING (scale_set)
    WHERE NOT has_started AND NOT took_job AND connected_at IS NULL
        AND created_at <= waited_until AND coalesce(gone_at >= waited_until, true)
    GROUP BY ALL
)

SELECT
    assigned.*,
    own.runner AS own_runner,
    own.runner IS NOT NULL AND has_started AS runner_was_seen,
    own.created_at AS runner_created_at, own.first_pod_at, own.last_pod_at, own.scheduled_at, own.container_at,
    -- The runner's own clock dates its log, and may be behind the one that dates its pod.
    if(own.connected_at < own.first_pod_at, greatest(own.first_pod_at, own.container_at), own.connected_at) AS connected_at
FROM assigned
LEFT JOIN stand_ins USING (job_key)
LEFT JOIN runners AS own ON own.runner = coalesce(assigned.runner, stand_ins.runner) AND own.scale_set = assigned.scale_set
