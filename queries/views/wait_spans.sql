-- One row per span of a job's wait.
CREATE VIEW wait_spans AS
SELECT run_id, job_id, runner, scale_set, span.stage, span.since, span.until, epoch(span.until - span.since) AS seconds, span.cause
FROM (SELECT *, unnest(wait) AS span FROM digested_judged_jobs)
