-- One row per job of one period, scale set that could serve it, and incident that can reach it there.
WITH incidents AS (FROM incidents_by_period SEMI JOIN blamed_period USING (number)),

served AS (
    SELECT
        job_key, runner, knows_scale_sets, len(candidates) > 1 AS is_ambiguous, candidate.scale_set, candidate.cluster,
        is_hosted OR stands_for_run(known_from, job_id, has_started) AS is_out_of_reach
    FROM (SELECT *, unnest(if(candidates = [], [NULL], candidates)) AS candidate FROM period_jobs WHERE NOT is_carried_over)
),

-- GitHub's own runners, and an attempt with no jobs, are out of reach of any fault but one that names the job.
ours AS (FROM served WHERE NOT is_out_of_reach),

shared AS (FROM incidents WHERE job_key IS NULL AND struck_runner IS NULL),

reached AS (
    SELECT job_key, incident_id, is_ambiguous, false AS is_unplaced FROM served JOIN incidents USING (job_key)
    UNION ALL
    SELECT ours.job_key, incident_id, is_ambiguous, scope = 'unknown' OR scope = 'controller' AND ours.scale_set IS NULL
    FROM ours JOIN incidents ON struck_runner = runner WHERE incidents.job_key IS NULL
    UNION ALL
    SELECT ours.job_key, incident_id, is_ambiguous, false
    FROM ours JOIN shared USING (scale_set) WHERE scope NOT IN ('controller', 'unknown')
    UNION ALL
    -- A job that fits none of the known scale sets is not this controller's.
    SELECT ours.job_key, incident_id, is_ambiguous, ours.scale_set IS NULL
    FROM ours, shared
    WHERE scope = 'controller' AND coalesce(ours.cluster = shared.cluster, true) AND (ours.scale_set IS NOT NULL OR NOT knows_scale_sets)
    UNION ALL
    SELECT ours.job_key, incident_id, is_ambiguous, true FROM ours, shared WHERE scope = 'unknown'
),

own_runners AS (SELECT incident_id, runner AS named_runner FROM runners_by_period SEMI JOIN blamed_period USING (number))

SELECT
    reached.job_key, reached.incident_id, stage, incident.certainty, incident.started_at, last_seen, holds_until, watched_until, strikes_jobs,
    struck_runner IS NOT NULL AS has_struck, is_ambiguous,
    -- Nothing ties it to this job's time, or to its scale set.
    incident.started_at IS NULL OR is_unplaced AS is_vague,
    -- Once a job's own pod exists, only what concerns that pod, or the listener, can hold it up.
    stage NOT IN ('no-listener', 'unassigned', 'github-gate') AND named_runner IS NULL
        AND (has_started OR first_pod_at >= greatest(queued_at, last_seen)) AS ends_with_own_pod
FROM reached
JOIN incidents AS incident USING (incident_id)
JOIN period_jobs AS job ON job.job_key = reached.job_key
LEFT JOIN own_runners ON own_runners.incident_id = reached.incident_id AND named_runner = own_runner
