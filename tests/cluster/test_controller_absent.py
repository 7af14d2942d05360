"""The controller's Deployment is scaled to zero under a listener that goes on asking for runners."""

import json

import pytest

from tests.lab.cluster import wait_for
from tests.lab.manifests import FOREVER, arc_object, controller_deployment, listener_pod, scale_set_labels

pytestmark = pytest.mark.cluster

DECISION = 'Calculated target runner count\t{"assigned job": 1, "decision": 1, "min": 0, "max": 5}'
ASKS = f"echo $(date -u +%FT%TZ)'\tINFO\tlistener-app.worker\t{DECISION}'"


def test_a_controller_scaled_to_zero_is_found_in_a_store_and_live(
    cluster, new_namespace, collector, stored, forensics, tmp_path
):
    system, runners = new_namespace(), new_namespace()
    scale_set = arc_object("AutoscalingRunnerSet", runners, "build", spec={"githubConfigSecret": "gh-auth"})
    scale_set["metadata"]["labels"] = scale_set_labels(runners, "build", "autoscaling-runner-set")
    cluster.create(scale_set, controller_deployment(system, replicas=1))
    cluster.kubectl("wait", "-n", system, "deployment/arc-gha-rs-controller", "--for=condition=Available")
    running = collector("-n", runners)

    def absences(*source):
        done = forensics("explain", "--offline", "--format", "json", *source)
        return [one for one in json.loads(done.stdout)["findings"] if one["cause"] == "controller-absent"]

    live = ["--live", "--kubeconfig", cluster.kubeconfig, "-n", runners, "--store"]
    assert absences(*live, tmp_path / "before") == []

    cluster.kubectl("scale", "-n", system, "deployment/arc-gha-rs-controller", "--replicas=0")
    listener = listener_pod(system, runners, f"{ASKS}; {FOREVER}")
    cluster.create(listener)
    wait_for(lambda: stored.rows("objects", kind="Pod", change="DELETED") and stored.texts(container="listener"))
    running.stop()

    (recorded,), (seen,) = absences("--store", stored.path), absences(*live, tmp_path / "after")
    assert (
        (recorded["confidence"], recorded["state"]) == (seen["confidence"], seen["state"]) == ("confirmed", "ongoing")
    )
    assert any(line["text"].endswith("DELETED") for line in recorded["evidence"])
    assert any("Calculated target runner count" in line["text"] for line in seen["evidence"])
    assert f"get deployments -n {system} " in seen["fix"][0]["command"]
