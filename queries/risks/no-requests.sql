/*
title = "Runners request no memory"
cause = "oom-killed"
summary = "The pods of {scale_set} request no memory for {containers}, so Kubernetes packs them onto a node until it runs out, and kills them first."
explanation = """
The runner container, or the dind container beside it, has neither a request nor a limit of memory, and no LimitRange gives one.
That is ARC's default, so something else must make it real. The risk is likely where a runner has already been killed or
evicted for memory. It is possible where no container requests memory, and either an autoscaler sizes the nodes or maxRunners
is above 20. Where no runner has been recorded to judge by, it is also possible where the scale set has left the chart's examples behind: it
has a maxRunners above 5, or another image."""
references = [
    "https://github.com/actions/actions-runner-controller/issues/2695",
    "https://github.com/JiRaska/open-bank-oss/issues/1218",
]

[[sentence]]
only-with = "struck"
text = "That has happened already."

[[sentence]]
only-with = "autoscaled"
text = "The autoscaler goes by requests too, and adds no node for them."

[[sentence]]
only-with = "many"
text = "Up to {max_runners} of them may run at once."

[[fix]]
step = "now"
only-with = "own-containers"
why = """
Add resources.requests to the container runner, where your Helm values list it: start with 1 cpu and 2Gi of memory, if that fits
on your nodes and in any quota. Helm replaces a list whole, so a second file with only the requests would drop the rest."""

[[fix]]
step = "now"
only-with = "default-container"
why = "Request what a job uses, in the scale set's Helm values. These figures are only a start, and must fit on your nodes and in any quota."
values = '''
template:
  spec:
    containers:
      - name: runner
        resources:
          requests:
            cpu: "1"
            memory: 2Gi
'''

[[fix]]
step = "now"
only-with = "dind"
why = """
A job's containers use the memory of dind, which containerMode dind cannot give a request. Write out the pod in template, as the
chart's values.yaml shows, or create a LimitRange with a default request."""
*/
WITH limits AS (SELECT 20 AS many_runners, 5 AS charts_example),

memory AS (
    SELECT
        settings_id, bool_and(requested IS NULL) AS has_none,
        list(container ORDER BY container DESC) FILTER (requested IS NULL AND container IN ('runner', 'dind')) AS lacking,
        arg_max(path, container) FILTER (requested IS NULL AND container IN ('runner', 'dind')) AS path
    FROM configured_resources
    WHERE resource = 'memory' AND role != 'init'
    GROUP BY settings_id
),

unprotected AS (
    SELECT
        *,
        ((runner ->> 'image') != 'ghcr.io/actions/actions-runner:latest') IS TRUE AS has_own_image,
        has_own_image OR json_array_length(pod -> 'containers') > 1 OR NOT list_has_all(['name', 'image', 'command'], json_keys(runner))
            AS has_own_containers
    FROM memory JOIN configured_scale_sets USING (settings_id)
    WHERE lacking IS NOT NULL AND is_whole AND NOT json_exists(pod, '$.resources')
),

reasons AS (
    SELECT settings_id, 'struck' AS reason, likely() AS certainty, quotation
    FROM unprotected JOIN past_incidents USING (scale_set)
    -- A container that has a limit is killed at that limit, whatever the others request.
    WHERE cause = 'oom-killed' AND has_none AND regexp_matches(quotation.text, 'OOM|(?i:memory)')
        OR cause = 'pod-disrupted' AND contains(quotation.text, 'low on resource: memory')
    UNION ALL
    SELECT settings_id, 'autoscaled', possible(), quotation FROM unprotected JOIN autoscaler_signs USING (settings_id) WHERE has_none
    UNION ALL
    SELECT settings_id, 'many', possible(), quote_setting(origin, 'maxRunners', max_runners)
    FROM unprotected, limits WHERE has_none AND max_runners > many_runners
    UNION ALL
    SELECT settings_id, 'untried', possible(), NULL
    FROM unprotected, limits
    -- Where an installation's runners were recorded, what happened to them decides.
    WHERE has_none AND (max_runners > charts_example OR has_own_image)
        AND NOT (is_installed AND EXISTS (FROM standing_traces WHERE topic = 'runner-reached'))
)

SELECT
    settings_id, max_runners, 'the container ' || array_to_string(lacking, ' or ') AS containers, confidence_of(certainty) AS confidence,
    [quote_setting(origin, path, 'no resources.requests.memory'), quotation] AS evidence,
    lacking || [reason, CASE WHEN list_contains(lacking, 'runner') THEN if(has_own_containers, 'own-containers', 'default-container') END] AS traits
FROM reasons JOIN unprotected USING (settings_id)
QUALIFY row_number() OVER (PARTITION BY settings_id ORDER BY certainty DESC, reason, quotation DESC) = 1
