/*
title = "A deletion cannot finish"
group = "Controller"
summary = "{detail} is being deleted, and its finalizer has not let it go."
explanation = """
ARC deregisters runners and scale sets on GitHub before it lets their objects go. That fails for ever if the secret
or the controller was removed first. A scale set that is being deleted has no listener, and a new one of that name
cannot be created."""
lasts = "20m"
cleared-by = ["scale-set-gone", "listener-session"]
known-bug = { versions = "0.15, after an upgrade from 0.14", only-with = "runner-set-abandoned", url = "https://github.com/actions/actions-runner-controller/issues/4706" }

[[by-version]]
from-version = "0.15.0"
explanation = """
A runner that is being deleted still holds its slot. A runner set that 0.14 left behind has a finalizer that the
controller no longer knows."""

[[fix]]
step = "now"
why = """
Put back what the clean-up needs: a running controller, and the scale set's secret and Role. It then removes the
finalizers by itself."""
command = "kubectl get deployments -n {controller_namespace} -l {controller_labels}"
not-with = "runner-set-abandoned"

[[fix]]
step = "now"
why = """
This runner set has the finalizer of 0.14, ephemeralrunner.actions.github.com/finalizer, which 0.15 never removes.
Once its runners are gone, remove it yourself."""
command = '''
kubectl patch ephemeralrunnerset -n {namespace} {runner} --type merge -p '{"metadata":{"finalizers":null}}'
'''
warning = "This can kill the jobs of any runners that it still has."
only-with = "runner-set-abandoned"

[[fix]]
step = "now"
why = """
As a last resort, remove the scale set's finalizers and delete it on GitHub by hand. Then ask again, since its
runners, listener and Roles may be stuck too."""
command = '''
kubectl patch autoscalingrunnerset -n {namespace} {name} --type merge -p '{"metadata":{"finalizers":null}}'
'''
warning = "This can kill running jobs."
only-with = "scale-set-stuck"

[[fix]]
step = "now"
why = "Once its runners are gone, remove the finalizer of this runner set alone."
command = '''
kubectl patch ephemeralrunnerset -n {namespace} {runner} --type merge -p '{"metadata":{"finalizers":null}}'
'''
warning = "This can kill the jobs of any runners that it still has."
only-with = "runner-set-stuck"

[[fix]]
step = "now"
why = """
If it runs no job, remove the finalizers of this runner alone, and delete it on GitHub if it is still listed there."""
command = '''
kubectl patch ephemeralrunner -n {namespace} {runner} --type merge -p '{"metadata":{"finalizers":null}}'
'''
warning = "This kills its job, if it has one."
only-with = "runner-undeleted"

[[fix]]
step = "now"
why = "As a last resort, remove the finalizer of the AutoscalingListener."
command = '''
kubectl patch autoscalinglistener -n {pod_namespace} {pod} --type merge -p '{"metadata":{"finalizers":null}}'
'''
warning = "Its Role and RoleBinding stay behind in the scale set's namespace."
only-with = "listener-stuck"

[[fix]]
step = "now"
why = """
If the AutoscalingRunnerSet is gone, nothing will remove cleanup-protection from the chart's objects. Patch
metadata.finalizers to null on each one that shows a deletion time."""
command = "kubectl get roles,rolebindings,serviceaccounts,secrets -n {namespace} -l app.kubernetes.io/part-of=gha-rs -o custom-columns=NAMESPACE:.metadata.namespace,KIND:.kind,NAME:.metadata.name,DELETED:.metadata.deletionTimestamp"
warning = "A scale set that still exists needs them for its clean-up."
only-with = "chart-object-stuck"

[[fix]]
step = "now"
why = """
As a last resort, patch metadata.finalizers to null on each object that shows a deletion time: runners first, and the
chart's Roles, ServiceAccount and Secret last."""
command = "kubectl get ephemeralrunners,ephemeralrunnersets,autoscalinglisteners,autoscalingrunnersets -A -o custom-columns=NAMESPACE:.metadata.namespace,KIND:.kind,NAME:.metadata.name,DELETED:.metadata.deletionTimestamp"
warning = "This can kill running jobs, and leaves runners and scale sets registered on GitHub."
only-with = "deletion-stuck"

[[fix]]
step = "verify"
why = "Nothing is left."
command = "kubectl get autoscalingrunnersets,ephemeralrunnersets,ephemeralrunners -n {namespace}"

[[fix]]
step = "prevent"
why = "Uninstall scale sets first, then their secrets, then the controller."
*/
WITH limits AS (SELECT longest_deletion() AS too_long),

-- The end of the deletion before tells one deletion from the next.
waits AS (
    SELECT wait.*, gone.time AS last_gone_at
    FROM (FROM signals WHERE signal = 'deletion-waiting') AS wait
    ASOF LEFT JOIN (FROM signals WHERE signal = 'scale-set-gone') AS gone ON gone.scale_set = wait.scale_set AND wait.time > gone.time
),

idle_waits AS (
    FROM waits AS wait, limits
    WHERE NOT EXISTS (
        FROM runners
        WHERE runners.scale_set = wait.scale_set AND took_job AND coalesce(busy_at <= wait.time, true)
            AND coalesce(job_finished_at, last_pod_gone_at, 'infinity') > wait.time
    )
)

-- The component tells what a job waits for: its listener, or the controller's next runner.
SELECT
    scale_set, cluster, source, line, time, since, until, 'object' AS origin, concat_ws(' ', kind, name) AS detail, namespace,
    -- Each kind has its own last resort.
    CASE kind
        WHEN 'AutoscalingRunnerSet' THEN 'scale-set-stuck'
        WHEN 'EphemeralRunnerSet' THEN if(is_abandoned, 'runner-set-abandoned', 'runner-set-stuck')
        WHEN 'EphemeralRunner' THEN 'runner-undeleted'
        WHEN 'AutoscalingListener' THEN 'listener-stuck'
        ELSE 'chart-object-stuck'
    END AS signal,
    if(kind = 'AutoscalingListener', name, NULL) AS pod,
    concat(detail, ': deletionTimestamp: ', deleting_since, ', finalizers: ' || array_to_string(finalizers, ', ')) AS text,
    -- Before 0.15, a runner or an old runner set that lingers holds up no job.
    if(kind LIKE 'Ephemeral%' AND NOT is_in_place, 'runner', NULL) AS scope,
    if(kind LIKE 'Ephemeral%', 'controller', 'listener') AS component,
    if(kind LIKE 'Ephemeral%', name, NULL) AS runner,
    if(time IS NULL OR kind LIKE 'Ephemeral%', 'likely', 'confirmed') AS confidence
FROM stuck_deletions
UNION ALL BY NAME
SELECT * REPLACE ('AutoscalingRunnerSet ' || scale_set AS detail, 'scale-set-stuck' AS signal, 'listener' AS component), 'likely' AS confidence
FROM idle_waits AS wait
-- The controller said the same of this deletion minutes before, or says it again minutes later.
WHERE EXISTS (
        FROM waits AS other
        WHERE other.scale_set = wait.scale_set AND other.last_gone_at IS NOT DISTINCT FROM wait.last_gone_at
            AND (wait.time - other.time BETWEEN too_long AND INTERVAL 1 DAY OR other.time - wait.time BETWEEN too_long AND look_ahead())
    )
    AND NOT EXISTS (
        FROM signals AS gone
        WHERE gone.signal = 'scale-set-gone' AND gone.scale_set = wait.scale_set AND gone.time BETWEEN wait.time AND wait.time + too_long
    )
UNION ALL BY NAME
SELECT * REPLACE ('listener' AS component), strength AS confidence FROM signals WHERE signal = 'deletion-stuck'
UNION ALL BY NAME
SELECT *, strength AS confidence FROM signals WHERE signal = 'runner-undeleted'
