-- The log lines that can mean something: routine steps get their signal here; the others get a `complaint`,
-- the text that `trouble` then classifies.
SELECT * FROM (
    SELECT
        *,
        CASE
            WHEN level = 'INFO' AND format LIKE 'zap%'
                AND regexp_matches(logger, '^(?:actions-runner-controller\.|controllers\.|runner|horizontalrunner)') THEN 'legacy-mode'
            WHEN message IS NOT NULL THEN CASE message
                WHEN 'Calculated target runner count' THEN 'target'
                WHEN 'Getting next message' THEN 'listener-polled'
                WHEN 'Ephemeral runner set scaled.' THEN 'listener-scaled'
                WHEN 'Ephemeral runner counts' THEN if(contains(text, '"failed": 0') OR contains(text, '"failed":0'), NULL, 'runner-counts')
                WHEN 'Created new ephemeral runner' THEN 'runner-requested'
                WHEN 'Creating ephemeral runner JIT config' THEN 'runner-created'
                WHEN 'Created ephemeral runner JIT config' THEN 'runner-registered'
                WHEN 'Created ephemeral runner pod' THEN 'pod-created'
                WHEN 'Deleting the ephemeral runner pod' THEN 'pod-gone'
                WHEN 'Removed runner from the service' THEN 'runner-deregistered'
                WHEN 'Finalizing ephemeral runner' THEN 'runner-gone'
                WHEN 'Removing the idle ephemeral runner' THEN 'runner-retired'
                WHEN 'Ephemeral runner has finished successfully' THEN 'runner-finished'
                WHEN 'Ephemeral runner has finished successfully, deleting ephemeral runner' THEN 'runner-finished'
                WHEN 'Updating job info for the runner' THEN 'job-started'
                WHEN 'Job assigned message received' THEN 'job-assigned'
                WHEN 'Job completed message received.' THEN 'job-finished'
                WHEN 'Handling initial session statistics' THEN 'listener-session'
                WHEN 'Current runner scale set statistics.' THEN 'listener-session'
                WHEN 'Created a new AutoscalingListener resource' THEN 'listener-created'
                WHEN 'Deleted RunnerScaleSetListener since existing one is out of date' THEN 'listener-deleted'
                WHEN 'Listener pod is terminated' THEN 'listener-exited'
                WHEN 'Find existing ephemeral runner set' THEN 'runner-set-found'
                WHEN 'Created listener pod' THEN 'listener-pod-created'
                WHEN 'Created/Reused a runner scale set' THEN 'scale-set-registered'
                WHEN 'Waiting for ephemeral runner sets to be deleted' THEN 'deletion-waiting'
                WHEN 'Waiting for listener to be deleted' THEN 'deletion-waiting'
                WHEN 'Waiting for resources to be cleaned up before removing finalizer' THEN 'deletion-waiting'
                WHEN 'Deleted the runner scale set from Actions service' THEN 'scale-set-gone'
                WHEN 'Starting workers' THEN 'controller-started'
                WHEN 'starting manager' THEN 'controller-version'
                WHEN 'Update strategy set to:' THEN 'update-strategy'
                WHEN 'Initializing actions-runner-controller' THEN 'legacy-mode'
            END
            WHEN contains(text, 'Listening for Jobs') OR contains(text, 'Runner reconnected') THEN 'runner-connected'
            WHEN contains(text, 'Running job: ') THEN 'job-started'
            WHEN contains(text, ' completed with result: ') THEN 'job-finished'
            WHEN contains(text, 'Runner will be shutdown for ') OR text = 'Exiting...' THEN 'runner-stopping'
            WHEN text = 'Exiting runner...' THEN 'runner-ended'
            WHEN contains(text, '"AgentName": ') OR contains(text, 'Runner name: ') THEN 'runner-booting'
            WHEN contains(text, 'Attempt to create session') THEN 'runner-booting'
            WHEN logger = 'Worker' AND regexp_matches(text, '"k": "run_(id|attempt)"|"v": "\d+"') THEN 'job-context'
        END AS signal,
        CASE
            WHEN signal IS NOT NULL THEN NULL
            WHEN format = 'continuation' THEN if(regexp_matches(text, '^\s+at |\.go:\d+|^\S*$'), NULL, text)
            WHEN format = 'runner' THEN
                if(level IN ('WARN', 'ERROR', 'FATAL') OR regexp_matches(text, 'xception: |WRITE ERROR|already exists'), text, NULL)
            WHEN message IS NULL THEN nullif(text, '')
            WHEN is_quiet_fault(message) OR message LIKE 'Ephemeral runner container has failed%' THEN text
            -- The error, where there is one, tells the cause; the message only says what was being tried.
            WHEN level IN ('WARN', 'ERROR', 'FATAL') OR contains(text, '"error":') THEN
                message || ': ' || coalesce(field(text, 'error'), regexp_replace(text, '"stacktrace":.*', ''))
        END AS complaint
    FROM stored_logs
)
WHERE signal IS NOT NULL OR complaint IS NOT NULL
