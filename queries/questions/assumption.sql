-- What --scale-set and --until say about the named run that the evidence does not. There is no row if they add nothing.
WITH run AS (
    SELECT
        count(*) = 0 AS is_unknown,
        min(queued_at) FILTER (NOT has_started AND NOT is_hosted AND candidates = [] AND NOT stands_for_run(known_from, job_id, has_started)) AS unplaced_since,
        min(queued_at) FILTER (NOT has_started AND completed_at IS NULL) AS waiting_since
    FROM candidate_jobs
),

named AS (SELECT coalesce(list(scale_set ORDER BY scale_set), []) AS scale_sets FROM asked_scale_sets),

claimed AS (
    SELECT
        run_id, job_id, attempt, scale_sets, until,
        -- A job that never started leaves no trace in the cluster, so the user's word stands in for it.
        is_unknown AND asked.scale_set IS NOT NULL AS is_stand_in,
        least(if(scale_sets != [], unplaced_since, NULL), if(until IS NOT NULL, waiting_since, NULL)) AS corrected_since,
        if(is_stand_in, coalesce(asked.since, extent.since), corrected_since) AS matters_since,
        is_stand_in AND asked.since IS NULL AS is_start_unknown
    FROM asked, run, named, extent
)

SELECT
    run_id, job_id, attempt, scale_sets, is_stand_in, is_start_unknown, matters_since AS since, until,
    -- The periods before this are digested as ever. A wait with no known start has no milestone until it ends.
    epoch(if(is_start_unknown, least(until, (SELECT as_of FROM extent)), matters_since)) AS since_seconds
FROM claimed
WHERE is_stand_in OR corrected_since IS NOT NULL
