-- One row per incident, before any overrides another.
WITH grouped AS (
    SELECT
        incident_id, cause, scale_set, struck_runner, job_key, is_blip,
        min(scope) AS scope, max(cluster) AS cluster, max(certainty) AS stated_certainty,
        min(since) AS started_at, max(time) AS last_seen, max(holds_until) AS holds_until,
        -- The hold that lasts longest says how the incident ended.
        max({'holds_until': holds_until, 'is_open': NOT is_over, 'cleared_at': cleared_at}) FILTER (holds_until IS NOT NULL) AS ending,
        bool_or(origin = 'object') AS was_watched,
        bool_or(until IS NOT NULL) AS has_stated_end,
        bool_or(component = 'listener' AND origin != 'log') AS concerns_listener_pod,
        bool_or(component = 'listener') AS concerns_listener,
        bool_or(component = 'controller') AS concerns_controller,
        bool_or(runner_names IS NOT NULL) AS names_runners
    FROM incident_holds JOIN numbered_sightings USING (sighting_id)
    GROUP BY ALL
),

judged AS (
    SELECT
        grouped.*, is_fallback, strikes_jobs,
        -- Nothing but a runner that works would show its end.
        lasts IS NOT NULL AND cleared_on = 'scale-set' AND NOT has_stated_end AS ends_unseen,
        coalesce(NOT ending.is_open, false) AS is_over,
        CASE
            WHEN concerns_listener_pod THEN 'no-listener'
            WHEN rule.stage IS NOT NULL THEN rule.stage
            WHEN concerns_listener THEN 'no-listener'
            WHEN concerns_controller THEN 'registering'
            ELSE 'connecting'
        END AS stage,
        -- It began just before the data ends, and may yet turn out to be a blip.
        was_watched AND NOT is_over AND as_of - started_at < grace AND as_of - extent.since > grace AS is_too_young,
        -- A cause that asks for more than the usual grace is routine for its first seconds.
        if(grace > shortest_hold_up(), possible(), likely()) AS certainty_while_young,
        EXISTS (
            FROM doubted_by_loss AS loss
            WHERE loss.cause = grouped.cause AND coalesce(loss.since <= holds_until AND loss.until >= started_at, true)
        ) AS is_doubted,
        -- Its end would show in the cluster's lines and objects or, if it is one job's, in GitHub's answers.
        EXISTS (
            FROM lost_spans AS loss
            WHERE loss.until > last_seen AND (part IN ('logs', 'objects') OR part = 'jobs' AND job_key IS NOT NULL)
        ) AS may_have_lost_its_end,
        holds_until >= as_of AS holds_to_the_end
    FROM grouped JOIN cause_rules AS rule USING (cause), extent
)

SELECT
    incident_id, cause, scope, cluster, scale_set, struck_runner, job_key, names_runners, is_blip, is_fallback, strikes_jobs, stage, ends_unseen,
    CASE
        WHEN is_doubted THEN least(stated_certainty, possible())
        WHEN is_too_young THEN least(stated_certainty, certainty_while_young)
        ELSE stated_certainty
    END AS certainty,
    CASE WHEN is_over THEN 'recovered' WHEN holds_to_the_end AND NOT may_have_lost_its_end THEN 'ongoing' ELSE 'unknown' END AS state,
    started_at, last_seen, holds_until, ending.cleared_at,
    if(is_over, coalesce(ending.cleared_at, last_seen), NULL) AS ended_at
FROM judged
