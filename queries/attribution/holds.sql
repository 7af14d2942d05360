-- One row per sighting, with how long it holds: until the cause's own `until`, else until the first fact that its
-- header names in `cleared-by`, and no longer than `lasts`.
WITH scoped AS (
    SELECT
        sighting.* REPLACE (
            coalesce(since, time) AS since,
            coalesce(scope, if(sighting.scale_set IS NULL, 'unknown', 'scale-set')) AS scope
        ),
        rule.* EXCLUDE (cause),
        -- What befalls a busy runner concerns its job alone.
        if(sighting.scope = 'runner' OR strikes_jobs AND took_job AND coalesce(busy_at <= time + INTERVAL 2 SECOND, true), sighting.runner, NULL)
            AS struck_runner
    FROM sightings AS sighting
    JOIN cause_rules AS rule USING (cause)
    LEFT JOIN runners ON runners.runner = sighting.runner AND runners.scale_set = sighting.scale_set
    WHERE confidence IN ('confirmed', 'likely', 'possible')
),

keyed AS (
    SELECT
        *,
        if(scope = 'controller' AND cleared_on != 'pod', concat('*', cluster, if(cleared_on = 'component', component, '')),
            concat(scale_set, '|', CASE cleared_on WHEN 'pod' THEN pod WHEN 'component' THEN component END)) AS clearing_key,
        -- A time in whole seconds may stand for any moment in that second.
        time + to_milliseconds(if(microsecond(time) % 1000000 = 0, 999, 0)) AS surely_after
    FROM scoped
),

clearings AS (
    SELECT cause, time, unnest([
        concat('*', cluster, if(cleared_on = 'component', component, '')),
        concat(scale_set, '|', CASE cleared_on WHEN 'pod' THEN pod WHEN 'component' THEN component END)
    ]) AS clearing_key
    FROM (SELECT cause, cleared_on, unnest(cleared_by) AS signal FROM cause_rules WHERE cause IN (SELECT cause FROM scoped))
    JOIN progress USING (signal)
),

starts AS (
    SELECT scale_set, started_at AS time, false AS is_distant FROM job_starts WHERE started_at IS NOT NULL
    UNION ALL SELECT scale_set, time, true FROM distant_starts
),

bounded AS (
    SELECT
        keyed.*,
        coalesce(keyed.time + lasts, 'infinity') AS expires_at,
        CASE
            WHEN struck_runner IS NOT NULL AND until IS NULL THEN keyed.time
            WHEN until IS NOT NULL THEN coalesce(nullif(until, 'infinity'), if(is_distant, starts.time, NULL))
            WHEN least(clearings.time, if(is_distant OR lasts IS NULL, starts.time, NULL)) <= expires_at
                THEN least(clearings.time, if(is_distant OR lasts IS NULL, starts.time, NULL))
        END AS cleared_at,
        if(keyed.time IS NULL, NULL, coalesce(cleared_at, until, expires_at)) AS holds_until,
        cleared_at IS NOT NULL OR until IS NULL AND coalesce(clearings.time, starts.time) IS NOT NULL AND isfinite(expires_at)
            AND expires_at < (SELECT as_of FROM extent) AS is_over
    FROM keyed
    ASOF LEFT JOIN clearings
        ON keyed.cause = clearings.cause AND keyed.clearing_key = clearings.clearing_key AND surely_after < clearings.time
    ASOF LEFT JOIN starts ON keyed.scale_set = starts.scale_set AND surely_after < starts.time
)

SELECT
    * EXCLUDE (surely_after, expires_at),
    struck_runner IS NULL AND coalesce(
        cleared_at - min(since) OVER stretch < grace
        -- An idle listener shows its recovery only when its next long poll returns.
        OR component = 'listener' AND cleared_on = 'component'
            AND max(time) OVER stretch - min(since) OVER stretch < grace AND cleared_at - max(time) OVER stretch < INTERVAL 1 MINUTE,
        false
    ) AS is_blip
FROM bounded
WINDOW stretch AS (PARTITION BY cause, clearing_key, cleared_at)
