-- The time that jobs waited, in all and in each stage, by the slot of the window in which they were queued.
-- Jobs that do not count have no period. To drop them here would have every row judged twice.
WITH counted AS (
    SELECT
        reviewed_as(job, scope) AS period, job.scale_set, at_least, name AS stage, seconds,
        if(period = 'now' AND queued_at IS NOT NULL, time_bucket(scope.slot, greatest(queued_at, scope.first_moment)), NULL) AS slot
    FROM nearby_measures AS job, review_scope AS scope
    WHERE measure != 'cause'
)

SELECT period, slot, scale_set, stage, count(*) AS jobs, count(*) FILTER (at_least) AS lower_bounds, sum(seconds) AS seconds
FROM counted
GROUP BY ALL
