-- The facts that a later period needs for their own sake, each group with its reason.
WITH earlier AS NOT MATERIALIZED (SELECT signals.* FROM signals, horizon WHERE seen_at < carries_until),

-- A sighting that is not final is found again, and so is what cleared it.
unsettled_evidence AS (
    SELECT unnest(list_append(next_fact_ids, fact_id)) AS fact_id FROM placed_sightings WHERE is_unsettled(final_at)
),

-- The listener's lines from which an unfinished job takes the start of its wait.
job_milestones AS (
    SELECT unnest(list_append(heard_fact_ids, assigned_fact_id)) AS fact_id
    FROM job_timeline JOIN job_ends USING (job_key) WHERE is_unsettled(final_at)
),

-- A job that was not offered yet may turn out to have been passed over by every poll since it was queued.
polls_without_offer AS (
    SELECT fact_id FROM targets
    JOIN (
        SELECT scale_set, min(queued_at) AS queued_at FROM job_timeline JOIN job_ends USING (job_key)
        WHERE assigned_at IS NULL AND is_unsettled(wait_final_at) GROUP BY ALL
    ) USING (scale_set)
    WHERE time > queued_at
),

-- Whether a runner was made for a job out of a full queue shows in the demand just before it.
demand_before_runners AS (
    SELECT target.fact_id
    FROM (FROM runners JOIN runner_ends USING (runner) WHERE is_unsettled(final_at)) AS runner
    ASOF JOIN (FROM targets WHERE assigned > 0) AS target
        ON runner.scale_set = target.scale_set AND created_at - INTERVAL 2 SECOND >= target.time
),

-- A listener that is still away: how that began, and its latest comings and goings.
open_absences AS (SELECT listener_absences.* FROM listener_absences, horizon WHERE listener_absences.until >= carries_until),

absence_marks AS (
    SELECT fact_id FROM open_absences
    UNION ALL
    SELECT max(earlier.fact_id) FROM earlier JOIN open_absences USING (scale_set)
    WHERE signal IN ('listener-deleted', 'listener-created') AND time >= open_absences.since - INTERVAL 1 SECOND
    GROUP BY scale_set, signal, origin
),

-- The state in which each scale set and controller was left, however long it stays silent.
last_states AS (
    SELECT unnest([
        max(fact_id) FILTER (origin = 'log'),
        max(fact_id) FILTER (signal = 'job-started'),
        max(fact_id) FILTER (signal = 'update-strategy'),
        max(fact_id) FILTER (signal = 'deletion-waiting'),
        max(fact_id) FILTER (signal = 'scale-set-gone'),
        max(fact_id) FILTER (origin = 'log' AND component = 'controller'),
        max(fact_id) FILTER (fact_id IN (SELECT fact_id FROM listener_steps WHERE NOT is_exit)),
        max(fact_id) FILTER (signal = 'target'),
        max(fact_id) FILTER (fact_id IN (SELECT fact_id FROM targets WHERE demand_rose)),
        max(fact_id) FILTER (signal = 'target' AND amount > 0),
        max(fact_id) FILTER (fact_id IN (SELECT fact_id FROM progress WHERE signal = 'capacity-free'))
    ]) AS fact_id
    FROM earlier
    GROUP BY cluster, scale_set
),

-- A controller that stands by says so once, and then nothing until it leads.
leaderships AS (
    SELECT max(fact_id) AS fact_id FROM earlier
    WHERE signal IN ('leader-waiting', 'leader-elected', 'controller-started')
        AND pod IN (SELECT name FROM revisions, horizon WHERE component = 'controller' AND is_latest AND (change != 'DELETED' OR time >= carries_until))
    GROUP BY cluster, pod
),

-- The next period reads the last minutes anyway, and they need the same context as the rest.
recent AS (SELECT fact_id FROM facts, horizon WHERE seen_at >= carries_until)

FROM unsettled_evidence
UNION FROM job_milestones
UNION FROM polls_without_offer
UNION FROM demand_before_runners
UNION FROM absence_marks
UNION FROM last_states
UNION FROM leaderships
UNION FROM recent
