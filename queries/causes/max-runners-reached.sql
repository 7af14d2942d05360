/*
title = "The scale set is at maxRunners"
group = "Capacity"
summary = "{scale_set} was at its limit of {detail} runners, so further jobs had to wait."
explanation = """
The listener never asks for more than maxRunners. GitHub may hold further jobs back without telling it, so an
assigned count equal to the limit is only a hint until a job is seen waiting while every runner is busy."""
stage = "no-capacity"
lasts = "6h"
cleared-by = ["capacity-free"]
fallback = true

[[fix]]
step = "now"
why = "Raise maxRunners in the scale set's Helm values."
command = "kubectl get autoscalingrunnerset -n {namespace} {name}"
warning = "Up to 0.14, with updateStrategy eventual, that change can deadlock the listener."

[[fix]]
step = "verify"
why = "More runners start."
command = "kubectl get ephemeralrunners -n {namespace} -l actions.github.com/scale-set-name={name}"

[[fix]]
step = "prevent"
why = "Size maxRunners from the peak waits."
command = "forensics stats --scale-set {scale_set}"
*/
WITH at_limit AS (
    SELECT * REPLACE (max_runners::VARCHAR AS detail) FROM targets WHERE assigned >= max_runners AND (max_runners > 0 OR assigned > 0)
),

-- The last moment at which each job was surely still without a runner, and since when there had been no room.
waiting AS (
    SELECT job.*, greatest(queued_at, free.time) AS full_since
    FROM (
        SELECT
            *,
            if(has_started, coalesce(runner_created_at, waited_until), waited_until) AS served_at,
            served_at - to_seconds(if(has_started, 10, 0)) AS probed_at
        FROM job_timeline
        WHERE known_from = 'github' AND status IN ('queued', 'in_progress', 'completed') AND served_at - queued_at >= INTERVAL 15 SECOND
    ) AS job
    ASOF LEFT JOIN (FROM progress WHERE signal = 'capacity-free') AS free ON job.scale_set = free.scale_set AND probed_at >= free.time
),

-- The limit at that moment, from the listener's last decision, unless the spec has changed since.
limited AS (
    SELECT waiting.*, coalesce(if(is_described AND decision.time < span.since, NULL, decision.max_runners), version.max_runners) AS max_runners
    FROM waiting
    JOIN scale_set_versions AS version ON version.scale_set = waiting.scale_set AND is_in_force(span, probed_at)
    ASOF LEFT JOIN targets AS decision ON waiting.scale_set = decision.scale_set AND probed_at >= decision.time
),

holders AS (
    SELECT full_since, if(status = 'queued', 'infinity', served_at) AS until, max_runners, start.fact_id
    FROM limited
    JOIN runners USING (scale_set)
    JOIN job_starts AS start ON start.runner = runners.runner
    WHERE coalesce(runners.created_at, start.busy_at) <= probed_at
        AND coalesce(job_finished_at, gone_at, last_pod_gone_at, 'infinity') > probed_at
    QUALIFY count(*) OVER (PARTITION BY job_key) >= max_runners
)

SELECT *, if(assigned > max_runners, 'confirmed', 'possible') AS confidence FROM at_limit
UNION ALL BY NAME
SELECT fact.* REPLACE (full_since AS since, max_runners::VARCHAR AS detail, NULL AS runner), until, 'confirmed' AS confidence
FROM holders JOIN signals AS fact USING (fact_id)
