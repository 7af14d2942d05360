-- GitHub's answers on what holds a job, each timed like the job's own wait so that a cause can cite it.
SELECT job.job_key, job.scale_set, job.time, job.since, job.until, fact_id, signal, wording, origin, said_by, answer.source, answer.line, answer.text
FROM signals AS answer
JOIN (SELECT job_key, job_id AS about_job FROM job_timeline) USING (about_job)
JOIN job_facts AS job USING (job_key)
WHERE voice = 'github'
