/*
title = "The controller is far behind its work"
group = "Controller"
summary = "The controller was working, but far behind: {detail}."
explanation = """
The controller works through its queues with a few workers, and each runner needs several calls to GitHub and to the API
server. In a burst, or when those calls are slow, a new runner waits behind all the others, and nothing logs an error."""
stage = "registering"
lasts = "1m"
fallback = true
overrides = ["max-runners-reached"]

[[fix]]
step = "now"
why = """
Give the controller more workers and API calls, in its Helm values. More workers also use GitHub's rate limit faster.
The restart does not affect running jobs."""
values = '''
flags:
  runnerMaxConcurrentReconciles: 10
  k8sClientRateLimiterQPS: 50
  k8sClientRateLimiterBurst: 100
'''
from-version = "0.10.1"
before-version = "0.15.0"

[[fix]]
step = "now"
why = """
Give the controller more workers, in its Helm values. They also use GitHub's rate limit faster. The restart does not
affect running jobs."""
values = '''
flags:
  ephemeralRunnerMaxConcurrentReconciles: 10
'''
from-version = "0.15.0"

[[fix]]
step = "now"
why = "Check that no CPU limit throttles the controller, and that GitHub and the API server answer it quickly."
command = "kubectl get pods -n {controller_namespace} -l {controller_labels} -o 'custom-columns=NAME:.metadata.name,LIMITS:.spec.containers[*].resources.limits'"

[[fix]]
step = "verify"
why = "New runners get their pods within seconds."
command = "kubectl get ephemeralrunners,pods -n {namespace} -l actions.github.com/scale-set-name={name}"

[[fix]]
step = "prevent"
why = "Size the controller's workers and CPU for your largest burst, and keep minRunners warm for it. Its workers can be set from 0.10.1."
*/
WITH limits AS (SELECT INTERVAL 1 MINUTE AS late, INTERVAL 30 SECOND AS lately, INTERVAL 15 SECOND AS prompt),

-- With logs alone, only the runner set's line tells when a runner was made.
requests AS (SELECT field(text, 'runner') AS runner, min(time) AS requested_at FROM signals WHERE signal = 'runner-requested' GROUP BY ALL),

-- A delay for which the controller gave a reason is no backlog, and a runner that it gave up on waits for no pod.
excuses AS (
    FROM signals
    WHERE component = 'controller' AND (level = 'ERROR' AND signal != 'harmless' OR signal IN ('pod-refused', 'scale-up-deferred'))
        OR runner IS NOT NULL AND signal IN ('runner-counts', 'retries-spent', 'runner-deprecated')
),

-- A runner whose reconcile failed waits for its retry. One that has an id and no pod may have a pod that is not in the data.
runner_tasks AS (
    SELECT scale_set, least(requested_at, created_at) AS asked_at, least(first_pod_at, connected_at, busy_at, gone_at) AS done_at, 'runner' AS kind
    FROM runners LEFT JOIN requests USING (runner) ANTI JOIN excuses USING (runner)
    WHERE first_pod_at IS NOT NULL OR NOT has_status
),

-- The listener wanted more runners, and none was made until much later.
set_tasks AS (
    SELECT call.scale_set, call.time AS asked_at, made.asked_at AS done_at, 'set' AS kind
    FROM (FROM targets SEMI JOIN (FROM demand_spans WHERE decision > alive) USING (fact_id) WHERE demand_rose) AS call
    ASOF JOIN runner_tasks AS made ON call.scale_set = made.scale_set AND call.time - INTERVAL 1 SECOND <= made.asked_at
    WHERE made.asked_at < call.time + look_back()
        AND NOT EXISTS (FROM excuses WHERE excuses.scale_set = call.scale_set AND excuses.time BETWEEN call.time AND made.asked_at)
        AND NOT EXISTS (
            FROM targets AS later
            WHERE later.scale_set = call.scale_set AND later.time BETWEEN call.time AND made.asked_at AND later.demand < call.demand
        )
),

tasks AS (SELECT * FROM (FROM runner_tasks UNION ALL FROM set_tasks) JOIN (SELECT scale_set, cluster FROM scale_sets) USING (scale_set)),

-- A late task is looked at twice a minute.
probes AS (
    SELECT scale_set, cluster, kind, asked_at, done_at, unnest(generate_series(asked_at + late, least(done_at, observed_until), lately)) AS probed_at
    FROM tasks, extent, limits
    WHERE asked_at + late <= least(done_at, observed_until)
),

-- The controller did other work just then, and had not just come back.
behind AS (
    SELECT work.* REPLACE (probe.scale_set AS scale_set, asked_at AS since), kind, done_at, probed_at
    FROM probes AS probe
    ASOF JOIN controller_work AS work ON cluster_key(work.cluster) = cluster_key(probe.cluster) AND probed_at >= work.time
    ASOF LEFT JOIN (FROM controller_work WHERE signal = 'controller-started') AS start
        ON cluster_key(start.cluster) = cluster_key(probe.cluster) AND probed_at >= start.time
    CROSS JOIN limits
    WHERE work.time > probed_at - lately AND coalesce(start.time < probed_at - late, true)
),

-- A queue serves the oldest first. If a newer runner was served promptly, the late one is stuck for a reason of its own.
judged AS (
    SELECT behind.*, behind.kind = 'runner' AND coalesce(served.done_at > probed_at - late AND served.asked_at > since + prompt, false) AS was_overtaken
    FROM behind
    ASOF LEFT JOIN (SELECT tasks.* FROM tasks, limits WHERE kind = 'runner' AND done_at < asked_at + prompt) AS served
        ON cluster_key(served.cluster) = cluster_key(behind.cluster) AND probed_at >= served.done_at
    CROSS JOIN limits
)

SELECT
    * EXCLUDE (runner, pod, namespace) REPLACE ('scale-set' AS scope, if(
        kind = 'runner', 'runners waited over a minute for their pods', 'it made runners over a minute after the listener asked'
    ) AS detail),
    if(was_overtaken, 'possible', 'likely') AS confidence
FROM judged
QUALIFY row_number() OVER (PARTITION BY scale_set, fact_id ORDER BY was_overtaken, since, kind) = 1
