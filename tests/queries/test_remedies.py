"""A remedy is for the line, and its command runs as it is pasted."""

import json

import pytest
import yaml

from forensics.analysis.answers.commands import Aim, runnable
from forensics.analysis.answers.placeholders import prose
from forensics.explanation import FixStep
from tests import in_process
from tests.queries.scenario import Scenario

TAINTED = "0/3 nodes are available: 1 node(s) had untolerated taint {node-role.kubernetes.io/control-plane: }, "
TAINTED += "2 node(s) had untolerated taint {team: ci}."
TOLERATION = {"tolerations": [{"key": "team", "operator": "Exists"}]}
NO_NAMES = dict.fromkeys(["namespace", "name", "runner", "pod", "pod_namespace", "scale_set", "detail"])


def untolerated(*taints):
    reasons = ", ".join(f"1 node(s) had untolerated taint {{{taint}: x}}" for taint in taints)
    return f"0/2 nodes are available: {reasons}."


UNSCHEDULABLE = {
    "build-x7k2p-runner-9qz4b": TAINTED,
    "docs-5c7d9f46-listener": TAINTED,
    "arc-gha-rs-controller-5c7d9f46b-q2xlt": TAINTED,
    "odd-x7k2p-runner-9qz4b": '0/1 nodes are available: untolerated taint {*a,"b#[: c}',
    "unwell-x7k2p-runner-9qz4b": untolerated("node.cilium.io/agent-not-ready", "node-role.kubernetes.io/control-plane"),
    "mixed-x7k2p-runner-9qz4b": untolerated("node.kubernetes.io/unreachable", "team"),
}


@pytest.fixture(scope="module")
def first_step(tmp_path_factory):
    """The first step of the remedy for each pod, by its name. No two pods are of one scale set."""
    scenario = Scenario(tmp_path_factory.mktemp("unschedulable"))
    for pod, message in UNSCHEDULABLE.items():
        scenario.event(10, "Pod", pod, "FailedScheduling", message)
    pods = list(UNSCHEDULABLE)
    return {pods[finding.evidence[0].line - 1]: finding.fix[0] for finding in scenario.explain().findings}


@pytest.mark.parametrize(
    ("pod", "place", "values"),
    [
        ("build-x7k2p-runner-9qz4b", "in template in", {"template": {"spec": TOLERATION}}),
        (
            "docs-5c7d9f46-listener",
            "in listenerTemplate in",
            {"listenerTemplate": {"spec": TOLERATION | {"containers": [{"name": "listener"}]}}},
        ),
        ("arc-gha-rs-controller-5c7d9f46b-q2xlt", "in the controller's Helm values", None),
    ],
)
def test_a_toleration_goes_where_the_failing_pod_is_configured(first_step, pod, place, values):
    step = first_step[pod]
    assert place in step.why
    assert (step.values and yaml.safe_load(step.values)) == values


def test_a_name_from_a_line_stays_one_string_in_yaml(first_step):
    values = yaml.safe_load(first_step["odd-x7k2p-runner-9qz4b"].values)
    assert values["template"]["spec"]["tolerations"][0]["key"] == '*a,"b#['


def test_a_step_for_older_versions_is_left_out(scenario):
    for name, version in (("old", "0.12.1"), ("new", "0.13.1")):
        scenario.scale_set(name).error(10, 'pods "a" is forbidden: exceeded quota: cpu', version=version)
    steps = {one.scale_set: [step.step for step in one.fix].count("now") for one in scenario.explain().findings}
    assert steps == {"ci/old": 2, "ci/new": 1}


@pytest.mark.parametrize(
    ("template", "names", "command"),
    [
        ("kubectl get pods -n {namespace} -l a=b,c={name}", {}, "kubectl get pods -A -l a=b"),
        ("kubectl get pods -n {namespace} -l c={name}", {"name": "x"}, "kubectl get pods -A -l c=x"),
        ("kubectl get pods -n {namespace} {name} -o wide", {"namespace": "ci"}, "kubectl get pods -n ci -o wide"),
        ("kubectl get pods -n {namespace}", {"namespace": "<namespace>"}, "kubectl get pods -A"),
        (
            "kubectl delete ephemeralrunner -n {namespace} {runner}",
            {"namespace": "ci"},
            "kubectl get ephemeralrunners -A",
        ),
        ("kubectl delete ephemeralrunner -n ci {runner}", {"runner": "--all"}, "kubectl get ephemeralrunners -A"),
        ("forensics logs {pod}", {}, None),
    ],
)
def test_without_a_name_a_listing_widens_and_a_change_becomes_a_search(template, names, command):
    assert runnable(FixStep("now", "Do it.", template), NO_NAMES | names, Aim()).command == command


def test_a_search_says_what_to_run_next():
    step = FixStep("now", "Do it.", "kubectl delete ephemeralrunner -n {namespace} {runner}")
    why = runnable(step, NO_NAMES | {"namespace": "ci"}, Aim("prod")).why
    assert why.endswith("kubectl --context prod delete ephemeralrunner -n ci <runner>")


@pytest.mark.parametrize(
    ("template", "sentence"),
    [
        ("A pod of {scale_set} failed: {detail}.", "A pod failed."),
        ("{scale_set} cannot pull its image ({detail}).", "The scale set cannot pull its image."),
        ("Runner {runner} of {scale_set} is stuck.", "Runner is stuck."),
    ],
)
def test_a_sentence_reads_without_its_values(template, sentence):
    assert prose(template, NO_NAMES) == sentence


@pytest.fixture(scope="module")
def store_of(tmp_path_factory):
    """For each cluster, a store with one pod that no node takes."""
    scenarios = {cluster: Scenario(tmp_path_factory.mktemp("cluster")) for cluster in ("prod eu", "label")}
    for cluster, scenario in scenarios.items():
        scenario.scale_set().event(10, "FailedScheduling", TAINTED)
        scenario.save(cluster=cluster)
    return {cluster: scenario.store.address for cluster, scenario in scenarios.items()}


@pytest.mark.parametrize(
    ("cluster", "flags", "start", "is_noted"),
    [
        ("prod eu", [], "kubectl --context 'prod eu' ", False),
        ("prod eu", ["--context", "other"], "kubectl --context 'prod eu' ", False),
        ("label", [], "kubectl get ", True),
        ("label", ["--context", "other"], "kubectl get ", True),
        ("label", ["--cluster", "label", "--context", "other"], "kubectl --context other ", False),
    ],
)
def test_a_command_goes_to_the_evidences_cluster(store_of, tmp_path, cluster, flags, start, is_noted):
    (tmp_path / "no-kubeconfig").write_text(yaml.safe_dump({"contexts": [{"name": "prod eu"}, {"name": "other"}]}))
    asked = ["--store", store_of[cluster], "--offline", "--format", "json"]
    answer = json.loads(in_process.run("explain", *asked, *flags).stdout)
    commands = [step["command"] for step in answer["findings"][0]["fix"] if step["command"]]
    assert commands
    assert all(command.startswith(start) for command in commands)
    assert any("cluster label" in note for note in answer["notes"]) == is_noted


def test_our_own_command_reads_the_same_data(
    scenario,
):
    build = scenario.scale_set()
    build.says(10, "the moon is in the wrong phase")
    build.pod_exits(11, 42)
    scenario.save()
    answer = json.loads(in_process.run("explain", "--from", "input", "--offline", "--format", "json").stdout)
    command = next(
        step["command"] for step in answer["findings"][0]["fix"] if "forensics logs" in (step["command"] or "")
    )
    assert "the moon" in in_process.run(*command.split()[1:]).stdout


def test_a_taint_of_an_unwell_node_is_never_tolerated(first_step):
    assert first_step["unwell-x7k2p-runner-9qz4b"].values is None
    assert yaml.safe_load(first_step["mixed-x7k2p-runner-9qz4b"].values) == {"template": {"spec": TOLERATION}}


def test_values_that_replace_the_list_of_containers_hold_a_runner_that_starts(scenario):
    scenario.write("paste.txt", 0, "Must not run interactively with sudo")
    (runner,) = yaml.safe_load(scenario.explain().findings[0].fix[0].values)["template"]["spec"]["containers"]
    assert runner.keys() == {"name", "image", "command", "securityContext"}


@pytest.mark.parametrize(
    ("template", "command"),
    [
        ("kubectl get ns && kubectl get no", "kubectl --context prod get ns && kubectl --context prod get no"),
        ("kubectl --context tools get ns", "kubectl --context tools get ns"),
        ("page-team --about {detail}", None),
    ],
)
def test_a_rules_own_command_keeps_its_meaning(template, command):
    assert runnable(FixStep("now", "Do it.", template), NO_NAMES, Aim("prod")).command == command


def test_a_listener_is_deleted_by_its_scale_set_where_its_namespace_is_unknown(scenario):
    record = (
        '{"AutoscalingRunnerSet": {"name":"build","namespace":"ci"}, "error": "registration token: Bad credentials"}'
    )
    scenario.write("paste.txt", 0, f"2026-03-02T10:00:00Z\tERROR\tReconciler error\t{record}")
    commands = [step.command or "" for step in scenario.explain().findings[0].fix]
    (delete,) = (one for one in commands if one.startswith("kubectl delete autoscalinglistener -A -l "))
    assert delete.endswith("scale-set-name=build,actions.github.com/scale-set-namespace=ci")
