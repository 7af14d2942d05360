/*
title = "No known scale set serves the job"
group = "GitHub"
summary = "No scale set in this data served the job, which asks for {detail}."
explanation = """
A job needs a scale set whose name or labels match all of runs-on, on the same host, with a githubConfigUrl that
covers the repository. Another cluster or other self-hosted runners may serve that name, so this is never confirmed."""
stage = "unassigned"
fallback = true
grace = "0s"

[[fix]]
step = "now"
why = "If nobody removed the scale set on purpose, install it again. Its queued jobs then start."
command = "helm list -A"
only-with = "scale-set-gone"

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
only-with = "labels-unmatched"

[[fix]]
step = "prevent"
why = "Where a scale set must be uninstalled, as for a new minor version, do it in a quiet hour and install it again at once."
only-with = "scale-set-gone"
*/
WITH limits AS (SELECT INTERVAL 1 DAY AS stale_after),

unserved AS (
    -- The scale set may have been made or changed since the cluster was last seen.
    SELECT job.*, (queued_at > (SELECT observed_until + stale_after FROM extent, limits)) IS TRUE AS is_data_stale, (
        SELECT arg_min(known.scale_set, damerau_levenshtein(known.labels[1], lower(job.labels[-1])))
        FROM scale_set_versions AS known
        WHERE is_described AND is_in_force(known.span, waited_until) AND damerau_levenshtein(known.labels[1], lower(job.labels[-1])) <= 2
    ) AS near_miss
    FROM job_facts AS job
    WHERE NOT has_started AND NOT is_hosted AND len(job.labels) > 0 AND status IN ('queued', 'completed')
        AND job.scale_set IS NULL AND waited_until >= (SELECT min(span.since) FROM scale_set_versions)
),

-- Its own scale set was uninstalled for a part of the wait.
lives AS (
    SELECT
        scale_set, identity, min(created_at) AS created_at,
        arg_max({'at': time, 'source': source, 'line': line}, time) FILTER (change = 'DELETED') AS deletion
    FROM scale_set_specs GROUP BY ALL
),

absences AS (
    SELECT scale_set, deletion, deletion.at AS gone_at, lead(created_at) OVER (PARTITION BY scale_set ORDER BY created_at NULLS FIRST) AS back_at
    FROM lives QUALIFY deletion IS NOT NULL
),

stranded AS (
    SELECT job.* REPLACE (greatest(queued_at, gone_at) AS since, least(until, back_at) AS until), gone_at, back_at, deletion
    FROM job_facts AS job JOIN absences USING (scale_set)
    WHERE NOT is_at_gate(status) AND gone_at < waited_until AND coalesce(back_at > queued_at, true)
)

SELECT
    * REPLACE (concat(detail, ' (the nearest is ' || near_miss || ')') AS detail), 'labels-unmatched' AS signal,
    if(near_miss IS NOT NULL AND NOT is_data_stale, 'likely', 'possible') AS confidence
FROM unserved
UNION ALL BY NAME
SELECT
    * REPLACE (since AS time, concat(
        detail, ' (', scale_set, ' was uninstalled at ', strftime(gone_at, '%X'), ', and back at ' || strftime(back_at, '%X'), ')'
    ) AS detail),
    'scale-set-gone' AS signal, 'likely' AS confidence
FROM stranded
UNION ALL BY NAME
SELECT
    job_key, scale_set, deletion.source, deletion.line, gone_at AS time, 'object' AS origin,
    format('AutoscalingRunnerSet {}: DELETED', scale_set) AS text
FROM stranded
UNION ALL BY NAME
SELECT *, strength AS confidence FROM signals WHERE signal = 'labels-unmatched'
