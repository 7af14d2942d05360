-- One row per sighting that proves something, with how long it holds: until the cause's own `until`, else until the
-- first fact that its header names in `cleared-by`, and no longer than `lasts`.
WITH limits AS (SELECT INTERVAL 1 MINUTE AS long_poll),

proofs AS (SELECT * FROM numbered_sightings WHERE certainty IS NOT NULL),

-- What a sighting's own period did not see follow it, a later period may have.
followed AS (
    SELECT * REPLACE (coalesce(seen_clearing_at, next_clearing_at) AS next_clearing_at, coalesce(seen_start_at, next_start_at) AS next_start_at)
    FROM with_next_progress(proofs, digested_first_progress)
),

ended AS (
    SELECT
        followed.*, grace, cleared_on,
        coalesce(time + lasts, 'infinity') AS expires_at,
        -- A fault that has no time limit is surely over once its scale set starts a job.
        least(next_clearing_at, if(lasts IS NULL, next_start_at, NULL)) AS recovered_at,
        CASE
            WHEN until IS NOT NULL THEN nullif(until, 'infinity')
            WHEN struck_runner IS NOT NULL THEN time
            WHEN recovered_at <= expires_at THEN recovered_at
        END AS cleared_at
    FROM followed JOIN cause_rules USING (cause)
),

judged AS (
    SELECT
        ended.*,
        if(time IS NULL, NULL, coalesce(cleared_at, until, expires_at)) AS holds_until,
        -- Expiry alone proves nothing: it counts as recovery only if something worked afterwards.
        until IS NULL AND expires_at < as_of AND coalesce(next_clearing_at, next_start_at) IS NOT NULL AS has_outlived_recovery,
        cleared_at - min(ended.since) OVER cleared_together < grace AS is_cleared_within_grace,
        -- An idle listener shows its recovery only when its next long poll returns.
        component = 'listener' AND cleared_on = 'component'
            AND max(time) OVER cleared_together - min(ended.since) OVER cleared_together < grace
            AND cleared_at - max(time) OVER cleared_together < long_poll AS is_cleared_by_next_poll
    FROM ended, extent, limits
    WINDOW cleared_together AS (PARTITION BY cause, clearing_key, cleared_at)
)

SELECT
    sighting_id, cause, scope, cluster, scale_set, struck_runner, job_key, since, time, holds_until, cleared_at,
    (cleared_at IS NOT NULL OR has_outlived_recovery) IS TRUE AS is_over,
    -- A blip is routine trouble, such as a pod's first seconds without its volume. It is never a cause.
    struck_runner IS NULL AND (is_cleared_within_grace OR is_cleared_by_next_poll) IS TRUE AS is_blip
FROM judged
