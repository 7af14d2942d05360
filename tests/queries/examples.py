"""For each cause, what must match and what must not. An example acts on a scale set of its own.

A near miss names the causes that it should get instead, if any.
"""

from tests.queries.scenario import SECRET_ERROR, WITHHELD, stamp

END = 900
TOKEN = "failed to get runner registration token on refresh: "
SESSION = "failed to create session: failed to do the session request: "
POLL = 'failed to get message: failed to get next message: Get "https://broker.actions.githubusercontent.com/message": '
PATCH = 'could not patch ephemeral runner set , patch JSON: {"spec":{"replicas":1}}, error: '
FORBIDDEN = 'secrets "gh-auth" is forbidden: User "system:serviceaccount:arc:arc" cannot get resource "secrets"'
PULL = 'Failed to pull image "ghcr.io/acme/runner:9": '
NO_NODE = "0/4 nodes are available: 4 Insufficient memory."
NO_SECRET = 'MountVolume.SetUp failed for volume "ca" : secret "ca" not found'
NO_ADDRESS = "Failed to create pod sandbox: plugin type=aws-cni failed: failed to assign an IP address to container"
DRAIN = "Latest runner set spec hash does not match the current autoscaling runner set. Waiting for the running and"
ARS = "AutoscalingRunnerSet"


def error(text, **more):
    return lambda s: s.error(600, text, **more)


def fatal(text):
    return lambda s: s.listener_dies(700, text)


def info(message, **more):
    return lambda s: s.controller(700, message, **more)


def event(reason, message, seconds=600, **more):
    return lambda s: s.event(seconds, reason, message, **more)


def says(text, seconds=700, **more):
    return lambda s: s.says(seconds, text, **more)


def exits(code, reason="Error", **more):
    return lambda s: s.pod_exits(700, code, reason, **more)


def waits(reason, message=""):
    return lambda s: s.pod(600, {"waiting": {"reason": reason, "message": message}})


def status(**fields):
    return lambda s: s.runner_status(600, **fields)


def polls(assigned, limit=10, until=END):
    return lambda s: [s.poll(seconds, assigned, limit) for seconds in range(450, until, 50)]


def queued(**more):
    return lambda s: s.declare().queue(7, 460, **more)


def both(*acts):
    return lambda s: [act(s) for act in acts]


def busy(s):
    s.start_runner(100)
    s.take_job(110, 5)


def idle(s):
    s.start_runner(100)


def answers_again(s):
    s.poll(703)
    s.poll(753)


def scaled_down(s):
    for runner in range(3):
        s.start_runner(100, runner)
        s.pod_exits(700, 0, "Completed", runner=runner)


def clean_exits(count, with_jobs=False):
    def act(s):
        for runner in range(count):
            s.says(700 + 5 * runner, "Running job: compile" if with_jobs else "Exiting runner...", runner)
            s.pod_exits(701 + 5 * runner, 0, "Completed", runner=runner)

    return act


def deleting(since):
    metadata = {"deletionTimestamp": stamp(since), "finalizers": ["autoscalingrunnerset.actions.github.com/finalizer"]}
    return lambda s: s.declare(since, "MODIFIED", metadata)


def objects_without_listener(replicas, **runner_status):
    def act(s):
        s.declare(600, status={"phase": "Pending"})
        metadata = {"name": s.runner_set, "namespace": s.namespace, "labels": s.labels}
        s.scenario.watched(600, "EphemeralRunnerSet", metadata, spec={"replicas": replicas})
        s.runner_status(600, phase="Running", runnerId=3, **runner_status)

    return act


def probes(until):
    message = "Startup probe failed: container dind is not up"
    return lambda s: [s.event(seconds, "Unhealthy", message) for seconds in range(500, until, 10)]


def listener_away(s):
    s.scenario.controller(0, f'{stamp(0)}\tINFO\tUpdate strategy set to:\t{{"updateStrategy": "eventual"}}')
    metadata = {"name": f"{s.name}-5c7d9f46-listener", "namespace": "arc", "labels": s.labels}
    s.scenario.watched(300, "AutoscalingListener", metadata | {"creationTimestamp": stamp(0)}, "DELETED")
    s.scenario.watched(500, "AutoscalingListener", metadata | {"creationTimestamp": stamp(500), "uid": s.name}, "ADDED")


BOOTS = "[RUNNER 2026-03-02 10:05:00Z INFO BrokerMessageListener] Attempt to create session."
STARTS = event("Started", "Started container runner", 604, severity="Normal")
DISRUPTED = [{"type": "DisruptionTarget", "status": "True", "reason": "PreemptionByScheduler"}]
UNSCHEDULED = [{"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "message": NO_NODE}]

MATCHES = {
    "secret-unavailable": [
        error(SECRET_ERROR),
        error('secrets "gh-auth" not found', message="Failed to find GitHub config secret.", logger=ARS),
        error('failed to get actions client for generating JIT config: failed to get secret: secrets "a" not found'),
        error('failed to resolve secret: Get "https://v.vault.azure.net/secrets/a": dial tcp: no such host'),
    ],
    "secret-invalid": [
        error("failed to resolve app config: failed to validate config: no credentials provided: either a PAT or"),
        error("must provide secret with only PAT or GitHub App Auth to avoid ambiguity in client behavior"),
        error(TOKEN + "failed to parse RSA private key from PEM: invalid key"),
        error('failed to resolve app config: strconv.ParseInt: parsing "x": invalid syntax'),
        fatal("GitHub auth credential is missing, token length: '0'"),
    ],
    "github-auth-failed": [
        error(TOKEN + 'github api error: StatusCode 401, RequestID "A": {"message":"Bad credentials"}'),
        fatal(TOKEN + 'request POST https://api.github.com/orgs/a/registration-token failed(status="404 Not Found")'),
        error("failed to get access token for GitHub App auth (403 Forbidden)"),
    ],
    "github-unreachable": [
        error(
            TOKEN + 'Post "https://ghe.acme.test/api/v3/x": tls: failed to verify certificate: x509: unknown authority'
        ),
        fatal(POLL + "dial tcp: lookup broker.actions.githubusercontent.com on 10.0.0.10:53: no such host"),
        says("2026-03-02 10:11:40Z: Runner connect error: The SSL connection could not be established. Retrying."),
    ],
    "github-rate-limited": [
        error(TOKEN + 'github api error: StatusCode 403, RequestID "A": API rate limit exceeded for installation ID 1'),
        fatal(SESSION + 'request POST https://api.github.com/x failed(status="429 Too Many Requests")'),
    ],
    "github-service-error": [
        error('failed to generate JIT config with Actions service error: actions error: StatusCode 503, AcivityId ""'),
        fatal(POLL + "GET https://broker.actions.githubusercontent.com/message giving up after 5 attempt(s)"),
        fatal('failed to get next message: actions error: StatusCode 200, AcivityId "": EOF'),
    ],
    "scale-set-misregistered": [
        fatal(
            SESSION + "StatusCode 404: RunnerScaleSetNotFoundException: No runner scale set found with identifier 4."
        ),
        error('no runner group found with name "gpu"', message="Failed to get runner group by name", logger=ARS),
    ],
    "no-matching-scale-set": [both(lambda s: s.declare(), lambda s: s.declare(300, "DELETED").queue(7, 460))],
    "waiting-on-github-gate": [queued(status="waiting"), queued(status="pending")],
    "job-not-assigned": [both(queued(), polls(0))],
    "listener-deadlock": [
        info(WITHHELD, logger=ARS, running=2, pending=0),
        both(idle, info(WITHHELD, logger=ARS, running=1, pending=0)),
        objects_without_listener(replicas=1),
        both(idle, listener_away),
    ],
    "listener-draining": [
        info(DRAIN, logger=ARS, running=1, pending=0),
        info("Ephemeral runner set spec changed but runners are still active; deleting listener", logger=ARS),
        objects_without_listener(replicas=0, workflowRunId=5),
        both(busy, listener_away),
    ],
    "listener-session-conflict": [fatal(SESSION + 'actions error: StatusCode 409, AcivityId "": Conflict')],
    "listener-stale-runner-set": [fatal(PATCH + 'ephemeralrunnersets.actions.github.com "old" not found')],
    "listener-stalled": [
        fatal(POLL + "context deadline exceeded (Client.Timeout exceeded while awaiting headers)"),
        both(lambda s: s.poll(100), lambda s: s.listener(800, "refreshing token")),
    ],
    "rbac-denied": [error(FORBIDDEN), fatal(PATCH + FORBIDDEN)],
    "kube-api-unavailable": [
        fatal(PATCH + 'Patch "https://10.96.0.1:443/apis/actions.github.com/v1alpha1/x": dial tcp: i/o timeout'),
        error("failed to create secret: etcdserver: request timed out"),
    ],
    "controller-crashed": [info("Observed a panic in reconciler: index out of range", logger=ARS)],
    "version-mismatch": [
        info("Autoscaling runner set version doesn't match the build version. Deleting the resource.", logger=ARS),
        error('EphemeralRunner.actions.github.com "a" is invalid: status.failures.b: Invalid value: "string"'),
    ],
    "finalizer-stuck": [deleting(since=300)],
    "max-runners-reached": [polls(7, limit=5), both(busy, queued(), lambda s: s.declare(1, maxRunners=1))],
    "backoff-exhausted": [
        info("EphemeralRunner has failed more than 5 times. Marking it as failed"),
        info("EphemeralRunner has failed more than 5 times. Deleting ephemeral runner so it can be re-created"),
        status(phase="Failed", reason="TooManyPodFailures"),
        status(failures=dict.fromkeys("abcdef", stamp(590))),
    ],
    "runner-stuck": [
        says(BOOTS, 300),
        both(status(runnerId=3), lambda s: s.pod(100, change="ADDED"), lambda s: s.pod(110, change="DELETED")),
    ],
    "pod-rejected": [
        error('pods "a" is forbidden: exceeded quota: team, requested: cpu=2'),
        error('admission webhook "policy.acme.test" denied the request: no privileged pods'),
        error('pods "a" is forbidden: error looking up service account ci/runner: serviceaccount "runner" not found'),
        status(phase="Failed", reason="InvalidPod", message="Failed to create the pod"),
        event("OutOfcpu", "Node didn't have enough resource: cpu"),
    ],
    "pod-unschedulable": [event("FailedScheduling", NO_NODE), lambda s: s.pod(600, conditions=UNSCHEDULED)],
    "image-pull-failed": [waits("ImagePullBackOff"), event("Failed", PULL + "not found")],
    "volume-unavailable": [
        event("FailedMount", NO_SECRET),
        event("FailedAttachVolume", 'Multi-Attach error for volume "pvc-1" Volume is already exclusively attached'),
        waits("CreateContainerConfigError", 'secret "npm" not found'),
    ],
    "pod-network-failed": [event("FailedCreatePodSandBox", NO_ADDRESS)],
    "sidecar-failed": [
        exits(1, container="init-dind-externals"),
        probes(until=600),
        event("Killing", "Init container dind failed startup probe", severity="Normal"),
        says("failed to start daemon: Error initializing network controller", container="dind"),
    ],
    "runner-exits-early": [
        exits(1),
        exits(128, "StartError"),
        info("Ephemeral runner container failed", exitCode=127),
        says("Must not run interactively with sudo"),
        says("exec /home/runner/run.sh: exec format error"),
        clean_exits(3),
        both(polls(2, limit=1), clean_exits(1)),
    ],
    "runner-outdated": [
        says("An error occured: Runner version v2.300.0 is deprecated and cannot receive messages."),
        status(phase="Outdated"),
        exits(7),
    ],
    "runner-registration-lost": [
        says(
            "Failed to create a session. The runner registration has been deleted from the server, please re-configure."
        ),
        says("A session for this runner already exists."),
    ],
    "oom-killed": [exits(137, "OOMKilled"), both(busy, exits(137, "OOMKilled", container="dind"))],
    "pod-disrupted": [
        both(busy, lambda s: s.pod(700, conditions=DISRUPTED), exits(143)),
        lambda s: s.pod(700, phase="Failed", reason="Evicted", message="The node was low on resource: memory."),
        event("Evicted", "Evicted pod: Underutilized", severity="Normal"),
    ],
    "job-pod-failed": [
        both(busy, says("##[error]Error: pod failed to come online with error: backoff timeout")),
        both(busy, event("Failed", PULL + "not found", suffix="-workflow")),
    ],
    "work-dir-not-writable": [
        says("System.UnauthorizedAccessException: Access to the path '/home/runner/_work/_temp' is denied."),
        says("Error: EACCES: permission denied, open '/__w/_temp/_runner_file_commands/set_env'"),
    ],
    "crd-missing": [error('no matches for kind "EphemeralRunnerSet" in version "actions.github.com/v1alpha1"')],
    "chart-values-invalid": [error("failed to parse proxy https url: missing scheme")],
    "gitops-conflict": [event("ResourceUpdated", "AutoscalingListener pruned")],
    "ca-bundle-unavailable": [error('failed to get tls config: failed to get configmap ca: configmaps "ca" not found')],
    "listener-orphaned": [error('autoscalinglisteners.actions.github.com "a-5c7d9f46-listener" already exists')],
    "listener-session-lost": [fatal(POLL + "RunnerScaleSetSessionExpiredException: The session is gone.")],
    "container-hook-failed": [both(busy, says("##[error]Jobs without a job container are forbidden on this runner"))],
    "docker-broken": [both(busy, says("permission denied while trying to connect to the Docker daemon socket"))],
    "disk-full": [both(busy, says("write /home/runner/_work/a: no space left on device"))],
}

NEAR_MISSES = {
    "secret-unavailable": [
        (error("failed to get secret: " + FORBIDDEN), ["rbac-denied"]),
        (event("FailedMount", NO_SECRET), ["volume-unavailable"]),
        (both(error(SECRET_ERROR), lambda s: s.start_runner(603)), []),
    ],
    "secret-invalid": [(error(TOKEN + "github api error: StatusCode 401"), ["github-auth-failed"])],
    "github-auth-failed": [
        (error(TOKEN + "StatusCode 403: You have exceeded a secondary rate limit"), ["github-rate-limited"]),
        (event("Failed", PULL + "401 Unauthorized"), ["image-pull-failed"]),
        (fatal(POLL + "StatusCode 401: message queue token expired"), []),
    ],
    "github-unreachable": [
        (fatal(POLL + "context canceled"), []),
        (both(fatal(POLL + "read tcp 10.0.0.2:4->140.82.1.1:443: connection reset by peer"), answers_again), []),
        (says("2026-03-02T10:11:40.1234567Z System.Net.Http.HttpRequestException: Connection refused"), []),
        (says('Get "https://api.github.com/meta": dial tcp 10.0.0.1:443: connection refused'), []),
        (event("Failed", PULL + "dial tcp: i/o timeout"), ["image-pull-failed"]),
    ],
    "github-rate-limited": [(event("Failed", PULL + "429 Too Many Requests: rate limit"), ["image-pull-failed"])],
    "github-service-error": [(fatal(POLL + "giving up after 1 attempt(s): context canceled"), [])],
    "scale-set-misregistered": [(error('ephemeralrunnersets.actions.github.com "a" not found'), [])],
    "no-matching-scale-set": [(queued(), [])],
    "waiting-on-github-gate": [(lambda s: s.declare().run(7, 800), [])],
    "job-not-assigned": [(both(queued(), polls(1)), []), (both(queued(), polls(0, until=560)), [])],
    "listener-deadlock": [
        (both(busy, info(WITHHELD, logger=ARS, running=1, pending=0)), ["listener-draining"]),
        (both(objects_without_listener(replicas=1), polls(0)), []),
    ],
    "listener-draining": [
        (info("Latest runner set spec hash does not match. Creating a new runner set", logger=ARS), [])
    ],
    "listener-session-conflict": [(says("A session for this runner already exists."), ["runner-registration-lost"])],
    "listener-stale-runner-set": [
        (fatal(PATCH + "the server is currently unable to handle it"), ["kube-api-unavailable"])
    ],
    "listener-stalled": [(polls(0), []), (lambda s: s.poll(100), [])],
    "rbac-denied": [(error('pods "a" is forbidden: violates PodSecurity "restricted:latest"'), ["pod-rejected"])],
    "kube-api-unavailable": [
        (error(TOKEN + 'Post "https://ghe.acme.test/api/v3/x": dial tcp: connection refused'), ["github-unreachable"]),
        (error('Operation cannot be fulfilled on pods "a": the object has been modified'), []),
    ],
    "controller-crashed": [(says("panic: runtime error: index out of range"), [])],
    "version-mismatch": [(status(phase="Outdated", reason="Outdated"), ["runner-outdated"])],
    "finalizer-stuck": [(deleting(since=END - 20), []), (both(busy, deleting(since=300)), [])],
    "max-runners-reached": [(polls(5, limit=5), []), (polls(4, limit=5), [])],
    "backoff-exhausted": [(info("Backing off the next reconciliation due to failure"), [])],
    "runner-stuck": [(both(says(BOOTS, 99), idle), []), (says(BOOTS, END - 30), []), (status(phase="Running"), [])],
    "pod-rejected": [(error('pods "a" already exists'), [])],
    "pod-unschedulable": [
        (both(event("FailedScheduling", NO_NODE), STARTS), []),
        (
            both(
                event("FailedScheduling", NO_NODE),
                event("TriggeredScaleUp", "pod triggered scale-up: [{pool 0->1 (max: 9)}]", 605, severity="Normal"),
                event("Scheduled", "Successfully assigned ci/a to node-1", 720, severity="Normal"),
            ),
            [],
        ),
        (
            event("FailedScheduling", "0/4 nodes are available: pod has unbound immediate PersistentVolumeClaims."),
            ["volume-unavailable"],
        ),
    ],
    "image-pull-failed": [(both(event("Failed", PULL + "EOF"), STARTS), []), (waits("ContainerCreating"), [])],
    "volume-unavailable": [
        (
            both(event("FailedScheduling", "0/4 nodes are available: waiting for ephemeral volume controller"), STARTS),
            [],
        ),
    ],
    "pod-network-failed": [(both(event("FailedCreatePodSandBox", NO_ADDRESS), STARTS), [])],
    "sidecar-failed": [
        (exits(0, "Completed", container="init-dind-externals"), []),
        (probes(until=540), []),
        (both(probes(until=600), STARTS), []),
        (both(says("Cannot connect to the Docker daemon at unix:///var/run/docker.sock.", 99), idle), []),
    ],
    "runner-exits-early": [
        (clean_exits(3, with_jobs=True), []),
        (clean_exits(1), []),
        (scaled_down, []),
        (both(lambda s: s.pod(690, {"running": {}}, metadata={"deletionTimestamp": stamp(690)}), exits(143)), []),
        (both(exits(1), lambda s: s.start_runner(705)), []),
    ],
    "runner-outdated": [(says("Current runner version: '2.300.0'"), [])],
    "runner-registration-lost": [(says("[RUNNER 2026-03-02 10:11:40Z ERR  BrokerServer] TaskCanceledException"), [])],
    "oom-killed": [(exits(137), []), (exits(1), ["runner-exits-early"])],
    "pod-disrupted": [(both(idle, says("Runner will be shutdown for UserCancelled")), [])],
    "job-pod-failed": [(both(busy, says("##[error]Executing the custom container implementation failed.")), [])],
    "work-dir-not-writable": [(says("mkdir: cannot create directory '/etc/app': Permission denied"), [])],
    "crd-missing": [(error('no matches for kind "ServiceMonitor" in version "monitoring.coreos.com/v1"'), [])],
    "chart-values-invalid": [(says("##[error]UPGRADE FAILED: Deployment.apps shop is invalid"), [])],
    "gitops-conflict": [(event("ResourceUpdated", "ConfigMap shop pruned"), [])],
    "ca-bundle-unavailable": [(error(TOKEN + "x509: certificate signed by unknown authority"), ["github-unreachable"])],
    "listener-orphaned": [(error('pods "a-5c7d9f46-listener" already exists'), [])],
    "listener-session-lost": [(error("failed to delete message session: StatusCode 400, SessionExpired"), [])],
    "container-hook-failed": [(says("##[error]failed to run script step: non-zero exit code 1"), [])],
    "docker-broken": [(says("Error response from daemon: No such image: shop", container="runner"), [])],
    "disk-full": [(says("inotify_add_watch: no space left on device"), [])],
}
