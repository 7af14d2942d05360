-- The rows of `jobs`, each with its scale set. The other jobs on the subject's scale sets took its runners.
SELECT
    jobs.*, job.scale_set,
    coalesce(is_everything OR job_key IN (SELECT job_key FROM run_jobs) OR list_contains(scale_set_list, job.scale_set), false) AS in_subject
FROM jobs LEFT JOIN job_timeline AS job USING (run_id, job_id), subject_scope
WHERE is_shown(created_at)
