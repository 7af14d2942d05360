-- What each scale set was waiting for during the time that this period settles. Several states can hold at once, and
-- answers/chain_states.sql says what each means.
WITH limits AS (SELECT INTERVAL 15 SECOND AS shortest_stall, INTERVAL 30 SECOND AS listener_start),

of_runners AS (
    SELECT scale_set, 'runner-' || if(phase = 'failing', 'failing', 'not-' || phase) AS state, is_seen, since, until
    FROM runner_phases, limits
    WHERE phase = 'failing' OR phase NOT IN ('idle', 'busy') AND until >= since + shortest_stall
),

of_demand AS (
    SELECT
        scale_set, since, until,
        CASE
            WHEN has_no_waiting_job THEN 'not-offered'
            WHEN idle > 0 AND demand > busy THEN 'runner-idle'
            WHEN decision >= max_runners AND busy >= max_runners OR demand > max_runners AND NOT has_no_working_slots THEN 'at-limit'
            -- Between two jobs, a slot is empty for a moment.
            WHEN demand >= max_runners AND is_answered AND until < since + empty_poll() THEN 'turning-over'
            WHEN demand > busy THEN 'runner-asked-for'
            ELSE 'listening'
        END AS state,
        state NOT IN ('runner-asked-for', 'listening') OR state = 'runner-asked-for' AND (
            EXISTS (FROM signals WHERE component = 'controller' AND origin = 'log') OR EXISTS (FROM revisions WHERE kind = 'EphemeralRunnerSet')
        ) AS is_seen
    FROM demand_spans
),

listener_pods AS (
    SELECT scale_set, pod_uid, signal, time FROM signals WHERE component = 'listener' AND origin = 'object' AND pod_uid IS NOT NULL
),

listener_starts AS (
    SELECT
        scale_set, min(time) FILTER (signal = 'pod-created') AS created_at,
        coalesce(min(time) FILTER (signal IN ('container-started', 'container-failed', 'pod-gone')), 'infinity') AS started_by,
        least(min(time) FILTER (signal = 'pod-scheduled'), started_by) AS scheduled_by
    FROM listener_pods GROUP BY scale_set, pod_uid
),

-- Only its log shows that a listener got a session. Without that, an absence is seen until the next one's start.
absences AS (
    SELECT
        absence.scale_set, absence.since, absence.until,
        if(absence.scale_set IN (SELECT scale_set FROM listener_steps WHERE component = 'listener' AND origin = 'log'), NULL, start.time) AS seen_until
    FROM listener_absences AS absence
    ASOF LEFT JOIN (FROM listener_pods WHERE signal = 'container-started') AS start ON start.scale_set = absence.scale_set AND absence.since < start.time
),

of_listeners AS (
    SELECT scale_set, 'listener-not-scheduled' AS state, true AS is_seen, created_at AS since, scheduled_by AS until
    FROM listener_starts, limits WHERE scheduled_by > created_at + listener_start
    UNION ALL
    SELECT scale_set, 'listener-not-started', true, scheduled_by, started_by FROM listener_starts, limits WHERE started_by > scheduled_by + listener_start
    UNION ALL
    SELECT scale_set, 'listener-not-made', true, since, until FROM listenerless_spans
    UNION ALL
    SELECT scale_set, 'listener-down', true, since, least(until, seen_until) FROM absences
    UNION ALL
    SELECT scale_set, 'listener-silent', true, since, until
    FROM watched JOIN (SELECT DISTINCT scale_set, source FROM listener_steps WHERE component = 'listener' AND origin = 'log') USING (source)
    UNION ALL
    SELECT scale_set, 'scale-set-absent', true, span.since, coalesce(span.until, 'infinity') FROM scale_set_versions WHERE deleted_at IS NOT NULL
),

clipped AS (
    SELECT
        scale_set, state, is_seen, (scale_set, state, is_seen) AS strand,
        greatest(span.since, settles_since) AS since, least(span.until, settles_until, observed_until) AS until
    FROM (FROM of_runners UNION ALL BY NAME FROM of_demand UNION ALL BY NAME FROM of_listeners) AS span
    CROSS JOIN (SELECT settles_since, settles_until, observed_until FROM horizon POSITIONAL JOIN extent)
    WHERE scale_set IS NOT NULL AND span.since IS NOT NULL
),

lasting AS (FROM clipped WHERE since < until)

SELECT scale_set, state, is_seen, min(since) AS since, max(until) AS until
FROM with_stretch(lasting, INTERVAL 0 SECOND)
GROUP BY scale_set, state, is_seen, stretch
ORDER BY scale_set
