-- One row per pair of incidents where the first overrides the second, or leads to it.
WITH pairs AS (
    SELECT first, second, rule.overrides, rule.leads_to
    FROM touching_pairs
    JOIN episodes AS first ON first.incident_id = first_id
    JOIN episodes AS second ON second.incident_id = second_id
    JOIN cause_rules AS rule ON rule.cause = first.cause
    -- What only GitHub says of one job's runner explains nothing else.
    WHERE (first.job_key IS NULL OR first.struck_runner IS NULL OR first.struck_runner = second.struck_runner)
        -- No fault of the runners explains why a job is not offered, and nothing at all replaces GitHub's word on that.
        AND NOT (
            second.stage = 'unassigned' AND second.job_key IS NOT NULL
            AND (second.certainty = confirmed() OR first.stage NOT IN ('no-listener', 'unassigned', 'github-gate'))
        )
),

-- What struck one runner is tied only to incidents that name that runner, or none at all.
of_one_runner AS (
    SELECT pairs.* FROM pairs
    LEFT JOIN incident_runners AS in_second ON in_second.incident_id = second.incident_id AND in_second.runner = first.struck_runner
    LEFT JOIN incident_runners AS in_first ON in_first.incident_id = first.incident_id AND in_first.runner = second.struck_runner
    WHERE (first.struck_runner IS NULL OR NOT second.names_runners OR in_second.runner IS NOT NULL)
        AND (second.struck_runner IS NULL OR NOT first.names_runners OR in_first.runner IS NOT NULL)
),

weighed AS (
    SELECT
        first.incident_id AS first_id, second.incident_id AS second_id,
        -- A hint neither replaces nor explains a firm finding.
        first.certainty >= least(second.certainty, likely()) AS is_sure_enough,
        list_contains(leads_to, second.cause) AS is_named_root,
        list_contains(overrides, second.cause) AS is_named_replacement,
        second.is_fallback AND NOT first.is_fallback AND first.certainty >= likely() AND first.struck_runner IS NULL AS beats_fallback,
        coalesce(
            first.started_at <= second.last_seen + longest_reporting_delay() AND second.started_at - longest_aftermath() <= first.holds_until,
            true
        ) AS comes_first,
        if(second.last_seen IS NULL, NULL, least(first.holds_until, second.last_seen + longest_reporting_delay()))
            - greatest(first.started_at - longest_reporting_delay(), second.started_at) AS overlap,
        -- To override, an incident must account for at least half of the time in which the other was seen.
        coalesce(overlap >= (second.last_seen - second.started_at) / 2, true) AS covers_half
    FROM of_one_runner
)

SELECT
    first_id, second_id,
    (is_named_replacement AND is_sure_enough OR beats_fallback) AND covers_half AS does_override,
    is_named_root AND is_sure_enough AS does_lead
FROM weighed
WHERE comes_first AND (does_override OR does_lead)
