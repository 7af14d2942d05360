/*
title = "The controller crashed"
group = "Controller"
summary = "The controller crashed or could not start: {detail}."
explanation = """
While the controller is down, listeners still accept jobs and raise replica counts, but nothing creates runners. A
bad flag, a panic, a lost leader lease and too little memory all end this way."""
stage = "registering"
lasts = "20m"
cleared-by = ["controller-started", "runner-registered"]
leads-to = ["controller-absent", "finalizer-stuck", "runner-stuck"]

[[fix]]
step = "now"
why = "Read why it exited, and roll back the last change to the controller's release."
command = "kubectl logs -n {controller_namespace} -l {controller_labels} --previous --tail=60"

[[fix]]
step = "verify"
why = "The controller runs without restarts."
command = "kubectl get pods -n {controller_namespace} -l {controller_labels}"

[[fix]]
step = "prevent"
why = "Upgrade with helm --atomic, and alert on restarts of the controller."
*/
WITH beside_panics AS MATERIALIZED (
    SELECT capture, text FROM stored_logs SEMI JOIN (FROM signals WHERE signal = 'panic' AND component = 'unknown') USING (capture)
),

traced AS (SELECT capture FROM beside_panics WHERE regexp_matches(text, controller_trace_pattern())),

crashes AS (
    FROM signals
    WHERE signal IN ('manager-failed', 'panic') AND component = 'controller'
        OR signal = 'manager-failed' AND component = 'unknown'
        -- A pasted panic is the controller's only if its trace says so.
        OR signal = 'panic' AND component = 'unknown'
            AND capture IN (FROM traced)
        OR signal IN ('container-failed', 'crash-looping', 'out-of-memory', 'cannot-start') AND scope = 'controller'
)

SELECT
    * REPLACE (
        if(origin = 'log' OR signal = 'out-of-memory', detail, NULL) AS detail,
        if(signal = 'container-failed', NULL, wording) AS wording,
        -- The controller recovers from a panic in one reconcile, and only that scale set suffers.
        if(regexp_matches(text, recovered_panic_pattern()) AND scale_set IS NOT NULL, 'scale-set', 'controller') AS scope
    ),
    strength AS confidence
FROM crashes
UNION ALL BY NAME
SELECT * FROM last_words WHERE scope = 'controller' AND NOT EXISTS (FROM crashes WHERE origin = 'log')
