-- Names the fault that a complaint states. The first match wins, so a message that only looks like one fault
-- (a forbidden secret, a registry's rate limit) is claimed above it by the right one.

CREATE MACRO pod_trouble(said) AS CASE
    WHEN regexp_matches(said, 'ErrImage(Pull|NeverPull)|ImagePullBackOff|InvalidImageName|ImageInspectError|Failed to pull image|Back-off pulling image|failing to pull image|image can''t be pulled')
        THEN 'image-unavailable'
    WHEN regexp_matches(said, 'exceeded quota|failed quota|violates PodSecurity|admission webhook .* denied|ValidatingAdmissionPolicy|failed calling webhook|\bInvalidPod\b|Pod \\?"[^"]*" is invalid|\bOutOf(cpu|memory|pods|ephemeral-storage|[a-z.]+/)|Pod was rejected|UnexpectedAdmissionError|Resource quota is exceeded')
        THEN 'pod-refused'
    WHEN regexp_matches(said, 'FailedMount|FailedAttachVolume|FailedMapVolume|ProvisioningFailed|FailedBinding|MountVolume\.|Unable to attach or mount volumes|Multi-Attach error|unbound immediate PersistentVolumeClaims|persistentvolumeclaim \\?"[^"]*" (not found|is being deleted)|waiting for ephemeral volume controller|volume node affinity conflict|binding volumes: |CreateContainerConfigError: (secret|configmap|couldn)|^Failed: Error: (secret|configmap) "|couldn''t find key \S+ in (Secret|ConfigMap)')
        THEN 'volume-missing'
    WHEN regexp_matches(said, 'FailedScheduling|Unschedulable|\d+/\d+ nodes are available|no nodes available to schedule|NotTriggerScaleUp|InsufficientCapacityError|Failed to schedule pod')
        THEN 'no-node-fits'
    WHEN regexp_matches(said, 'FailedCreatePodSandBox|Failed to create pod sandbox|NetworkNotReady|failed to assign an IP address|network plugin is not ready')
        THEN 'sandbox-failed'
    WHEN regexp_matches(said, 'OOMKill|SystemOOM|System OOM encountered|[Oo]ut of memory: Killed process')
        THEN 'out-of-memory'
    WHEN regexp_matches(said, '\bEvicted\b|pod is evicted|DisruptionTarget|\bPreempt(ed|ing)\b|TaintManagerEviction: Marking|node was low on resource|The node had condition|imminent node shutdown|\bNodeShutdown\b|\bNodeLost\b|ephemeral local storage usage exceeds|Usage of EmptyDir volume|^ScaleDown: deleting pod|DeadlineExceeded.*active')
        THEN 'pod-evicted'
    WHEN regexp_matches(said, '^NodeNotReady') THEN 'node-not-ready'
    WHEN regexp_matches(said, 'failed to create containerd task|OCI runtime (create|start) failed|RunContainerError|CreateContainer(Config)?Error|\bStartError\b|has runAsNonRoot and image')
        THEN 'cannot-start'
    WHEN regexp_matches(said, 'CrashLoopBackOff|Back-off restarting failed container') THEN 'crash-looping'
    WHEN regexp_matches(said, 'Startup probe (failed|errored)|failed startup probe') THEN 'startup-probe-failed'
    WHEN regexp_matches(said, '^(CgroupV1|InvalidDiskCapacity):') THEN 'harmless'
END;

-- What a job's own log can show.
CREATE MACRO job_trouble(said) AS CASE
    WHEN regexp_matches(said, '(Access to the path|EACCES: permission denied|(cannot|can''t) create (directory|regular file)).*(/_work|/__w)\b.*(is denied|Permission denied)|EACCES: permission denied.*(/_work|/__w)\b|/_work\S*: (Permission denied|Read-only file system)|Read-only file system.*/_work')
        THEN 'work-dir-denied'
    WHEN regexp_matches(said, 'pod failed to come online|failed to create job pod|is unhealthy with phase status|-workflow\b.* (is forbidden|has unrecoverable|already exists)|Service account needs the following permissions|Jobs without a job container are forbidden')
        THEN 'job-pod-broken'
    WHEN regexp_matches(said, '(?i)Cannot connect to the Docker daemon|failed to connect to the docker API|permission denied while trying to connect to the Docker')
        THEN 'docker-unreachable'
    WHEN regexp_matches(said, 'The runner has received a shutdown signal|runner.* lost communication with the server') THEN 'runner-lost'
    WHEN contains(said, 'Process completed with exit code') THEN 'harmless'
END;

CREATE MACRO runner_trouble(said) AS CASE
    WHEN regexp_matches(said, 'is deprecated and cannot receive messages|Runner is deprecated|RunnerVersionTooOld|(?i)runner version .*(is too old|no longer supported)')
        THEN 'runner-deprecated'
    WHEN regexp_matches(said, 'runner registration has been deleted from the server|A session for this runner already exists|TaskAgentSessionConflictException|exit with Session Conflict error|Registration \S+ was not found|TaskAgentNotFoundException|RunnerNotFoundException|runner no longer exists on the server')
        THEN 'registration-lost'
    WHEN regexp_matches(said, 'failed to start daemon|failed to start containerd|failed to load listeners|(cannot|can''t) stat ''?/home/runner/externals|Docker has not started after|iptables.*(Permission denied|Table does not exist)|mount: permission denied')
        THEN 'sidecar-broken'
    WHEN regexp_matches(said, 'Must not run (interactively )?with sudo|Runner listener exit with terminated error|Exiting with unknown error code|^An error occur+ed: |WRITE ERROR: An error occur+ed: |run(-helper)?\.sh.*(Permission denied|No such file|not found|Read-only file)|Couldn''t find a valid ICU package|Failed to create CoreCLR|^Unhandled exception.*/home/runner')
        THEN 'runner-crashed'
    WHEN regexp_matches(said, '^exec \S+: (exec format error|no such file|permission denied)|^standard_init_linux') THEN 'cannot-start'
    WHEN regexp_matches(said, 'TaskCanceledException|OperationCanceledException|Catch exception during request|Operation canceled|Back off .* seconds before next retry|\]\s+at \w|--- End of')
        THEN 'harmless'
    WHEN regexp_matches(said, 'Runner connect error: .*(?i)(forbidden|unauthorized|conflict)') THEN NULL
    WHEN regexp_matches(said, '(Runner connect error|request to https?://\S+ failed).*(ServiceUnavailable|Service Unavailable|InternalServerError|Internal Server Error|Bad ?Gateway|Gateway ?Timeout)')
        THEN 'github-failing'
    WHEN regexp_matches(said, 'Runner connect error: |Socket Error: .*maximum number of attempts|(HttpRequestException|AuthenticationException|SocketException)\b.*(SSL connection could not|remote certificate is invalid|Name or service not known|temporarily unavailable|Connection refused|No route to host|Network is unreachable|timed out|proxy tunnel)')
        THEN 'github-no-route'
END;

CREATE MACRO is_network_error(said) AS regexp_matches(
    said,
    'dial tcp|no such host|connection refused|connection reset|i/o timeout|TLS handshake|x509: |tls: |no route to host|network is unreachable|server misbehaving|proxyconnect|Proxy Authentication Required|context deadline exceeded|Client\.Timeout|client connection lost|connection timed out'
);

CREATE MACRO http_status(said) AS
    try_cast(regexp_extract(said, '(?:StatusCode |status="|status code:? |status: |(?:token|auth) \(|: )([45]\d\d)(?:[,:")]| [-A-Z]|$)', 1) AS INTEGER);

CREATE MACRO github_trouble(said) AS CASE
    WHEN regexp_matches(said, '(?i)rate limit|too many requests') OR http_status(said) = 429 THEN 'github-throttled'
    WHEN regexp_matches(said, 'RunnerScaleSetSessionConflictException|already has an active session')
        OR http_status(said) = 409 AND regexp_matches(said, 'create (message )?session|createSession')
        THEN 'session-conflict'
    WHEN regexp_matches(said, 'RunnerScaleSetNotFoundException|No runner scale set found|RunnerGroupNotFound|(?i)no runner group found|multiple runner (group|scale sets) found|RunnerScaleSetExistsException|doesn''t belong to this RunnerScaleSet|invalid config URL|failed to parse (githubConfigURL|GitHub config)|Github Config URL is invalid|runner scale set must have a name')
        THEN 'scale-set-unknown'
    WHEN regexp_matches(said, '(?i)queue token (is )?expired|MessageQueueTokenExpired') THEN 'harmless'
    WHEN regexp_matches(said, 'Bad credentials|Resource not accessible by|JSON web token could not be decoded|Must have admin rights|IP allow list|(registration.token|access.token|admin connection).*(\b40[134]\b|Not Found)')
        OR http_status(said) IN (401, 403)
        THEN 'github-refused'
    WHEN regexp_matches(said, '(next message|/scalesets/messages?|/messages?\?).*(Client\.Timeout exceeded while awaiting|context deadline exceeded)') AND NOT contains(said, 'dial tcp')
        THEN 'poll-timed-out'
    WHEN is_network_error(said) THEN 'github-no-route'
    WHEN regexp_matches(said, 'retrying request|^\S+ \S+ \[DEBUG\]') THEN if(http_status(said) >= 500, 'github-retrying', NULL)
    -- The HTTP client gives up without naming an error only when the answers were 5xx.
    WHEN http_status(said) >= 500 OR regexp_matches(said, 'giving up after \d+ attempt\(s\)\W*$|(StatusCode |status=")200.*(EOF|invalid character|failed to (decode|unmarshal))|failed to decode runner scale set message|Service Unavailable|Bad Gateway|Gateway Time-?out|Internal Server Error')
        THEN 'github-failing'
    WHEN regexp_matches(said, '": (unexpected )?EOF') THEN 'github-no-route'
END;

CREATE MACRO arc_trouble(said) AS CASE
    WHEN regexp_matches(said, 'context canceled|terminated signal received|context cancelled') THEN 'harmless'
    WHEN regexp_matches(said, 'AutoscalingListener is waiting for the running and pending') THEN 'listener-withheld'
    WHEN regexp_matches(said, 'spec hash does not match.*Waiting for the running|spec changed but runners are still active') THEN 'listener-drain'
    WHEN regexp_matches(said, 'has failed more than \d+ times. Deleting') THEN 'retries-restarted'
    WHEN regexp_matches(said, 'has failed (to start )?more than \d+ times|TooManyPodFailures') THEN 'retries-spent'
    WHEN regexp_matches(said, 'status to Outdated|is in outdated phase|runner set is outdated') THEN 'runner-deprecated'
    WHEN regexp_matches(said, 'Pod has a failed init container') THEN 'sidecar-exited'
    WHEN regexp_matches(said, 'Ephemeral runner container (has )?failed') THEN 'container-failed'
    WHEN regexp_matches(said, 'faulty entrypoint or something external') THEN 'container-failed'
    WHEN regexp_matches(said, 'version doesn.t match the build version|on version mismatch') THEN 'version-differs'
    WHEN regexp_matches(said, 'cannot unmarshal \w+ into Go struct field (EphemeralRunner|Autoscaling)|no matches for kind \\?"(EphemeralRunner|Autoscaling)|actions\.github\.com \\?"[^"]*" is invalid: .*status\.|unknown field \\?"(spec|status)\.')
        THEN 'crd-differs'
    WHEN regexp_matches(said, 'is forbidden: [Uu]ser |cannot (get|list|watch|create|update|patch|delete) resource|attempting to grant RBAC permissions')
        THEN 'forbidden'
    WHEN regexp_matches(said, 'pods \\?"[^"]*" is forbidden|Failed to create a pod due to') THEN 'pod-refused'
    WHEN regexp_matches(said, 'could not patch ephemeral runner set.*not found') THEN 'runner-set-missing'
    WHEN regexp_matches(said, 'etcdserver: |the server is currently unable to handle|the server was unable to return a response|apiserver is shutting down|apiserver not ready|failed to renew lease|error retrieving resource lock|Failed to update lock')
        OR regexp_matches(said, '/api/v1\b|://[^/ ]+/apis?\b[^/]|/apis/|could not patch ephemeral|reflector\.go|failed to get server groups') AND (is_network_error(said) OR regexp_matches(said, '": (unexpected )?EOF'))
        THEN 'kube-api-down'
    WHEN regexp_matches(said, 'no credentials provided|both PAT and GitHub App|must provide secret (data )?with|neither PAT nor GitHub App|failed to parse RSA private key|could not parse private key|(app installation ID|app private key|client ID) is required|failed to convert github_app|failed to validate app config|AppConfig validation failed|GitHub auth credential is missing|only one GitHub auth method|failed to read app config from string|(app config|actions client|Actions service client).*strconv\.(ParseInt|Atoi)|invalid header field value for \\?"Authorization|failed to create JWT for GitHub app|secret value is nil')
        THEN 'secret-unusable'
    WHEN regexp_matches(said, 'failed to get kubernetes secret|(?i)failed to find GitHub config secret|failed to get secret[: ]|failed to resolve secret|failed to get resolver for object|failed to get app config from vault|failed to resolve proxy credentials|failed to get proxy secret|failed to create Azure Key Vault client')
        OR regexp_matches(said, '^Reconciler error: [Ss]ecrets? "[^"]*" not found') AND NOT regexp_matches(said, '-runner-\w{5}"|-listener')
        THEN 'secret-unreadable'
    WHEN regexp_matches(said, 'Observed a panic|^panic: |^fatal error: ') THEN 'panic'
    WHEN regexp_matches(said, 'problem running manager|unable to start manager|unable to create (controller|client)|unable to obtain (listener image|manager pod)|unable to set ?up |Could not wait for Cache to sync|leader election lost|^flag provided but not defined|^invalid value .* for flag|invalid --workqueue')
        THEN 'manager-failed'
    WHEN regexp_matches(said, 'summerwind|"(runnerdeployment|runnerreplicaset|runnerpod|horizontalrunnerautoscaler)":') THEN 'legacy-mode'
    -- Races between reconciles, which the controller retries.
    WHEN regexp_matches(said, 'the object has been modified|" already exists|actions\.github\.com \\?"[^"]*" not found|job still running|JobStillRunning|Pod is in failed phase')
        THEN 'harmless'
    WHEN regexp_matches(said, 'assigned job\\?"?[=:]') THEN 'target'
    WHEN regexp_matches(said, '"finished":\s*\d+,\s*"failed":') THEN 'runner-counts'
    WHEN regexp_matches(said, '(?i)rate limit exceeded for (installation|user) ID|/api/v3/|/_apis/|registration.token|access.token|runner.?scale.?set|runner group|/scalesets/|next message|message session|createSession|JIT config|actions (error|service)|github api error|from the service|config ?URL|Retryable client error|retrying request|giving up after|Application returned an error')
        -- "Error: " is how a job's own steps report, and they call GitHub too.
        OR NOT starts_with(said, 'Error: ') AND regexp_matches(said, '(https?://|lookup )[^/\s]*(github|ghe\.com)')
        THEN github_trouble(said)
END;
