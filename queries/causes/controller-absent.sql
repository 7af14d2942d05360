/*
title = "No controller is running or leading"
group = "Controller"
summary = "No controller was at work: {detail}."
explanation = """
Listeners go on taking jobs and raising replica counts without a controller, so nothing logs an error. But only the
controller makes runners, replaces listeners and clears finished pods. Idle runners serve one more job each, and then
every job waits."""
stage = "registering"
lasts = "until cleared"
grace = "45s"
overrides = ["max-runners-reached", "controller-backlog", "listener-deadlock", "listener-draining"]
leads-to = ["finalizer-stuck", "runner-stuck"]

[[fix]]
step = "now"
why = """
If the Deployment is at 0 replicas, scale it up (kubectl scale --replicas=1), once you know that nobody stopped it on
purpose. If it is gone, install its chart again at the same version. If it wants a pod, its events say why it has none."""
command = "kubectl get deployments -n {controller_namespace} -l {controller_labels}"
only-with = "controller-podless"

[[fix]]
step = "now"
why = "Read why the controller's pod is not ready, in its conditions and events."
command = "kubectl describe pods -n {controller_namespace} -l {controller_labels}"
only-with = "controller-unready"

[[fix]]
step = "now"
why = """
See who holds the lease. If that pod is not one of this Deployment's, another controller with the same leader election
id has it: remove that one. Otherwise the controller's log says why it cannot take the lease."""
command = "kubectl get leases -n {controller_namespace}"
only-with = "leader-waiting"

[[fix]]
step = "verify"
why = "A controller pod is ready, and runners follow within seconds."
command = "kubectl get pods -n {controller_namespace} -l {controller_labels}"

[[fix]]
step = "prevent"
why = "Alert when the controller has no ready pod. With replicaCount 2 and a priorityClassName, it survives the loss of a node."
*/
WITH limits AS (SELECT INTERVAL 15 SECOND AS last_words, INTERVAL 30 SECOND AS ordinary_start, INTERVAL 2 MINUTE AS node_hiccup),

-- Each lasts until a pod serves again, or a controller is seen to work after all.
unserved AS (
    SELECT
        state.*, coalesce(least(back.since, work.time), 'infinity') AS until,
        CASE WHEN pods = 0 THEN 'controller-podless' WHEN running_pods = 0 THEN 'controller-unready' ELSE 'leader-waiting' END AS signal
    FROM (FROM controller_states, limits WHERE serving_pods = 0) AS state
    ASOF LEFT JOIN (SELECT cluster, since FROM controller_states WHERE serving_pods > 0) AS back
        ON cluster_key(back.cluster) = cluster_key(state.cluster) AND state.since < back.since
    ASOF LEFT JOIN controller_work AS work ON cluster_key(work.cluster) = cluster_key(state.cluster) AND state.time + last_words < work.time
),

-- A collector lists the controller's pods by label: everywhere, or where it may, which must include the listeners' namespace.
empty_lists AS (
    SELECT cluster, listing.since, listing.until
    FROM watched AS listing
    WHERE kind = 'pods' AND ends_with(source, 'control-pods')
        AND (namespace IS NULL OR namespace IN (SELECT namespace FROM revisions WHERE kind = 'AutoscalingListener' OR component = 'listener'))
),

-- A scale set that such a list left without a controller, and the first sign of one afterwards.
orphans AS (
    SELECT spec.cluster, spec.source, spec.line, spec.time, spec.name, coalesce(least(back.since, made.time), 'infinity') AS until
    FROM (FROM revisions WHERE kind = 'AutoscalingRunnerSet' AND change = 'LISTED') AS spec
    ASOF LEFT JOIN (SELECT cluster, since FROM controller_states) AS back ON cluster_key(back.cluster) = cluster_key(spec.cluster) AND spec.time < back.since
    ASOF LEFT JOIN (FROM signals WHERE signal = 'runner-created') AS made ON cluster_key(made.cluster) = cluster_key(spec.cluster) AND spec.time < made.time
    CROSS JOIN limits
    WHERE EXISTS (FROM empty_lists WHERE cluster_key(cluster) = cluster_key(spec.cluster) AND spec.time BETWEEN since - last_words AND until + last_words)
        AND NOT EXISTS (FROM controller_states WHERE cluster_key(cluster) = cluster_key(spec.cluster) AND since <= spec.time + last_words)
),

-- A listener's last call for more runners, if none has been made since, dates an absence whose start was not seen.
unanswered AS (
    SELECT call.*, until
    FROM (SELECT cluster, time AS listed_at, until FROM orphans GROUP BY ALL) AS listing
    CROSS JOIN (SELECT scale_set FROM scale_sets) AS known
    ASOF JOIN (FROM targets WHERE demand_rose) AS call
        ON call.scale_set = known.scale_set AND cluster_key(call.cluster) = cluster_key(listing.cluster) AND listed_at >= call.time
    WHERE NOT EXISTS (FROM runners WHERE runners.scale_set = call.scale_set AND greatest(created_at, busy_at) BETWEEN call.time - INTERVAL 1 SECOND AND listed_at)
        AND (SELECT arg_max(demand, fact_id) FROM targets AS last WHERE last.scale_set = call.scale_set AND last.time <= listed_at) >= call.demand
),

found AS (
    SELECT
        cluster, namespace, pod, source, line, time, since, until, text, fact_id, signal, 'confirmed' AS confidence,
        -- A pod that has only just appeared gets the grace, which is for what was watched. Having no pod gets none.
        if(pods = 0, NULL, 'object') AS origin
    FROM unserved, (SELECT observed_until FROM extent)
    -- Kubernetes calls a pod unready when its node misses a heartbeat, and the controller may be running all the while.
    WHERE (has_lost_node IS NOT TRUE OR least(until, observed_until) > since + node_hiccup) AND until > since + ordinary_start
    UNION ALL BY NAME
    SELECT
        cluster, source, line, time, until, 'controller-podless' AS signal, 'likely' AS confidence,
        format('AutoscalingRunnerSet {} was listed, and no pod with the labels of a controller', name) AS text
    FROM orphans
    UNION ALL BY NAME
    SELECT cluster, source, line, time, until, text, fact_id, said_by, 'controller-podless' AS signal, 'confirmed' AS confidence FROM unanswered
)

SELECT *, 'controller' AS scope, 'controller' AS component, CASE signal
    WHEN 'controller-podless' THEN 'it had no pod'
    WHEN 'controller-unready' THEN 'its pod was not ready'
    ELSE 'its pod was waiting for the leader lease'
END AS detail
FROM found
