"""`collect` as a process: its errors, its signals, its terminal and its port."""

import asyncio
import os
import pty
import resource
import signal
import socket
import subprocess
import sys
import urllib.request

import pytest

from forensics.collector.cluster.access import find_access
from forensics.collector.notices import Notices
from forensics.collector.running.incidents import Incident, Incidents
from forensics.collector.running.service import Plan
from forensics.errors import ForensicsError
from tests.collector.fake_cluster import whole_second
from tests.lab.cluster import wait_for
from tests.lab.manifests import controller_pod


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def fetch(port, path, host="127.0.0.1"):
    with urllib.request.urlopen(f"http://{host}:{port}{path}") as response:
        return response.read().decode()


def test_no_kubeconfig_is_one_line_and_leaves_no_store(forensics, tmp_path):
    [line] = forensics("collect", code=1).stderr.splitlines()
    assert "no kubeconfig" in line
    assert not (tmp_path / ".forensics").exists()


@pytest.mark.parametrize(
    "content",
    ["hunter2", "users: [{name: a, user: {token: hunter2", "contexts: 3", "users: [hunter2]", "\0", "a: !!int hunter2"],
)
def test_a_broken_kubeconfig_is_named_and_never_quoted(tmp_path, content):
    (tmp_path / "config").write_text(content)
    with pytest.raises(ForensicsError, match="cannot use the kubeconfig") as raised:
        find_access(tmp_path / "config", None)
    assert "hunter2" not in str(raised.value)
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda api: api.close(), "cannot reach the cluster of context fake at .*: connection refused"),
        (lambda api: setattr(api, "token", "other"), "cannot log in to context fake"),
        (lambda api: api.faults.append(lambda _, reply: reply.answer(200, b"<html>")), "not that of a Kubernetes"),
        (lambda api: api.faults.append(lambda _, reply: reply.refuse(403, "no")), r"to list pods.*\(no\)"),
        (lambda api: api.faults.append(lambda _, reply: reply.refuse(403, "a cannot impersonate b")), "remove `as`"),
        (lambda api: None, "found none of ARC's pods or objects in context fake"),
    ],
)
def test_a_cluster_that_gives_nothing_is_an_error(api, once, stored, spoil, message):
    spoil(api)
    with pytest.raises(ForensicsError, match=message):
        once()
    assert not stored.store.exists()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stores_the_last_lines_and_exits_0(api, pod, spawn, stored, number):
    log = api.start(pod, "first")
    collector = spawn().wait_until_following()
    log.write("last")
    collector.stop(number)
    assert stored.texts() == ["first", "last"]
    assert "Read 2 lines" in collector.said


def test_a_signal_ends_a_wait_for_a_server_that_hangs(api, spawn):
    api.faults.append(lambda *_: wait_for(lambda: api.down))
    collector = spawn()
    wait_for(lambda: api.requests)
    collector.stop()
    api.down = True
    assert collector.said == ""


def test_once_twice_adds_nothing_twice(api, pod, once, stored):
    api.start(controller_pod("arc", ""), "alive", "alive")
    api.start(pod, "dead")
    api.exit(pod)
    once()
    counts = [stored.shown(f"SELECT count(*) FROM {table}") for table in ("logs", "events")]
    once()
    assert [stored.shown(f"SELECT count(*) FROM {table}") for table in ("logs", "events")] == counts == [[3], [0]]
    assert len([one for one in api.seen("log") if one.name == pod["metadata"]["name"]]) == 1


def test_a_store_that_takes_no_more_is_one_line_and_stays_readable(api, pod, spawn, stored):
    log = api.start(pod, "fits")
    collector = spawn(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)))
    stored.wait_for_text("fits")
    log.write(" ".join(str(int.from_bytes(os.urandom(4))) for _ in range(100_000)))
    assert collector.process.wait(60) == 1
    assert collector.said.splitlines()[-1].startswith("forensics: ")
    assert "Traceback" not in collector.said
    assert stored.texts() == ["fits"]


def test_a_terminal_gets_a_status_line_and_duration_ends_the_run(api, pod, kubeconfig):
    api.start(pod, "hello")
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "forensics", "collect", "--duration", "2.5s", "--kubeconfig", kubeconfig]
    assert subprocess.run(command, stdout=terminal, stderr=terminal, timeout=60).returncode == 0
    shown = os.read(screen, 10_000).decode()
    assert "Following 1 pod, " in shown
    assert shown.rpartition("\x1b[K")[2].startswith("Read 1 line")


def test_an_incident_is_printed_and_exported(api, spawn):
    failure = (
        "\tERROR\tReconciler error\t"
        '{"controller": "autoscalingrunnerset", "controllerKind": "AutoscalingRunnerSet", '
        '"AutoscalingRunnerSet": {"name":"build","namespace":"ci"}, "namespace": "ci", "name": "build", '
        '"error": "failed to resolve app config: failed to get kubernetes secret: \\"ci/gh-auth\\""}'
    )
    api.start(controller_pod("arc", ""), whole_second() + failure)
    port = free_port()
    collector = spawn("--metrics-port", str(port))
    wait_for(lambda: "OPEN" in collector.said or "warning" in collector.said)
    assert "OPEN secret-unavailable in ci/build (confirmed): " in collector.said
    metrics = fetch(port, "/metrics")
    assert 'forensics_open_incidents{cause="secret-unavailable",scale_set="ci/build"} 1.0' in metrics
    assert "forensics_lines_total 1.0" in metrics
    assert "forensics_gaps_total 0.0" in metrics
    assert 'forensics_lag_seconds{of="watch"}' in metrics
    assert fetch(port, "/healthz") == "ok\n"
    with socket.socket() as beside:
        beside.bind(("127.0.0.2", port))  # possible only because the collector holds 127.0.0.1 alone


def test_a_teams_own_rule_opens_an_incident_beside_a_broken_one(api, spawn, tmp_path):
    sql = "SELECT *, 'confirmed' AS confidence FROM lines WHERE contains(text, 'no licence')"
    (tmp_path / "licence.sql").write_text(f'/*\ntitle = "The licence server is down"\n*/\n{sql}')
    (tmp_path / "broken.sql").write_text("SELECT 1")
    about = '{"AutoscalingRunnerSet": {"name":"build","namespace":"ci"}, "namespace": "ci", "name": "build"}'
    api.start(controller_pod("arc", ""), f"{whole_second()}\tERROR\tno licence\t{about}")
    port = free_port()
    collector = spawn("--metrics-port", str(port), "--rules", str(tmp_path))
    wait_for(lambda: "OPEN" in collector.said or "cannot check" in collector.said)
    assert "OPEN licence in ci/build (confirmed): The licence server is down" in collector.said
    assert "warning: The rule broken.sql was skipped: " in collector.said
    assert 'forensics_open_incidents{cause="licence",scale_set="ci/build"} 1.0' in fetch(port, "/metrics")


def test_a_broken_rule_is_warned_of_once_however_it_fails(forensics, tmp_path, capsys):
    forensics("import", "-", stdin="hello")
    incidents = Incidents(".forensics", "east", Notices(), [tmp_path])
    for text in ("SELECT 1", '/*\ntitle = "Broken"\n*/\nFROM nowhere'):
        (tmp_path / "broken.sql").write_text(text)
        asyncio.run(incidents._diagnose())
    assert capsys.readouterr().err.count("broken.sql was skipped") == 1


def test_a_missing_rules_folder_is_one_line_at_the_start(forensics, tmp_path):
    [line] = forensics("collect", "--rules", "nowhere", code=1).stderr.splitlines()
    assert "--rules nowhere is not a folder" in line
    assert not (tmp_path / ".forensics").exists()


def test_incidents_are_printed_once_when_they_open_and_once_when_they_clear(capsys):
    incidents = Incidents("store", "east", Notices())
    found = Incident("oom-killed", "ci/build", "confirmed", "It was \x1b[31mkilled.")
    for current in ([found], [found], [], []):
        incidents.update(current)
    assert [line.partition(" ")[2] for line in capsys.readouterr().out.splitlines()] == [
        "OPEN oom-killed in ci/build (confirmed): It was \\x1b[31mkilled.",
        "CLEARED oom-killed in ci/build",
    ]


def test_the_address_for_everywhere_serves_both_families(api, following):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("needs IPv6")
    port = free_port()
    with following(Plan(metrics=("::", port))):
        wait_for(lambda: api.seen("watch"))
        assert [fetch(port, "/healthz", host) for host in ("127.0.0.1", "[::1]")] == ["ok\n"] * 2


def test_a_port_in_use_is_one_line(forensics, kubeconfig):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = forensics("collect", "--kubeconfig", kubeconfig, "--metrics-port", taken.getsockname()[1], code=1)
    [line] = done.stderr.splitlines()
    assert "Address already in use" in line
