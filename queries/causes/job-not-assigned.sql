/*
title = "GitHub never offered the job to the listener"
group = "GitHub"
summary = "The listener of {scale_set} polled normally throughout, and GitHub did not offer it the job."
explanation = """
The runner group may not allow this repository or workflow, or a scale set of the same name in another cluster got
the job. On Enterprise Server, the 0.14.0 listener cannot acquire jobs at all. The cluster cannot see which, so this
is confirmed only when GitHub says that the runner group refuses the job."""
stage = "unassigned"
fallback = true

[[fix]]
step = "now"
why = """
On GitHub, check that the scale set's runner group allows this repository and workflow, and public repositories if
it is one."""

[[fix]]
step = "now"
why = "Check that no other cluster runs a scale set of this name, then cancel the run and start it again."

[[fix]]
step = "now"
why = "If maxRunners was 0 when the job was queued, send the scale set a new job, which brings the old ones with it, or delete its listener pod."
from-version = "0.14.1"

[[fix]]
step = "verify"
why = "The listener's assigned job count rises when such a job is queued."
command = "kubectl logs -n {controller_namespace} -l {listener_labels} --tail=20"
*/
WITH overlooked AS (
    SELECT job.*, coalesce(assigned_at, waited_until) AS offered_at
    FROM job_facts AS job
    WHERE status IN ('queued', 'in_progress', 'completed') AND offered_at - queued_at >= INTERVAL 2 MINUTE
),

empty_polls AS (
    SELECT job_key, poll.*
    FROM overlooked JOIN listener_steps AS poll USING (scale_set)
    WHERE signal = 'target' AND previous_signal = 'listener-polled' AND poll.time > queued_at AND poll.time < offered_at
    WINDOW job AS (PARTITION BY job_key)
    QUALIFY count(*) OVER job >= 2 AND max(poll.time) OVER job >= offered_at - INTERVAL 2 MINUTE
),

-- A job that was offered in the end, or has ended, may only have been waiting at one of GitHub's gates.
passed_over AS (
    SELECT
        overlooked.* REPLACE (if(is_unoffered, until, coalesce(assigned_at, until)) AS until),
        if(status = 'queued' AND (assigned_at IS NULL OR is_unoffered), 'likely', 'possible') AS confidence
    FROM overlooked SEMI JOIN empty_polls USING (job_key) LEFT JOIN last_offers USING (job_key)
)

SELECT *, 'confirmed' AS confidence FROM group_refusals
UNION ALL BY NAME
SELECT answer.* REPLACE (passed_over.until AS until), confidence
FROM group_answers AS answer JOIN passed_over USING (job_key)
WHERE signal = 'group-admits' AND served_by = passed_over.scale_set
UNION ALL BY NAME
FROM passed_over
UNION ALL BY NAME
FROM empty_polls
UNION ALL BY NAME
-- Every job's log begins with a wait for a runner.
SELECT *, strength AS confidence
FROM signals AS fact
WHERE signal = 'job-unclaimed' AND NOT EXISTS (
    FROM stored_logs AS later
    WHERE later.capture = fact.capture AND later.line > fact.line AND regexp_matches(later.text, job_picked_up_pattern())
)
