"""What the controller, the listener, GitHub and the deployment tools say, and the remedy that each gets."""

import json

import pytest

from tests.queries.scenario import confident, stamp

API = "https://10.96.0.1:443/apis/actions.github.com/v1alpha1/namespaces/ci/ephemeralrunnersets/build-x7k2p"
SCALING = "could not patch ephemeral runner set , patch JSON: {}, error: "
TOKEN = "failed to get runner registration token on refresh: "
CHART = "oci://ghcr.io/actions/actions-runner-controller-charts/gha-runner-scale-set"
WAITING = "Waiting for a runner to pick up this job...\n"


def listener(error):
    return f"2026/03/02 10:00:09 Application returned an error: {error}"


def answer(status, message):
    body = json.dumps({"message": message, "documentation_url": "https://docs.github.com/rest"}, indent=2)
    return listener(f'{TOKEN}github api error: StatusCode {status}, RequestID "A1": {body}')


def advice(finding):
    return " ".join([finding.summary, *(f"{step.why} {step.command}" for step in finding.fix if step.step == "now")])


FAULTS = {
    "proxy-answers-for-the-api": (
        listener(f'{SCALING}Patch "{API}": Forbidden'),
        "kube-api-unavailable",
        "(10.96.0.1) to proxy.noProxy",
    ),
    "api-certificate": (
        listener(f'{SCALING}Patch "{API}": x509: certificate signed by unknown authority'),
        "kube-api-unavailable",
        "noProxy",
    ),
    "api-hangs-up": (listener(f'{SCALING}Patch "{API}": EOF'), "kube-api-unavailable", "control plane"),
    "proxy-answers-for-github": (
        listener(f'{TOKEN}Post "https://api.github.com/x": Service Unavailable'),
        "github-unreachable",
        "proxy.https.url",
    ),
    "private-ca": (
        listener(f'{TOKEN}Post "https://git.acme.test/api/v3/x": x509: certificate signed by unknown authority'),
        "github-unreachable",
        "githubServerTLS",
    ),
    "bare-404": ("github api error: StatusCode 404", "github-auth-failed", "githubConfigUrl"),
    "revoked": (answer(401, "Bad credentials"), "github-auth-failed", "delete autoscalinglistener"),
    "reason-on-the-next-line": (
        answer(403, "The acme organization has an IP allow list enabled"),
        "github-auth-failed",
        "egress addresses",
    ),
    "sso": (answer(403, "Resource protected by organization SAML enforcement."), "github-auth-failed", "Configure SSO"),
    "clock": (answer(401, "'Issued at' claim ('iat') must be an Integer"), "github-auth-failed", "NTP"),
    "quota-as-403": (answer(403, "API rate limit exceeded for installation ID 7."), "github-rate-limited", "quota"),
    "missing-or-forbidden": (
        'failed to get kubernetes secret: "ci/gh-auth"',
        "secret-unavailable",
        "get secret -n ci gh-auth",
    ),
    "session": (
        listener('failed to get next message: actions error: StatusCode 404, AcivityId "a"'),
        "listener-session-lost",
        "new session",
    ),
    "helm-without-crds": (
        "Error: INSTALLATION FAILED: unable to build kubernetes objects from release manifest: "
        'no matches for kind "AutoscalingRunnerSet" in version "actions.github.com/v1alpha1"\n'
        "ensure CRDs are installed first",
        "crd-missing",
        "--server-side",
    ),
    "stale-login": (f"Error: failed to pull {CHART}: 403: denied", "chart-values-invalid", "helm registry logout"),
    "exit-code": (
        "2026-03-02T10:00:07Z\tINFO\tEphemeralRunner\tEphemeral runner container failed\t"
        '{"ephemeralrunner": {"name":"build-x7k2p-runner-9qz4m","namespace":"ci"}, "exitCode": 127}',
        "runner-exits-early",
        "not in the image",
    ),
    "listener-metrics": (
        "panic: runtime error: invalid memory address or nil pointer dereference\n\ngoroutine 1 [running]:\n"
        "github.com/actions/actions-runner-controller/cmd/ghalistener/app.New({{0xc0001, 0x1a}, 0x0})\n"
        "\t/src/app.go:73 +0x1",
        "chart-values-invalid",
        "listenerMetrics",
    ),
    "no-work-volume": (
        'AutoscalingRunnerSet.actions.github.com "a" is invalid: volumeClaimTemplate.spec: Required value',
        "chart-values-invalid",
        "kubernetesModeWorkVolumeClaim",
    ),
}


@pytest.mark.parametrize(("paste", "cause", "phrase"), FAULTS.values(), ids=FAULTS)
def test_a_paste_gets_one_cause_and_its_own_remedy(findings, cause, phrase):
    assert confident(findings) == [cause]
    assert phrase in advice(findings[0])


def test_other_software_and_routine_errors_prove_nothing(scenario):
    lines = [
        'Error: no matches for kind "ServiceMonitor" in version "monitoring.coreos.com/v1"',
        "ensure CRDs are installed first",
        'CustomResourceDefinition "prometheuses.monitoring.coreos.com" is invalid: metadata.annotations: Too long',
        'executing "shop/templates/web.yaml" at <.Values.image.tag>: nil pointer evaluating interface {}.tag',
        "apps Deployment shop web OutOfSync ignored (requires pruning)",
        "apiextensions.k8s.io CustomResourceDefinition autoscalinglisteners.actions.github.com OutOfSync",
        "Helm install failed for release arc/arc with chart gha-runner-scale-set@0.13.1: context deadline exceeded",
        'Get "https://shop.acme.test/api/v1/orders": dial tcp 192.0.2.1:443: i/o timeout',
        listener(f'{SCALING}Patch "{API}": context canceled'),
        '  "message": "Resource not accessible by integration",',
        'failed to delete message session: actions error: StatusCode 404, AcivityId "a"',
    ]
    scenario.write("paste.txt", 0, "\n".join(lines))
    assert confident(scenario.explain().findings) == []


@pytest.mark.parametrize(
    ("paste", "causes"), [(WAITING, ["job-not-assigned"]), (WAITING + "Job is about to start running", [])]
)
def test_a_wait_for_a_runner_is_a_hint_until_it_ends(findings, causes):
    assert [finding.cause for finding in findings] == causes


def test_a_listener_that_was_just_made_is_no_orphan(scenario):
    just_made, orphaned = scenario.scale_set("just-made"), scenario.scale_set("orphaned")
    just_made.controller(99, "Created a new AutoscalingListener resource", logger="AutoscalingRunnerSet")
    for build in (just_made, orphaned):
        error = f'autoscalinglisteners.actions.github.com "{build.name}-6c9f7d58-listener" already exists'
        build.error(100, error, "Failed to create AutoscalingListener resource", logger="AutoscalingRunnerSet")
    proven = [(one.scale_set, one.cause) for one in scenario.explain().findings if confident([one])]
    assert proven == [("ci/orphaned", "listener-orphaned")]


def test_a_pod_status_gets_the_meaning_of_its_exit_code(scenario):
    scenario.scale_set().pod_exits(100, 126)
    assert "cannot be executed" in scenario.explain().findings[0].summary


STUCK = [
    ("AutoscalingRunnerSet", "ci", "build"),
    ("EphemeralRunnerSet", "ci", "docs-b4b4b"),
    ("EphemeralRunner", "ci", "web-x7k2p-runner-9qz4m"),
    ("AutoscalingListener", "arc", "gpu-6c9f7d58-listener"),
]


def test_only_the_stuck_object_loses_its_finalizers(scenario):
    for kind, namespace, name in STUCK:
        owner = scenario.scale_set(name.partition("-")[0]).declare()
        metadata = {"name": name, "namespace": namespace, "labels": owner.labels}
        scenario.watched(300, kind, metadata | {"deletionTimestamp": stamp(300), "finalizers": ["a"]}, spec={})
    scenario.last_until(900)
    findings = [finding for finding in scenario.explain().findings if finding.cause == "finalizer-stuck"]
    for kind, namespace, name in STUCK:
        (stuck,) = (finding for finding in findings if finding.scale_set == f"ci/{name.partition('-')[0]}")
        patches = [step.command.split(" --type")[0] for step in stuck.fix if "patch" in (step.command or "")]
        assert patches == [f"kubectl patch {kind.lower()} -n {namespace} {name}"]
