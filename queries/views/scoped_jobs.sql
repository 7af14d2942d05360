-- The rows of `jobs`, each with its scale set. The other jobs on the subject's scale sets took its runners.
SELECT
    jobs.*, job.scale_set,
    coalesce(is_everything OR is_asked OR list_contains(scale_set_list, job.scale_set), false) AS in_subject
FROM jobs LEFT JOIN job_timeline AS job USING (run_id, job_id), subject_scope
