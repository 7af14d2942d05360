"""Every kubectl command that a remedy can print, run through a shell against objects labelled as ARC labels them."""

import os
import re
import subprocess

import pytest

from forensics.analysis.answers.commands import Aim, runnable
from forensics.analysis.answers.links import LOOKS
from forensics.analysis.rules.catalogue import load_causes
from forensics.analysis.rules.wording import wordings
from tests.lab.cluster import wait_for
from tests.lab.manifests import (
    FOREVER,
    arc_object,
    controller_deployment,
    controller_pod,
    listener_pod,
    runner_pod,
    workflow_pod,
)

pytestmark = pytest.mark.cluster

RUNNER_SET, RUNNER = "build-x7k2p", "build-x7k2p-runner-9qz4b"
CHANGES = re.compile(r"kubectl --context \S+ (?:delete|patch|apply|annotate|label|scale|create) ")
# These look for something that may be in the way, and an empty list is an answer.
MAY_BE_EMPTY = re.compile(
    r"events|quota|limitrange|webhookconfig|storageclass|networkpol|persistentvolumeclaims|rolebindings|kube-dns|leases"
)
# The chart's own files, which the step before fetches.
NEEDS_FILES = re.compile(r" -f ")


def templates():
    steps = [one.step for row in wordings() for one in row.fix] + [
        step for cause in load_causes().causes for step in cause.fix
    ]
    steps += [look.step for look in LOOKS.values()]
    return [
        step for step in steps if (step.command or "").startswith("kubectl") and not NEEDS_FILES.search(step.command)
    ]


def install(cluster, system, runners):
    pod, listener = runner_pod(runners, RUNNER, FOREVER), listener_pod(system, runners, FOREVER)
    # It has restarted once, so it has a previous log.
    crashes_once = f"echo up; [ -e /dev/shm/ran ] || {{ touch /dev/shm/ran; exit 1; }}; {FOREVER}"
    controller = controller_pod(system, crashes_once, restartPolicy="Always")
    pod["spec"]["containers"].append(pod["spec"]["containers"][0] | {"name": "dind"})
    owned = [
        arc_object("AutoscalingRunnerSet", runners, "build", spec={"githubConfigSecret": "gh-auth"}),
        arc_object("EphemeralRunnerSet", runners, RUNNER_SET, spec={}),
        arc_object("EphemeralRunner", runners, RUNNER, spec={}),
        arc_object("AutoscalingListener", system, listener["metadata"]["name"], spec={}),
    ]
    for one, like in zip(owned, (pod, pod, pod, listener), strict=True):
        one["metadata"]["labels"] = like["metadata"]["labels"]
    deployment = controller_deployment(system, replicas=0)
    secret = {
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"namespace": runners, "name": "gh-auth", "labels": {"app.kubernetes.io/part-of": "gha-rs"}},
    }
    cluster.create(pod, listener, controller, workflow_pod(runners, RUNNER, FOREVER), deployment, secret, *owned)
    cluster.wait_for_phase(runners, RUNNER, "Running")
    cluster.wait_for_phase(system, listener["metadata"]["name"], "Running")
    wait_for(
        lambda: (
            cluster.get("pod", "-n", system, controller["metadata"]["name"])["status"]
            .get("containerStatuses", [{}])[0]
            .get("restartCount")
        )
    )
    return listener["metadata"]["name"]


def test_each_command_parses_and_finds_its_object(cluster, new_namespace):
    system, runners = new_namespace(), new_namespace()
    listener = install(cluster, system, runners)
    aim = Aim(cluster.kubectl("config", "current-context").strip())
    names = {"name": "build", "namespace": runners, "controller_namespace": system, "runner_set": RUNNER_SET}
    names |= {"runner": RUNNER, "pod": RUNNER, "pod_namespace": runners, "secret": "gh-auth", "detail": "gh-auth"}
    commands, some = set(), dict.fromkeys(names) | {"name": "build", "namespace": runners}
    for step in templates():
        own = {"pod": listener, "pod_namespace": system} if "autoscalinglistener " in step.command else {}
        own |= {"runner": RUNNER_SET} if "ephemeralrunnerset " in step.command else {}
        commands |= {runnable(step, values, aim).command for values in (names | own, some, dict.fromkeys(names))}
    failures = {}
    for command in sorted(commands):
        line = command + " --dry-run=server" * bool(CHANGES.match(command))
        environment = os.environ | {"KUBECONFIG": str(cluster.kubeconfig)}
        done = subprocess.run(["sh", "-c", line], capture_output=True, text=True, env=environment, timeout=60)
        found_nothing = "No resources found" in done.stdout + done.stderr or (
            "custom-columns" in line and done.stdout.count("\n") < 2
        )
        if done.returncode or "{" in re.sub(r"'[^']*'", "", line) or (found_nothing and not MAY_BE_EMPTY.search(line)):
            failures[line] = done.stderr
    assert len(commands) > 50
    assert failures == {}
