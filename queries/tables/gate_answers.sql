-- All that GitHub said of the jobs that it held back, or may have: those that deploy to an environment.
CREATE VIEW gate_answers AS
FROM stored_jobs
SEMI JOIN (FROM stored_jobs WHERE is_at_gate(status) OR starts_with(capture, 'delivery-deployment-')) USING (run_id, job_id)
