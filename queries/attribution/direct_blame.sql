-- One row per job and incident that held up its wait or struck its own runner.
WITH overlapped AS (
    SELECT
        exposure.*, has_started, conclusion, queued_at, waited_until, completed_at, answered_at, waited_unseen, runner_skew,
        cluster_skew IS NOT NULL AND NOT is_shifted AS is_on_other_clock,
        stage IN ('github-gate', 'unassigned') AS is_githubs,
        if(is_githubs, NULL, passed_over_until) AS unoffered_until,
        greatest(if(is_gate_stated AND stage != 'github-gate', gate_opened_at, NULL), if(is_githubs, NULL, refused_until)) AS released_at,
        -- No fault of the cluster holds up a job that GitHub keeps to itself, before the fault and after it.
        greatest(
            queued_at, released_at,
            if(passed_over_since <= greatest(exposure.started_at, queued_at) OR last_seen > unoffered_until, unoffered_until, NULL)
        ) AS exposed_since,
        greatest(exposure.started_at, exposed_since) AS since,
        nullif(least(holds_until, waited_until, if(ends_with_own_pod, first_pod_at, NULL)), 'infinity') AS until,
        released_at >= waited_until OR is_still_passed_over AND NOT is_githubs AND stage != 'no-listener' AS is_still_withheld
    FROM exposures AS exposure JOIN period_jobs USING (job_key) JOIN withheld_jobs USING (job_key)
),

observed AS (
    SELECT
        *,
        until - since >= shortest_hold_up() AS held_it_up,
        -- A job that was cancelled at once was held by nothing.
        NOT has_started AND started_at <= waited_until AND until = waited_until
            AND coalesce(completed_at >= queued_at + shortest_hold_up(), true) AS still_holds,
        -- Without GitHub's word, a job that appears just as a fault ends was probably waiting for that.
        waited_unseen AND queued_at BETWEEN holds_until - recovery_lead() AND holds_until + longest_reporting_delay() AS came_with_recovery,
        -- A job that succeeded, or had ended already, was not struck. A fault that names no runner may have struck any.
        (
            conclusion IS DISTINCT FROM 'success' AND coalesce(started_at <= completed_at + clock_slack() + to_seconds(greatest(runner_skew, 0)), true)
            AND (has_struck OR is_vague AND strikes_jobs AND has_started AND coalesce(last_seen >= waited_until, true))
        ) IS TRUE AS was_struck,
        epoch(until - since) < epoch(waited_until - exposed_since) * least_share_of_wait() AS is_small_part,
        -- GitHub passed the job over after the fault, so it may have been at a gate all along.
        unoffered_until > exposed_since AND unoffered_until > last_seen AS was_unoffered_later,
        -- Silence is no proof that a fault lasted, unless the controller was being watched.
        if(watched_until >= queued_at, NULL, queued_at - last_seen) AS unwatched_silence
    FROM overlapped
),

guilty AS (
    SELECT
        *,
        -- The wait is long because of earlier faults, and they are over.
        bool_or(NOT is_small_part AND certainty >= likely() AND NOT is_vague) OVER job
            AND NOT bool_or(NOT is_small_part AND certainty >= likely() AND still_holds) OVER job AS follows_other_faults
    FROM observed
    WHERE CASE
        WHEN was_struck THEN true
        WHEN has_struck THEN false  -- it befell the job's runner, and the job came to no harm
        WHEN is_still_withheld THEN false
        WHEN started_at IS NULL THEN NOT has_started OR waited_until - exposed_since >= shortest_odd_wait()
        ELSE held_it_up OR still_holds OR came_with_recovery
    END
    WINDOW job AS (PARTITION BY job_key)
)

SELECT
    job_key, incident_id, stage, was_struck, (still_holds AND NOT was_struck) IS TRUE AS still_holds,
    if(was_struck OR is_vague, NULL, since) AS since, until,
    if(was_struck, 0, coalesce(epoch(until - guilty.since), 0)) AS held_seconds,
    -- The first of these that applies caps the incident's own certainty.
    least(certainty, CASE
        WHEN is_vague THEN possible()
        WHEN was_struck THEN confirmed()
        WHEN is_on_other_clock THEN possible()
        -- A listener that has come back is not offered its jobs at once.
        WHEN was_unoffered_later AND NOT (stage = 'no-listener' AND unoffered_until < until + longest_aftermath()) THEN possible()
        WHEN was_unoffered_later OR came_with_recovery THEN likely()
        -- It may be today's obstacle all the same, if GitHub has said since that the job is queued.
        WHEN is_small_part AND still_holds AND (answered_at >= started_at OR follows_other_faults) THEN likely()
        WHEN is_small_part THEN possible()
        WHEN unwatched_silence > telling_silence() THEN possible()
        WHEN unwatched_silence > doubtful_silence() THEN likely()
        WHEN is_ambiguous THEN likely()
        ELSE confirmed()
    END) AS certainty
FROM guilty
