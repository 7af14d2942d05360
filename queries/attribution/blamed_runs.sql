-- The runs and jobs of one period that each incident is to blame for.
SELECT incident_id, run_id, job_id FROM blame JOIN period_jobs USING (job_key)
