-- The rows of `logs`, each with its component and scale set.
CREATE VIEW scoped_logs AS
WITH subject_jobs AS (
    SELECT job_id FROM run_jobs
    UNION
    SELECT job_id FROM job_timeline, subject_scope
    WHERE NOT (SELECT names_run FROM asked) AND (is_everything OR list_contains(scale_set_list, scale_set))
)

-- What GitHub said about a job is no part of another run's story.
SELECT * REPLACE (if(job_named_by(logger) IS NULL, in_subject, (job_named_by(logger) IN (FROM subject_jobs)) IS TRUE) AS in_subject)
FROM with_subject_mark(lines)
WHERE is_shown(time)
