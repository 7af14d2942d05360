-- One row per job and incident that held up its wait or struck its own runner.
WITH overlapped AS (
    SELECT
        exposure.*, has_started, conclusion, queued_at, waited_until, completed_at, answered_at, waited_unseen,
        greatest(exposure.started_at, queued_at) AS since,
        least(holds_until, waited_until, if(ends_with_own_pod, first_pod_at, NULL)) AS until
    FROM exposures AS exposure JOIN period_jobs USING (job_key)
),

observed AS (
    SELECT
        *,
        until - since >= shortest_hold_up() AS held_it_up,
        NOT has_started AND started_at <= waited_until AND until = waited_until AS still_holds,
        -- Without GitHub's word, a job that appears just as a fault ends was probably waiting for that.
        waited_unseen AND queued_at BETWEEN holds_until - recovery_lead() AND holds_until + longest_reporting_delay() AS came_with_recovery,
        -- A job that succeeded, or had ended already, was not struck. A fault that names no runner may have struck any.
        (
            conclusion IS DISTINCT FROM 'success' AND coalesce(started_at <= completed_at + clock_slack(), true)
            AND (has_struck OR is_vague AND strikes_jobs AND has_started AND coalesce(last_seen >= waited_until, true))
        ) IS TRUE AS was_struck,
        epoch(until - since) < epoch(waited_until - queued_at) * least_share_of_wait() AS is_small_part,
        -- Silence is no proof that a fault lasted, unless the controller was being watched.
        if(watched_until >= queued_at, NULL, queued_at - last_seen) AS unwatched_silence
    FROM overlapped
),

guilty AS (
    FROM observed
    WHERE CASE
        WHEN was_struck THEN true
        WHEN has_struck THEN false  -- it befell the job's runner, and the job came to no harm
        WHEN started_at IS NULL THEN NOT has_started OR waited_until - queued_at >= shortest_odd_wait()
        ELSE held_it_up OR still_holds OR came_with_recovery
    END
)

SELECT
    job_key, incident_id, stage, was_struck,
    if(was_struck OR is_vague, NULL, since) AS since, until,
    if(was_struck, 0, coalesce(epoch(until - guilty.since), 0)) AS held_seconds,
    -- The first of these that applies caps the incident's own certainty.
    least(certainty, CASE
        WHEN is_vague THEN possible()
        WHEN was_struck THEN confirmed()
        WHEN came_with_recovery THEN likely()
        -- It may be today's obstacle all the same, if GitHub has said since that the job is queued.
        WHEN is_small_part AND still_holds AND answered_at >= started_at THEN likely()
        WHEN is_small_part THEN possible()
        WHEN unwatched_silence > telling_silence() THEN possible()
        WHEN unwatched_silence > doubtful_silence() THEN likely()
        WHEN is_ambiguous THEN likely()
        ELSE confirmed()
    END) AS certainty
FROM guilty
