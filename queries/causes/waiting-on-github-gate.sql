/*
title = "The job waits for an approval or a concurrency group"
group = "GitHub"
summary = "GitHub is holding the job for {detail}; ARC has not been asked for a runner."
explanation = """
A job whose status is waiting needs an environment's approval or timer. One that is pending waits for its
concurrency group. Neither is offered to any runner until GitHub lets it through."""
stage = "github-gate"
grace = "0s"

[[fix]]
step = "now"
why = "Open the run on GitHub and approve it, or cancel the run that holds its concurrency group."

[[fix]]
step = "verify"
why = "The job's status turns to queued, then in_progress."
*/
WITH deployments AS (
    SELECT answer.*, count(*) OVER (PARTITION BY job_key) AS environments
    FROM job_answers AS answer SEMI JOIN (FROM job_facts WHERE status = 'waiting' AND NOT has_started) USING (job_key)
    WHERE signal = 'deployment-pending'
)

-- GitHub lists a run's pending deployments without their jobs, so of several none can word the finding.
SELECT *, if(environments = 1, 'confirmed', NULL) AS confidence FROM deployments
UNION ALL BY NAME
SELECT
    * REPLACE (if(status = 'pending', 'its concurrency group', 'an approval or a wait timer') AS detail),
    if(status = 'requested', 'likely', 'confirmed') AS confidence
FROM job_facts
WHERE status IN ('waiting', 'pending', 'requested', 'action_required') AND NOT has_started
