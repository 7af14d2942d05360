-- One row per pair of incidents of different causes that meet in scope and in time. The first is never a blip.
WITH placed AS (
    -- Two incidents can meet only within a period that both reach, which spares a month's from being compared in full.
    SELECT episodes.* REPLACE (coalesce(episodes.cluster, known.cluster) AS cluster), number
    FROM episodes LEFT JOIN known_scale_sets AS known USING (scale_set) JOIN periods
        ON coalesce(started_at - longest_aftermath(), '-infinity') < until
        AND coalesce(greatest(holds_until, last_seen) + longest_aftermath(), 'infinity') >= since
),

-- Only causes that a header links are worth comparing.
linked_causes AS (
    SELECT first.cause AS first_cause, second.cause AS second_cause
    FROM cause_rules AS first JOIN cause_rules AS second ON first.cause != second.cause
    WHERE list_contains(list_concat(first.overrides, first.leads_to), second.cause) OR second.is_fallback AND NOT first.is_fallback
),

firsts AS (SELECT placed.*, second_cause FROM placed JOIN linked_causes ON cause = first_cause WHERE NOT is_blip),

in_one_scale_set AS (
    SELECT first.incident_id AS first_id, second.incident_id AS second_id
    FROM firsts AS first JOIN placed AS second
        ON second.number = first.number AND second.cause = second_cause AND second.scale_set IS NOT DISTINCT FROM first.scale_set
    WHERE coalesce(first.struck_runner = second.struck_runner, true) AND coalesce(first.cluster = second.cluster, true)
),

-- The controller serves every scale set of its cluster.
under_controller AS (
    SELECT first.incident_id, second.incident_id
    FROM firsts AS first JOIN placed AS second ON second.number = first.number AND second.cause = second_cause
    WHERE first.scope = 'controller' AND coalesce(first.cluster = second.cluster, true)
        AND (second.scale_set IS NOT NULL OR second.job_key IS NULL)
),

-- Where there is one scale set at most, a line that names none is about that one.
in_only_scale_set AS (
    SELECT first.incident_id, second.incident_id
    FROM (FROM firsts WHERE (SELECT count(*) <= 1 FROM known_scale_sets)) AS first
    JOIN placed AS second ON second.number = first.number AND second.cause = second_cause
    WHERE 'unknown' IN (first.scope, second.scope) AND second.job_key IS NULL
)

SELECT first_id, second_id FROM (FROM in_one_scale_set UNION FROM under_controller UNION FROM in_only_scale_set)
