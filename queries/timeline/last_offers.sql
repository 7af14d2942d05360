-- For each job that did not start, whether its listener's count had room for it when its wait was last seen.
WITH unstarted AS (
    -- The listener's count falls as a job is cancelled, and only GitHub's clock dates that.
    SELECT job_key, scale_set, queued_at, least(waited_until, completed_at - unmeasured_skew(), observed_until) AS last_waiting_at
    FROM job_timeline, extent
    WHERE NOT has_started
),

last_decisions AS (
    SELECT
        job_key, unstarted.scale_set, queued_at, since, least(until, (SELECT observed_until FROM extent)) AS until, has_no_waiting_job,
        demand - busy AS offered_jobs, coalesce(decision < max_runners, true) AS has_room
    FROM unstarted ASOF JOIN demand_spans AS span ON span.scale_set = unstarted.scale_set AND last_waiting_at >= span.since
    WHERE last_waiting_at <= span.until
),

-- Jobs that came well after this one, and waited throughout that decision, have the first claim on its count.
overtaken AS (
    SELECT own.job_key, true AS is_overtaken
    FROM last_decisions AS own
    JOIN job_timeline AS later
        ON later.scale_set = own.scale_set AND later.queued_at > own.queued_at + longest_poll()
        AND later.queued_at <= own.since AND later.waited_until >= own.until
    WHERE has_room AND offered_jobs > 0 AND later.gated_until IS NULL AND later.known_from = 'github' AND NOT later.is_carried_over
        AND later.job_key NOT IN (SELECT job_key FROM job_candidates WHERE is_ambiguous)
    GROUP BY own.job_key, offered_jobs
    HAVING count(*) >= offered_jobs
)

SELECT job_key, has_no_waiting_job OR is_overtaken IS TRUE AS is_unoffered, offered_jobs > 0 AND NOT is_unoffered AS may_be_offered
FROM last_decisions LEFT JOIN overtaken USING (job_key)
