/*
title = "The quota has no room for maxRunners"
cause = "pod-rejected"
summary = "The ResourceQuota {quota} limits {resource} to {allowed}, and each runner of {scale_set} takes {per_runner}, so it has room for {room}."
explanation = """
The runners that maxRunners allows would take more than a ResourceQuota of their namespace has: of pods, of a request or a
limit, of volume claims or storage, or of secrets. A pod is counted as Kubernetes counts it, with its sidecars, its largest init
container and the defaults of a LimitRange. In kubernetes mode each job takes a second pod, whose resources are not known.
Other workloads are not counted. The risk is confirmed where one scale set is too large by itself. It is likely where several
are together, where maxRunners is not set, and where a file names no namespace. Figures that come from a refusal's message
make it likely, or possible once the refusals have ended."""
references = [
    "https://github.com/actions/actions-runner-controller/issues/3629",
    "https://github.com/actions/actions-runner-controller/issues/3630",
]

[[sentence]]
only-with = "alone"
text = "Its maxRunners is {max_runners}."

[[sentence]]
only-with = "unbounded"
text = "It has no maxRunners."

[[sentence]]
only-with = "together"
text = "The {sharers} scale sets under this quota would take {wanted} at their maxRunners."

[[sentence]]
before-version = "0.13.1"
text = "A runner that the quota refuses fails, and holds its slot until it is deleted."

[[fix]]
step = "now"
only-with = "may-deadlock"
why = "First set the controller's flags.updateStrategy to immediate, or a new maxRunners will deadlock the listener."

[[fix]]
step = "now"
only-with = "can-shrink"
why = """
Raise the quota, or lower maxRunners in the scale set's Helm values, so that jobs wait in GitHub's queue instead. Go lower
still if other pods share the quota."""
values = "maxRunners: {share}"

[[fix]]
step = "now"
not-with = "can-shrink"
why = "Raise the quota, or make the runners smaller. Its share of the quota does not hold one runner, or not its minRunners."

[[fix]]
step = "verify"
why = "Under full load, Used stays below Hard."
command = "kubectl describe resourcequota -n {namespace}"
*/
WITH demands AS (
    SELECT
        quota.*, min_runners, max_runners, origin, update_strategy, arc_version,
        -- helm template calls every release this, unless it is given a name.
        coalesce(nullif(scale_set, 'release-name'), settings_id::VARCHAR) AS sharer,
        try_cast(floor(allowed / per_runner) AS INTEGER) AS room
    FROM configured_quotas AS quota JOIN configured_scale_sets USING (settings_id)
    WHERE per_runner > 0 AND room IS NOT NULL AND max_runners IS DISTINCT FROM 0
),

-- Two files may describe one scale set.
totals AS (
    SELECT quota_id, resource, count(wanted) AS sharers, sum(wanted) AS wanted, count(*) - count(wanted) AS unbounded
    FROM (SELECT quota_id, resource, sharer, max(max_runners * per_runner) AS wanted FROM demands GROUP BY ALL)
    GROUP BY ALL
),

exceeding AS (
    SELECT
        *,
        CASE WHEN max_runners > room THEN 'alone' WHEN max_runners IS NULL THEN 'unbounded' WHEN wanted > allowed THEN 'together' END AS way,
        -- Each scale set gives up the same part of its maxRunners, and those without one divide what the others leave.
        if(max_runners IS NULL, (allowed - coalesce(wanted, 0)) / unbounded / per_runner, max_runners * allowed / wanted) AS part,
        min(floor(part)) OVER (PARTITION BY settings_id)::BIGINT AS share
    FROM demands JOIN totals USING (quota_id, resource)
    WHERE way IS NOT NULL
    QUALIFY row_number() OVER (PARTITION BY settings_id ORDER BY way = 'together', room, certainty DESC, quota, resource) = 1
)

SELECT
    settings_id, quota, resource, room, share, max_runners, sharers,
    readable_quantity(resource, allowed) AS allowed, readable_quantity(resource, per_runner) AS per_runner,
    readable_quantity(resource, wanted) AS wanted,
    confidence_of(if(way = 'alone', certainty, least(certainty, likely()))) AS confidence,
    [quotation, quote_setting(origin, 'maxRunners', coalesce(max_runners::VARCHAR, 'not set'))] AS evidence,
    [
        way, if(share >= greatest(min_runners, 1), 'can-shrink', NULL),
        if(update_strategy = 'eventual' AND min_runners > 0 AND may_have_deadlock(arc_version), 'may-deadlock', NULL)
    ] AS traits
FROM exceeding
