/*
title = "The scale set is at maxRunners"
group = "Capacity"
summary = "{scale_set} was at its limit (maxRunners {detail}), so further jobs had to wait."
explanation = """
The listener never asks for more than maxRunners. GitHub may hold further jobs back without telling it, so an
assigned count equal to the limit is only a hint until a job is seen waiting while every runner is busy. Slots that are
held by runners which fail or cannot start are that fault's doing, and more slots would not help."""
stage = "no-capacity"
lasts = "6h"
cleared-by = ["capacity-free", "slots-wasted"]
fallback = true

[[fix]]
step = "now"
why = "Raise maxRunners in the scale set's Helm values."
command = "kubectl get autoscalingrunnerset -n {namespace} {name}"
warning = "With updateStrategy eventual, that change can deadlock the listener."
warning-before-version = "0.15.0"

[[fix]]
step = "verify"
why = "More runners start."
command = "kubectl get ephemeralrunners -n {namespace} -l actions.github.com/scale-set-name={name}"

[[fix]]
step = "prevent"
why = "Size maxRunners from the recorded jobs, which a review replays under other limits."
command = "forensics review --scale-set {scale_set}"
*/
WITH limits AS (SELECT INTERVAL 2 MINUTE AS longest_start, INTERVAL 5 MINUTE AS between_retries),

-- No slot was seen to work, and runners were stuck or dying around then.
wasted AS (
    SELECT fact_id FROM demand_spans AS span, limits
    WHERE max_runners > 0 AND demand >= max_runners AND (has_no_working_slots OR busy = 0 AND EXISTS (
        FROM runner_phases AS failure
        WHERE phase = 'failing' AND failure.scale_set = span.scale_set
            AND span.since BETWEEN failure.since - between_retries AND failure.until + between_retries
    ))
),

at_limit AS (
    SELECT * REPLACE (max_runners::VARCHAR AS detail)
    FROM targets ANTI JOIN wasted USING (fact_id)
    WHERE assigned >= max_runners AND (max_runners > 0 OR assigned > 0)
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
    CROSS JOIN limits
    WHERE coalesce(runners.created_at, start.busy_at) <= probed_at
        -- A runner that took long to start was not doing work until it had.
        AND coalesce(start.started_at <= greatest(probed_at, runners.created_at + longest_start), true)
        AND coalesce(job_finished_at, gone_at, last_pod_gone_at, 'infinity') > probed_at
    QUALIFY count(*) OVER (PARTITION BY job_key) >= max_runners
)

SELECT *, if(assigned > max_runners, 'confirmed', 'possible') AS confidence FROM at_limit
UNION ALL BY NAME
SELECT fact.* REPLACE (full_since AS since, max_runners::VARCHAR AS detail, NULL AS runner), until, 'confirmed' AS confidence
FROM holders JOIN signals AS fact USING (fact_id)
