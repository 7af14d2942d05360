-- Whether `runs` and `stats` count a job: it is of the chosen scale set and repository, and waited in the window.
CREATE MACRO is_listed(job, chosen_scale_set, chosen_repository, since, until) AS
    (chosen_scale_set::VARCHAR IS NULL OR chosen_scale_set IN (job.scale_set, split_part(job.scale_set, '/', 2)))
    AND (chosen_repository::VARCHAR IS NULL OR lower(job.repository) = lower(chosen_repository))
    AND (since::TIMESTAMP IS NULL OR coalesce(coalesce(job.waited_until, job.started_at, job.queued_at) >= since, true))
    AND (until::TIMESTAMP IS NULL OR coalesce(coalesce(job.queued_at, job.started_at) <= until, true))
