"""What `collect` finds on a real cluster."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.conftest import SAMPLES
from tests.lab import dying_runners
from tests.lab.cluster import wait_for
from tests.lab.manifests import (
    FOREVER,
    arc_object,
    container,
    controller_pod,
    listener_pod,
    pod,
    runner_pod,
    workflow_pod,
)

pytestmark = pytest.mark.cluster

ARC_KINDS = ("AutoscalingRunnerSet", "AutoscalingListener", "EphemeralRunnerSet", "EphemeralRunner")


def test_every_line_of_dying_runners_is_stored_once(cluster, namespace, collector, stored, forensics):
    running = collector("-n", namespace)
    printed = dying_runners.play(cluster, namespace, runners=4, attempts=6)
    running.stop()
    assert sorted(stored.texts()) == sorted(printed)
    assert not stored.gaps()
    name = "build-x7k2p-runner-00000"
    shown = forensics("logs", name, "--raw", "--store", stored.path).stdout.splitlines()
    assert shown == [line for line in printed if line.startswith(name)]


def test_arcs_pods_are_found_with_all_their_containers(cluster, new_namespace, collector, stored):
    system, runners = new_namespace(), new_namespace()
    sidecar = container("dind", f"echo sidecar; {FOREVER}") | {"restartPolicy": "Always"}
    odd_lines = r"head -c 1000000 /dev/zero | tr '\0' x; echo; printf 'bad \377\n'; printf 'no newline'"
    running = collector()
    cluster.create(
        controller_pod(system, f"echo controller; {FOREVER}"),
        listener_pod(system, runners, f"echo listener; {FOREVER}"),
        runner_pod(runners, "runner", odd_lines, initContainers=[container("init", "echo init"), sidecar]),
        workflow_pod(runners, "runner", f"echo job; {FOREVER}"),
        pod(runners, "stranger", {}, [container("app", f"echo stranger; {FOREVER}")]),
        *(arc_object(kind, runners, "build", spec={"revision": 1}) for kind in ARC_KINDS),
    )
    cluster.kubectl("patch", "-n", runners, "ephemeralrunner/build", "--type=merge", "-p", '{"spec":{"revision":2}}')
    cluster.kubectl("delete", "-n", runners, ",".join(ARC_KINDS), "build")
    stored.wait_for_text("no newline")
    running.stop()
    assert stored.texts(container="runner") == ["x" * 1_000_000, "bad \ufffd", "no newline"]
    assert sorted(text for text in stored.texts() if text.isalpha() and len(text) < 20) == [
        *("controller", "init", "job", "listener", "sidecar")
    ]
    assert {row["kind"] for row in stored.rows("objects")} == {"Pod", "Node", *ARC_KINDS}
    revisions = sorted(stored.rows("objects", kind="EphemeralRunner"), key=lambda row: row["line"])
    assert [(row["change"], json.loads(row["body"])["spec"]["revision"]) for row in revisions] == [
        *(("ADDED", 1), ("MODIFIED", 2), ("DELETED", 2))
    ]
    assert stored.rows("events", name="runner", reason="Scheduled")
    assert not stored.gaps()


def test_a_restarted_containers_runs_are_kept_apart(cluster, namespace, collector, stored, forensics, tmp_path):
    script = f"echo >>/state/runs; echo run $(wc -l </state/runs); [ $(wc -l </state/runs) = 1 ] && exit 2; {FOREVER}"
    controller = controller_pod(namespace, script, restartPolicy="Always", volumes=[{"name": "state", "emptyDir": {}}])
    controller["spec"]["containers"][0]["volumeMounts"] = [{"name": "state", "mountPath": "/state"}]
    running = collector("-n", namespace)
    cluster.create(controller)
    stored.wait_for_text("run 2")
    running.stop()
    assert sorted((row["restart"], row["text"]) for row in stored.rows("logs")) == [(0, "run 1"), (1, "run 2")]

    afterwards = type(stored)(tmp_path / "afterwards")
    for _ in range(2):
        forensics("collect", "--once", "--kubeconfig", cluster.kubeconfig, "--store", afterwards.path)
        assert afterwards.shown("SELECT restart || ':' || text FROM logs ORDER BY 1") == ["0:run 1", "1:run 2"]


def test_narrow_rights_collect_what_they_allow(cluster, namespace, collector, stored, tmp_path):
    role = ("--verb=get,list,watch", "--resource=pods,pods/log")
    cluster.kubectl("create", "-n", namespace, "role", "reader", *role)
    cluster.kubectl(
        "create", "-n", namespace, "rolebinding", "reader", "--role=reader", f"--serviceaccount={namespace}:default"
    )
    cluster.create(controller_pod(namespace, "echo controller"), runner_pod(namespace, "runner", "echo runner"))
    running = collector("-n", namespace, kubeconfig=cluster.kubeconfig_for(namespace, "default", tmp_path / "narrow"))
    wait_for(lambda: len(stored.texts()) == 2)
    running.stop()
    assert running.said.count("list and watch on nodes in a ClusterRole") == 1
    assert running.said.count("list and watch on events") == 1
    assert {gap["kind"] for gap in stored.gaps()} == {"nodes", "events", *(f"{kind.lower()}s" for kind in ARC_KINDS)}


@pytest.mark.skipif("LAB" not in os.environ, reason="writes to /run, which only the lab keeps private")
def test_in_a_pod_the_service_account_is_used(cluster, namespace, collector, stored, monkeypatch):
    account = Path("/run/secrets/kubernetes.io/serviceaccount")
    account.mkdir(parents=True)
    try:
        cluster.kubectl(
            "create", "-n", namespace, "role", "reader", "--verb=get,list,watch", "--resource=pods,pods/log"
        )
        cluster.kubectl(
            "create", "-n", namespace, "rolebinding", "reader", "--role=reader", f"--serviceaccount={namespace}:default"
        )
        (account / "token").write_text(cluster.kubectl("create", "token", "-n", namespace, "default"))
        (account / "namespace").write_text(namespace)
        shutil.copy(Path(os.environ["LAB"], "tls.crt"), account / "ca.crt")
        monkeypatch.setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1")
        monkeypatch.setenv("KUBERNETES_SERVICE_PORT", "6443")
        cluster.create(runner_pod(namespace, "runner", "echo hello"))
        collector(kubeconfig=None)
        assert wait_for(lambda: stored.texts(cluster="in-cluster")) == ["hello"]
    finally:
        shutil.rmtree(account)


def test_two_collectors_and_other_commands_share_a_store(cluster, namespace, collector, stored, forensics):
    both = [collector("-n", namespace), collector("-n", namespace)]
    cluster.create(runner_pod(namespace, "runner", "for n in $(seq 60); do echo line $n; echo same; sleep 0.1; done"))
    stored.wait_for_text("line 1")
    forensics("import", SAMPLES / "healthy", "--store", stored.path)
    forensics("explain", "--offline", "--store", stored.path)
    forensics("sql", "SELECT count(*) FROM logs", "--store", stored.path)
    stored.wait_for_text("line 60")
    for one in both:
        one.stop()
    expected = [text for number in range(60) for text in (f"line {number + 1}", "same")]
    assert len(stored.texts(pod="runner")) == 2 * len(expected)
    assert stored.shown("SELECT text FROM logs WHERE pod = 'runner' ORDER BY time, line") == expected


def test_explain_live_needs_no_store(cluster, namespace, forensics):
    cluster.create(runner_pod(namespace, "build-x7k2p-runner-9qz4m", "echo the last words; exit 1"))
    cluster.wait_for_phase(namespace, "build-x7k2p-runner-9qz4m", "Failed")
    done = forensics("explain", "--offline", "--format", "json", "--kubeconfig", cluster.kubeconfig, "-n", namespace)
    assert "context lab" in done.stderr
    assert "the last words" in done.stdout


@pytest.mark.skipif("LAB" not in os.environ, reason="mounts a disk, which only the lab keeps private")
def test_a_full_disk_is_one_line_and_an_intact_store(cluster, namespace, collector, stored):
    stored.path.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=400k", "tmpfs", stored.path], check=True)
    running = collector("-n", namespace)
    noise = "echo fits; sleep 3; head -c 500000 /dev/urandom | od -An -tu4"
    cluster.create(runner_pod(namespace, "runner", f"{noise}; {FOREVER}"))
    assert running.process.wait(60) == 1
    assert running.said.splitlines()[-1].startswith("forensics: ")
    assert "full" in running.said.splitlines()[-1]
    assert stored.shown()[0] == "fits"


def test_a_look_at_the_cluster_finds_a_quota_that_is_too_small(cluster, namespace, stored, forensics):
    metadata = {"name": "budget", "namespace": namespace}
    spec = {"maxRunners": 5, "template": {"spec": {"containers": [{"name": "runner"}]}}}
    defaults = {"limits": [{"type": "Container", "default": {"cpu": "500m"}}]}
    cluster.create(
        {"apiVersion": "v1", "kind": "ResourceQuota", "metadata": metadata, "spec": {"hard": {"cpu": "2"}}},
        {"apiVersion": "v1", "kind": "LimitRange", "metadata": metadata, "spec": defaults},
        arc_object("AutoscalingRunnerSet", namespace, "build", spec=spec),
    )
    where = ("--kubeconfig", os.environ["FORENSICS_TEST_KUBECONFIG"], "-n", namespace, "--store", stored.path)
    [risk] = json.loads(forensics("review", "--live", "--offline", "--format", "json", *where).stdout)["risks"]
    assert (risk["cause"], risk["confidence"]) == ("pod-rejected", "confirmed")
    assert [step["values"] for step in risk["fix"] if step["values"]] == ["maxRunners: 4"]
