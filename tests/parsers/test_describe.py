import re
import textwrap
from datetime import datetime

import pytest

from tests.importer.recording import pick

POD = """\
Name:             build-x7k2p-runner-9qz4m
Namespace:        ci
Node:             node-1/10.0.0.4
Start Time:       Mon, 02 Mar 2026 11:00:00 +0100
Labels:           actions.github.com/scale-set-name=build
                  actions.github.com/scale-set-namespace=ci
Annotations:      <none>
Status:           Failed
Controlled By:    EphemeralRunner/build-x7k2p-runner-9qz4m
Init Containers:
  dind:
    Image:          docker:dind
    State:          Waiting
      Reason:       CrashLoopBackOff
    Last State:     Terminated
      Reason:       Error
      Message:      cannot start
the daemon gave up

      Exit Code:    1
    Ready:          False
    Restart Count:  3
Containers:
  runner:
    Container ID:  containerd://abc
    Image:         ghcr.io/actions/actions-runner:2.333.0
    Command:
      /home/runner/run.sh
    State:          Terminated
      Reason:       OOMKilled
      Exit Code:    137
      Finished:     Mon, 02 Mar 2026 11:04:00 +0100
    Limits:
      memory:  1Gi
    Environment:
      DB_URL:  canary
    Mounts:
      /home/runner/_work from work (rw)
Conditions:
  Type    Status
  Ready   False
Volumes:
  work:
    Type:    EmptyDir (a temporary directory)
QoS Class:   Burstable
Events:
  Type     Reason     Age               From               Message
  ----     ------     ----              ----               -------
  Normal   Scheduled  5m                default-scheduler  Successfully assigned ci/build-x7k2p-runner-9qz4m to node-1
  Warning  BackOff    30s (x3 over 4m)  kubelet            spec.initContainers{dind}: Back-off restarting
"""
RUNNER = """\
Name:         build-x7k2p-runner-9qz4m
Namespace:    ci
API Version:  actions.github.com/v1alpha1
Kind:         EphemeralRunner
Metadata:
  Finalizers:
    ephemeralrunner.actions.github.com/finalizer
  Resource Version:  17
  UID:               u-1
Spec:
  Github Config URL:  https://github.com/acme
  Spec:
    Containers:
      Env:
        Name:   DB_URL
        Value:  canary
        Name:   OTHER
      Name:     runner
Status:
  Failures:
    0a1b2c3d-0000-4000-8000-000000000001:  true
  Message:          Pod has failed to start more than 5 times: 
  Phase:            Failed
  Runner Id:        7
  Workflow Run Id:  42
Events:             <none>
"""  # noqa: W291
UNINDENTED = re.sub(r"(?m)^ +", "", re.sub(" +", " ", POD))


@pytest.mark.parametrize("text", [POD, textwrap.indent(POD, "    "), UNINDENTED])
def test_a_pod(load, text):
    imported = load(f"Look:\n{text}Any idea?")
    (pod,) = imported.bodies
    assert pick(imported.objects, "kind", "line", "scale_set") == [("Pod", 2, "ci/build")]
    ending = {"reason": "Error", "message": "cannot start\nthe daemon gave up", "exitCode": 1}
    assert pod["status"] == {
        "phase": "Failed",
        "startTime": "2026-03-02T10:00:00Z",
        "conditions": [{"type": "Ready", "status": "False"}],
        "initContainerStatuses": [
            {
                "name": "dind",
                "state": {"waiting": {"reason": "CrashLoopBackOff"}},
                "lastState": {"terminated": ending},
                "ready": False,
                "restartCount": 3,
            }
        ],
        "containerStatuses": [
            {
                "name": "runner",
                "state": {"terminated": {"reason": "OOMKilled", "exitCode": 137, "finishedAt": "2026-03-02T10:04:00Z"}},
            }
        ],
    }
    assert pod["spec"]["containers"] == [
        {
            "name": "runner",
            "image": "ghcr.io/actions/actions-runner:2.333.0",
            "command": ["/home/runner/run.sh"],
            "resources": {"limits": {"memory": "1Gi"}},
            "env": [{"name": "DB_URL"}],
        }
    ]
    assert imported.texts == ["Look:", "Any idea?"]


def test_a_pods_start_anchors_its_events(load):
    event = load(POD).events[1]
    assert pick([event], "kind", "namespace", "name", "container", "reporter", "message", "count", "line") == [
        ("Pod", "ci", "build-x7k2p-runner-9qz4m", "dind", "kubelet", "Back-off restarting", 3, 50)
    ]
    assert (event["first_time"], event["time"]) == (datetime(2026, 3, 2, 10, 1), datetime(2026, 3, 2, 10, 4, 30))


@pytest.mark.parametrize("start", ["Events:", "  Type     Reason", "  Normal "])
def test_events_cut_from_their_pod_stay_relative(load, start):
    imported = load(POD[POD.index(start) :])
    assert pick(imported.events, "name", "age", "time") == [
        ("build-x7k2p-runner-9qz4m", age, None) for age in ("5m", "30s")
    ]
    assert imported.objects == imported.logs == []


def test_a_containers_state_alone(load):
    (pod,) = load("    Last State:  Terminated\n      Reason:    OOMKilled\n      Exit Code: 137\n").bodies
    assert pod["status"] == {
        "containerStatuses": [{"lastState": {"terminated": {"reason": "OOMKilled", "exitCode": 137}}}]
    }


@pytest.mark.parametrize("text", ["Reason:  Error\nExit Code:  1", "terminated:\n  exitCode: 1\n  reason: Error"])
def test_an_ending_alone(load, text):
    (status,) = load(text).bodies[0]["status"]["containerStatuses"]
    assert status == {"state": {"terminated": {"reason": "Error", "exitCode": 1}}}


def test_a_custom_resource_gets_its_field_names_back(load):
    imported = load(RUNNER)
    (runner,) = imported.bodies
    assert pick(imported.objects, "kind", "uid", "resource_version", "run_id") == [("EphemeralRunner", "u-1", "17", 42)]
    assert runner["metadata"]["finalizers"] == ["ephemeralrunner.actions.github.com/finalizer"]
    assert runner["spec"] == {
        "githubConfigUrl": "https://github.com/acme",
        "spec": {"containers": [{"env": [{"name": "DB_URL"}, {"name": "OTHER"}], "name": "runner"}]},
    }
    assert runner["status"]["failures"] == {"0a1b2c3d-0000-4000-8000-000000000001": True}
    assert load(RUNNER[RUNNER.index("Status:") :]).bodies[0]["status"] == runner["status"]


def test_several_objects_in_a_row(load):
    node = "Name:   node-1\nRoles:  <none>\nTaints: disk=low:NoSchedule\nUnschedulable: true\n"
    imported = load(f"{RUNNER}\n\n{node}\n{POD}")
    assert pick(imported.objects, "kind", "line") == [("EphemeralRunner", 1), ("Node", 29), ("Pod", 34)]
    assert imported.bodies[1]["spec"] == {"unschedulable": True, "taints": [{"key": "disk", "effect": "NoSchedule"}]}
