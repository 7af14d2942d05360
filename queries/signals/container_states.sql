-- One row per container, state (current or last) and pod revision.
WITH containers AS (
    SELECT
        * EXCLUDE (status, body, args, finalizers),
        from_json(unnest(list_concat(status.initContainerStatuses, status.containerStatuses)), '{
            "name": "VARCHAR", "restartCount": "BIGINT",
            "state": {
                "waiting": {"reason": "VARCHAR", "message": "VARCHAR"}, "running": {"startedAt": "TIMESTAMP"},
                "terminated": {"reason": "VARCHAR", "message": "VARCHAR", "exitCode": "BIGINT", "startedAt": "TIMESTAMP", "finishedAt": "TIMESTAMP"}
            },
            "lastState": {
                "terminated": {"reason": "VARCHAR", "message": "VARCHAR", "exitCode": "BIGINT", "startedAt": "TIMESTAMP", "finishedAt": "TIMESTAMP"}
            }
        }') AS one,
        generate_subscripts(list_concat(status.initContainerStatuses, status.containerStatuses), 1)
            <= coalesce(len(status.initContainerStatuses), 0) AS is_init
    FROM revisions
    WHERE kind = 'Pod'
)

SELECT
    * EXCLUDE (one),
    one.name AS container,
    NOT is_init AND coalesce(one.name IN ('runner', 'listener', 'manager', 'job'), true) AS is_main,
    one.state.waiting AS waiting,
    one.state.running IS NOT NULL AS is_running,
    coalesce(one.state.running.startedAt, one.state.terminated.startedAt) AS started_at,
    coalesce(one.state.terminated, one.lastState.terminated) AS ended,
    one.state.terminated IS NOT NULL AS is_ended,
    -- A container that was still up when its pod's deletion began was stopped; it did not fail.
    coalesce(bool_or(deleting_since IS NOT NULL AND one.state.terminated IS NULL) OVER (PARTITION BY identity, one.name), false)
        OR coalesce(deleting_since < one.state.terminated.finishedAt, false) AS was_stopped,
    bool_or(one.name = 'runner' AND one.state.terminated IS NOT NULL) OVER (PARTITION BY identity, nth) AS runner_ended
FROM containers
