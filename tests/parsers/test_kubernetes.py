import json
from datetime import datetime

import pytest

from forensics.parsers.rows.kubernetes import event_row
from tests.conftest import SAMPLES
from tests.importer import rewrites
from tests.importer.recording import pick

WATCH = SAMPLES / "deadlock" / "watch"
EVENTS = [json.loads(line) for name in ("ephemeralrunners", "pods") for line in (WATCH / f"{name}.jsonl").open()][10:20]
OBJECTS = [event["object"] for event in EVENTS]


@pytest.mark.parametrize("name", rewrites.SNAPSHOTS)
def test_every_way_to_print_objects_gives_them_and_their_first_lines(load, name):
    text = rewrites.SNAPSHOTS[name](OBJECTS)
    imported = load(text)
    assert (imported.bodies, imported.logs) == (OBJECTS, [])
    starts = [text.split("\n")[row["line"] - 1].strip() for row in imported.objects]
    assert all(start.startswith(("{", "apiVersion:", "- apiVersion:")) for start in starts)
    assert len({row["line"] for row in imported.objects}) == (1 if "one line" in name else len(OBJECTS))


@pytest.mark.parametrize("name", rewrites.WATCHES)
def test_a_watch_stream_keeps_changes_and_times(load, name):
    expected = [(event["type"], datetime.fromisoformat(event["time"][:-1]), "ci/build") for event in EVENTS]
    imported = load(rewrites.WATCHES[name](EVENTS))
    assert pick(imported.objects, "change", "time") == [row[:2] for row in expected]
    assert imported.objects[0]["scale_set"] == "ci/build"


def test_the_items_of_a_typed_list_take_its_kind(load):
    dump = {"kind": "NodeList", "apiVersion": "v1", "items": [{"metadata": {"name": "a", "managedFields": [1]}}]}
    assert load(json.dumps(dump)).bodies == [{"metadata": {"name": "a"}, "kind": "Node"}]


@pytest.mark.parametrize(
    ("fragment", "kind", "status"),
    [
        ("  status:\n    runnerId: 7\n    phase: Failed", "EphemeralRunner", {"runnerId": 7, "phase": "Failed"}),
        ("status:\n  currentRunners: 3", "AutoscalingRunnerSet", {"currentRunners": 3}),
        ("phase: Failed\nreason: Evicted", "Pod", {"phase": "Failed", "reason": "Evicted"}),
        ("containerStatuses:\n  - name: a\n    ...", "Pod", {"containerStatuses": [{"name": "a"}]}),
        ("state:\n  waiting:\n    reason: X", "Pod", {"containerStatuses": [{"state": {"waiting": {"reason": "X"}}}]}),
        (
            "- containerID: x\n  restartCount: 0",
            "Pod",
            {"containerStatuses": [{"containerID": "x", "restartCount": 0}]},
        ),
        ('{"phase":"Failed","qosClass":"Burstable"}', "Pod", {"phase": "Failed", "qosClass": "Burstable"}),
        (
            '"status": {\n  "phase": "Failed",\n  "runnerId": 7\n},',
            "EphemeralRunner",
            {"phase": "Failed", "runnerId": 7},
        ),
        (
            "status:\n  podIP: ***\n  message: a: b\n  hostIP: 'cut",
            "Pod",
            {"podIP": "***", "message": "a: b", "hostIP": "cut"},
        ),
        ('{\n "kind": "Pod",\n "status": {\n  "phase": "Failed",\n  "reas', "Pod", {"phase": "Failed"}),
    ],
)
def test_a_fragment_is_put_back_in_its_place(load, fragment, kind, status):
    imported = load(fragment)
    assert [(body["kind"], body["status"]) for body in imported.bodies] == [(kind, status)]
    assert imported.logs == []


@pytest.mark.parametrize(
    "secret",
    [
        "apiVersion: v1\ndata:\n  key: canary\nkind: Secret\nmetadata:\n  name: a",
        "apiVersion: v1\ndata:\n  key: canary\n bad: [\nkind: ConfigMap",
        '{"apiVersion":"v1","data":{"key":"canary"},"kind":"Secret"}',
        '{\n"kind": "Secret",\n"data": {"key": "canary" "b"}\n}',
        '{"kind":"SecretList","items":[{"data":{"key":"canary"}}]}',
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nspec:\n  values:\n    key: canary",
        "Name:  a\nNamespace:  ci\nLabels:  <none>\n\nData\n====\nkey:\n----\ncanary\n",
    ],
)
def test_secrets_and_unknown_kinds_are_counted_and_never_stored(load, secret):
    imported = load(secret)
    assert "canary" not in str(imported.tables)
    assert imported.result.left_out.total() == 1


def test_the_api_servers_error_is_a_log_line(load):
    line = '{"kind":"Status","apiVersion":"v1","status":"Failure","message":"pods is forbidden"}'
    assert load(line).texts == [line]


def test_both_views_of_an_event_give_one_row():
    subject = {"kind": "Pod", "name": "a", "namespace": "ci", "uid": "u", "fieldPath": "spec.containers{dind}"}
    first, last = "2026-03-02T10:00:00Z", "2026-03-02T10:05:00Z"
    core = {"involvedObject": subject, "message": "m", "firstTimestamp": first, "lastTimestamp": last, "count": 4}
    newer = {"regarding": subject, "note": "m", "eventTime": first, "series": {"count": 4, "lastObservedTime": last}}
    row = event_row({**core, "source": {"component": "kubelet"}}, None)
    assert row == event_row({**newer, "reportingController": "kubelet"}, None)
    assert pick([row], "container", "count", "time") == [("dind", 4, datetime(2026, 3, 2, 10, 5))]
