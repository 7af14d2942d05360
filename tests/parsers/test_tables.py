import re

import pytest

from tests.importer.recording import pick

RUNNER = "build-x7k2p-runner-9qz4m"
RUNNERS = f"""\
NAME                       GITHUB CONFIG URL      RUNNERID   STATUS    JOBREPOSITORY   JOBWORKFLOWREF           WORKFLOWRUNID   JOBDISPLAYNAME   MESSAGE              AGE
{RUNNER}   https://github.com/a   7          Running   a/shop          a/shop/ci.yml@refs/x/y   17000000042     unit tests                            3m4s
build-x7k2p-runner-b2c4d   https://github.com/a   8          Failed                                                                              Pod has failed: no   7h
build-x7k2p-runner-f5g6h   https://github.com/a                                                                                                                       1s
"""  # noqa: E501


def container(state, **more):
    return [{"ready": False, "restartCount": 0, "state": state, **more}]


def runner(state, **more):
    return {"containerStatuses": container(state, name="runner", **more)}


@pytest.mark.parametrize(
    ("cells", "status"),
    [
        ("0/1 Pending 0", {"phase": "Pending"}),
        ("0/1 Evicted 0", {"phase": "Failed", "reason": "Evicted"}),
        ("0/1 OutOfcpu 0", {"phase": "Failed", "reason": "OutOfcpu"}),
        ("0/1 ImagePullBackOff 0", {"phase": "Pending", **runner({"waiting": {"reason": "ImagePullBackOff"}})}),
        ("0/1 OOMKilled 0", {"phase": "Failed", **runner({"terminated": {"reason": "OOMKilled"}})}),
        ("0/1 ExitCode:3 0", {"phase": "Failed", **runner({"terminated": {"exitCode": 3}})}),
        ("1/1 Running 2 (5m ago)", {"phase": "Running", **runner({"running": {}}, ready=True, restartCount=2)}),
        ("1/2 Error 0", {"phase": "Running", "containerStatuses": container({"terminated": {"reason": "Error"}})}),
        ("0/2 Init:0/1 0", {"phase": "Pending", "initContainerStatuses": container({"running": {}})}),
        (
            "0/2 Init:Error 0",
            {"phase": "Failed", "initContainerStatuses": container({"terminated": {"reason": "Error"}})},
        ),
        ("1/1 Terminating 0", {}),
    ],
)
def test_a_pods_status_goes_where_kubectl_took_it_from(load, cells, status):
    (body,) = load(f"{RUNNER}   {cells}   9m").bodies
    ready, word, *_ = cells.split()
    assert body["status"] == {**status, "printed": {"status": word, "ready": ready, "age": "9m"}}


@pytest.mark.parametrize(
    "table",
    [
        f"NAMESPACE NAME READY STATUS RESTARTS AGE IP NODE\nci pod/{RUNNER} 0/1 Pending 0 9m <none> node-1",
        f"┌── Pods(ci)[1] ──┐\n│ NAME↑ PF READY STATUS RESTARTS │\n│ {RUNNER} ● 0/1 Pending 0 n/a node-1 9m │",
        f"| NAMESPACE | NAME | READY |\n|---|---|---|\n| ci | {RUNNER} | 0/1 | Pending | 0 | 9m | 10.0.0.1 | node-1 |",
    ],
)
def test_pod_tables_of_every_dress(load, table):
    imported = load(table)
    assert pick(imported.objects, "namespace", "name", "line") == [("ci", RUNNER, table.count("\n") + 1)]
    assert imported.bodies[0]["spec"] == {"nodeName": "node-1"}


@pytest.mark.parametrize(
    "table",
    [
        RUNNERS,
        re.sub(" +", " ", RUNNERS),
        RUNNERS.partition("\n")[2],
        RUNNERS.replace("https://github.com/a", "xxx", 2),
    ],
)
def test_runners_with_empty_cells(load, table):
    imported = load(table)
    job = {"jobRepositoryName": "a/shop", "jobWorkflowRef": "a/shop/ci.yml@refs/x/y", "jobDisplayName": "unit tests"}
    assert [body["status"] for body in imported.bodies] == [
        {"runnerId": 7, "phase": "Running", "workflowRunId": 17000000042, **job, "printed": {"age": "3m4s"}},
        {"runnerId": 8, "phase": "Failed", "message": "Pod has failed: no", "printed": {"age": "7h"}},
        {"printed": {"age": "1s"}},
    ]
    assert (imported.objects[0]["run_id"], imported.logs) == (17000000042, [])


def test_scale_sets_and_nodes(load):
    scale_set, node = load(
        "NAMESPACE   NAME    MINIMUM RUNNERS   MAXIMUM RUNNERS   CURRENT RUNNERS   STATE   PENDING RUNNERS\n"
        "ci          build                     5                 5                         2\n"
        "That is all of them.\n"
        "NAME     STATUS                        ROLES    AGE   VERSION\n"
        "node-1   NotReady,SchedulingDisabled   <none>   3d    v1.34.1\n"
    ).bodies
    assert scale_set == {
        "kind": "AutoscalingRunnerSet",
        "metadata": {"name": "build", "namespace": "ci"},
        "spec": {"maxRunners": 5},
        "status": {"currentRunners": 5, "pendingEphemeralRunners": 2},
    }
    assert (node["spec"], node["status"]["conditions"]) == (
        {"unschedulable": True},
        [{"type": "Ready", "status": "False"}],
    )


@pytest.mark.parametrize(
    "table",
    [
        "NAMESPACE  LAST SEEN  TYPE  REASON  OBJECT  MESSAGE\nci  22s (x4 over 50s)  Warning  BackOff  Pod/a  No  go",
        "k -n ci get events\n22s (x4 over 50s) Warning BackOff pod/a No  go",
        "ci  22s  Warning  BackOff  pod/a  spec.containers{runner}  kubelet, node-1  No  go  50s  4  a.18f4",
    ],
)
def test_events_keep_their_ages(load, table):
    columns = ("namespace", "kind", "name", "type", "reason", "message", "count", "age", "time")
    assert pick(load(table).events, *columns) == [("ci", "Pod", "a", "Warning", "BackOff", "No  go", 4, "22s", None)]


def test_rows_whose_last_columns_or_age_were_cut(load):
    imported = load(f"{RUNNER}  0/1  Evicted\nWarning  FailedScheduling  default-scheduler  0/3 nodes are available")
    assert imported.bodies[0]["status"]["reason"] == "Evicted"
    assert pick(imported.events, "reason", "message") == [("FailedScheduling", "0/3 nodes are available")]


def test_a_table_of_another_kind_is_kept_as_lines(load):
    lines = ["NAME   TYPE        CLUSTER-IP", "web    ClusterIP   10.0.0.1"]
    assert load("\n".join(lines)).texts == lines
