-- Whether a job counts for the review's window ('now'), for the period before it ('before'), or not at all. As in `stats`,
-- a wait that reaches into the window counts whole, so it does not count for the period before as well.
CREATE MACRO reviewed_as(job, scope) AS CASE
    WHEN scope.attempt != job.attempt THEN NULL
    WHEN is_listed(job, scope.scale_set, scope.repository, scope.since, scope.until) THEN 'now'
    WHEN scope.before_since IS NOT NULL AND is_listed(job, scope.scale_set, scope.repository, scope.before_since, scope.since) THEN 'before'
END
