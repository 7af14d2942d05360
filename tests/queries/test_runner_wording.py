"""Pastes from the runner, the container hook and Docker: the one cause, and the words of its cure."""

import pytest

from tests.queries.scenario import confident

HOOK_BLAMED = """
Error: Process completed with exit code 1.
Error: Executing the custom container implementation failed. Please contact your self hosted runner administrator."""
ENDS = "\nRunner listener exit with terminated error, stop the service, no retry needed.\nExiting runner..."
NOT_CREATED = "Error: failed to create job pod: "
FAILED = "Error: pod failed to come online with error: Error: Pod <pod> is unhealthy with phase status Failed"
DENIED = 'pods is forbidden: User "system:serviceaccount:ci:build-gha-rs-kube-mode" cannot create resource "pods"'
NO_DAEMON = "Cannot connect to the Docker daemon at unix:///var/run/docker.sock. Is the docker daemon running?"
BROKER = "[RUNNER 2026-03-02 10:05:05Z ERR  BrokerServer] "
WORK_DENIED = "System.UnauthorizedAccessException: Access to the path '/home/runner/_work/_tool' is denied."


@pytest.mark.parametrize(
    ("paste", "cause", "cure"),
    [
        (NOT_CREATED + 'pods "<pod>" is forbidden: exceeded quota: cpu' + HOOK_BLAMED, "job-pod-failed", "quota"),
        (
            NOT_CREATED + 'pods "a" is forbidden: error looking up service account ci/x',
            "job-pod-failed",
            "HOOK_TEMPLATE",
        ),
        (FAILED + "\nOutOfcpu: Node didn't have enough resource: cpu", "job-pod-failed", "USE_KUBE_SCHEDULER"),
        (FAILED.replace("status Failed", "status Pending"), "job-pod-failed", "PREPARE_JOB_TIMEOUT"),
        (NOT_CREATED + DENIED + HOOK_BLAMED, "rbac-denied", "serviceAccountName"),
        (NOT_CREATED + "HTTP-Code: 403\nMessage: Forbidden\nBody: " + DENIED, "rbac-denied", "serviceAccountName"),
        (
            'User "system:serviceaccount:ci:build-gha-rs-no-permission"\ncannot patch resource "jobs"',
            "rbac-denied",
            "just what the job does",
        ),
        ("Error: HttpError: HTTP request failed" + HOOK_BLAMED, "container-hook-failed", "service account"),
        ("Error: Jobs without a job container are forbidden", "container-hook-failed", "REQUIRE_JOB_CONTAINER"),
        ("Error: EACCES: permission denied, open '/__w/_temp/a'" + HOOK_BLAMED, "work-dir-not-writable", "runAsUser"),
        ("Error: TypeError: x is not iterable" + HOOK_BLAMED, "container-hook-failed", "debug"),
        ("Error: read ECONNRESET" + HOOK_BLAMED, "container-hook-failed", "control plane"),
        ("[UnhandledPromiseRejection: rejected with #<Object>]" + HOOK_BLAMED, "container-hook-failed", "debug"),
        ("Error: connect ECONNREFUSED ::1:8080" + HOOK_BLAMED, "container-hook-failed", "automountServiceAccountToken"),
        (WORK_DENIED + "\nError: HttpError: HTTP request failed", "work-dir-not-writable", "fsGroup"),
        (
            "failed to start daemon: iptables v1.8.10 (nf_tables): Could not fetch rule set\n" + NO_DAEMON + ENDS,
            "sidecar-failed",
            "DOCKER_IPTABLES_LEGACY",
        ),
        (
            "failed to start daemon: mkdir /var/lib/docker/tmp: no space left on device\n" + NO_DAEMON,
            "disk-full",
            "disk",
        ),
        ("Error: cpToPod failed after 30 attempts: {}\ntar: a: No space left on device", "disk-full", "storage"),
        ("dial unix /var/run/docker.sock: connect: permission denied", "docker-broken", "DOCKER_GROUP_GID"),
        ("Must not run interactively with sudo\nExiting runner...", "runner-exits-early", "RUNNER_ALLOW_RUNASROOT"),
        (
            "An error occurred: Runner version v2.301.0 is deprecated and cannot receive messages." + ENDS,
            "runner-outdated",
            "image",
        ),
        ("Failed to create session. Forbidden by the IP allow list" + ENDS, "github-auth-failed", "allow list"),
        (
            BROKER + "System.Net.Http.HttpRequestException: The SSL connection could not be established, see inner\n"
            " ---> AuthenticationException: The remote certificate is invalid: PartialChain" + ENDS,
            "github-unreachable",
            "runnerMountPath",
        ),
        (
            "[WORKER 2026-03-02 10:04:00Z INFO HostContext] Runner will be shutdown for UserCancelled",
            "pod-disrupted",
            "evict",
        ),
    ],
)
def test_the_root_comes_first_and_alone_with_its_cure(findings, cause, cure):
    first, *others = findings
    assert confident([first]) == [cause]
    assert set(confident(others)) <= set(first.led_to)
    assert cure in " ".join(step.why for step in first.fix if step.step == "now")


ROUTINE_PASTES = [
    "Error: failed to run script step: command terminated with non-zero exit code: exit code 2" + HOOK_BLAMED,
    "/home/runner/_work/_temp/a.sh: line 1: /home/runner/_work/shop/shop/build.sh: Permission denied",
    "/__w/_temp/5d1c.sh: line 2: cargo: not found",
    "Error: ENOSPC: System limit for number of file watchers reached",
    "Error: connect ECONNREFUSED 127.0.0.1:5432",
    "Error response from daemon: manifest for acme/shop:9 not found: manifest unknown",
    'time="2026-03-02T10:00:11Z" level=warning msg="no NAT" error="iptables failed: Table does not exist"',
    NO_DAEMON + "\n2026-03-02 10:00:13Z: Listening for Jobs",
    "Runner listener exit with retryable error, re-launch runner in 5 seconds.\nListening for Jobs",
    "[RUNNER 2026-03-02 10:04:00Z INFO HostContext] Runner will be shutdown for UserCancelled",
    BROKER + "System.Net.Sockets.SocketException (125): Operation canceled",
    "Error: The operation was canceled.",
    "2026-03-02T10:00:20.1234567Z AuthenticationException: The remote certificate is invalid: UntrustedRoot",
    "System.Net.Http.HttpRequestException: Connection refused (localhost:5000)",
    "Error: connect ECONNREFUSED 127.0.0.1:8080",
    "HttpRequestException: Connection refused (cart.internal:443)\nError: Process completed with exit code 1.",
    "Error: TypeError: x is not iterable\nError: failed to run script step: non-zero exit code 1" + HOOK_BLAMED,
    "sh: 1: /home/runner/_work/shop/shop/node_modules/.bin/jest: Permission denied",
    "  ✓ retries an upload on ENOSPC (4 ms)",
    "scp: /srv/shop/release.tgz: No space left on device",
    "[Heartbeat] websocket connected",
    'Error: creating the state machine (billing-workflow): Invalid value: "x"',
    "Error: ENOENT: no such file or directory, open 'k8s/pod-template.yaml'",
    '"message": "Resource not accessible by integration",\nError: Process completed with exit code 1.',
    'mount: permission denied\ntime="2026-03-02T10:00:12Z" level=info msg="Daemon has completed initialization"',
    '2026-03-02T10:00:00Z\tERROR\tReconciler error\t{"controller": "externalsecret", '
    '"error": "secrets \\"db\\" not found"}',
]


def test_a_routine_line_or_a_workflows_own_error_is_no_finding(scenario):
    """Each is a file of its own. The one real fault among them shows that they mask nothing."""
    for number, paste in enumerate(paste for paste in ROUTINE_PASTES if "\n" not in paste):
        scenario.write(f"{number}.txt", 0, paste)
    scenario.write("paste.txt", 0, NO_DAEMON)
    findings = scenario.explain().findings
    assert [{quote.source for quote in finding.evidence} for finding in findings] == [{"paste.txt"}]


@pytest.mark.parametrize("paste", [paste for paste in ROUTINE_PASTES if "\n" in paste])
def test_an_error_that_the_next_line_excuses_is_no_finding(findings):
    assert findings == []


@pytest.mark.parametrize(
    ("paste", "cause"),
    [
        ("Error: failed to run script step: command terminated with non-zero exit code: exit code 137", "oom-killed"),
        ("#6 131.2 fatal: gnutls_handshake() failed: Error in the pull function.", "docker-broken"),
        ("The self-hosted runner: a lost communication with the server.", "pod-disrupted"),
    ],
)
def test_a_symptom_is_only_a_hint(findings, cause):
    assert [(one.cause, one.confidence) for one in findings] == [(cause, "possible")]


def test_a_job_that_succeeds_survived_what_it_printed(scenario):
    build = scenario.scale_set()
    build.start_runner(10)
    build.take_job(20, 7)
    build.says(30, "write /mnt/tiny/a: no space left on device")
    build.says(40, "Job compile completed with result: Succeeded")
    assert scenario.explain().findings == []


def test_a_denied_hook_is_blamed_for_its_own_job(scenario):
    build = scenario.scale_set()
    build.start_runner(10)
    build.take_job(20, 7)
    build.says(30, "##[error]" + NOT_CREATED + DENIED)
    build.run(7, 5, started=20, conclusion="failure")
    findings = scenario.explain(7).findings
    assert confident(findings) == ["job-pod-failed"]
    assert "serviceAccountName" in findings[0].fix[0].why
