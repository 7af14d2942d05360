-- GitHub's older answers that the next period is given: about unfinished jobs, and about those of carried runners.
WITH needed AS (
    SELECT run_id, job_id FROM job_timeline JOIN job_ends USING (job_key), horizon
    WHERE final_at >= carries_until OR runner IN (FROM carried_runners)
)

SELECT job.*
FROM (FROM jobs UNION FROM gate_answers) AS job SEMI JOIN needed ON job.run_id IS NOT DISTINCT FROM needed.run_id AND job.job_id IS NOT DISTINCT FROM needed.job_id
WHERE created_at < (SELECT carries_until FROM horizon)
