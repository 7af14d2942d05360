/*
title = "No known scale set serves the job"
group = "GitHub"
summary = "No scale set in this data serves the job, which asks for {detail}."
explanation = """
A job needs a scale set whose name or labels match all of runs-on, on the same host, with a githubConfigUrl that
covers the repository. Another cluster or other self-hosted runners may serve that name, so this is never confirmed."""
stage = "unassigned"
fallback = true
grace = "0s"

[[fix]]
step = "now"
why = "Make runs-on exactly a scale set's name, without self-hosted, and check that its URL and group cover the repository."
command = "kubectl get autoscalingrunnersets -A -o custom-columns=NAME:.metadata.name,URL:.spec.githubConfigUrl,GROUP:.spec.runnerGroup"

[[fix]]
step = "now"
why = "On GitHub, under Settings > Actions > Runners, check whether a scale set of that name is online elsewhere."

[[fix]]
step = "prevent"
why = "Use the scale set name as the only runs-on label. Extra labels need scaleSetLabels in the values, from 0.14."
*/
WITH unserved AS (
    SELECT job.*, (
        SELECT arg_min(known.scale_set, damerau_levenshtein(known.labels[1], lower(job.labels[-1])))
        FROM scale_set_versions AS known
        WHERE is_described AND is_in_force(known.span, waited_until) AND damerau_levenshtein(known.labels[1], lower(job.labels[-1])) <= 2
    ) AS near_miss
    FROM job_facts AS job
    LEFT JOIN scale_set_versions AS served ON served.scale_set = job.scale_set AND is_in_force(served.span, waited_until)
    WHERE NOT has_started AND NOT is_hosted AND len(job.labels) > 0 AND status IN ('queued', 'completed')
        AND (job.scale_set IS NULL AND waited_until >= (SELECT min(span.since) FROM scale_set_versions) OR deleted_at < queued_at)
)

SELECT
    * REPLACE (concat(detail, ' (the nearest is ' || near_miss || ')') AS detail),
    if(near_miss IS NOT NULL OR scale_set IS NOT NULL, 'likely', 'possible') AS confidence
FROM unserved
UNION ALL BY NAME
SELECT *, strength AS confidence FROM signals WHERE signal = 'labels-unmatched'
