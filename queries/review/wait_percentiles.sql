-- The median and the 95th percentile of the waits that began in each slot of the window.
SELECT
    time_bucket(scope.slot, greatest(queued_at, scope.first_moment)) AS slot, count(*) AS jobs,
    quantile_disc(seconds, [0.5, 0.95]) AS percentiles
FROM nearby_measures AS job, review_scope AS scope
WHERE measure = 'wait' AND queued_at IS NOT NULL AND reviewed_as(job, scope) = 'now'
GROUP BY ALL
