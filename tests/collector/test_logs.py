"""Log streams under faults."""

import time
from datetime import timedelta

import pytest

from forensics.times import now
from tests.lab.cluster import wait_for
from tests.lab.manifests import controller_pod, runner_pod


def test_identical_lines_with_identical_stamps_survive_a_clean_end_while_the_container_lives(
    api, pod, following, stored
):
    moment = now()
    log = api.start(pod, "same", "same", at=moment)
    with following():
        stored.wait_for_text("same")
        api.cut()
        log.write("same", at=moment)
        log.write("stderr, stamped earlier", at=moment - timedelta(milliseconds=5))
        wait_for(lambda: len(api.seen("follow")) > 1)
        log.write("after")
        stored.wait_for_text("after")
    assert stored.texts() == ["same", "same", "same", "stderr, stamped earlier", "after"]
    assert len({row["capture"] for row in stored.rows("logs")}) == 1
    assert not stored.gaps()


def test_half_open_connections_are_replaced(api, pod, following, stored):
    log = api.start(pod, "before")
    with following(silence=0.5, watch=1, answer=1.5):
        stored.wait_for_text("before")
        api.silence()
        log.write("during")
        api.start(runner_pod("ci", "second", ""), "born meanwhile")
        stored.wait_for_text("born meanwhile")
        stored.wait_for_text("during")
    assert stored.texts(pod=pod["metadata"]["name"]) == ["before", "during"]
    assert not stored.gaps()


def test_a_silent_connection_proves_nothing(api, pod, following, stored):
    api.start(pod, "before")
    with following():
        stored.wait_for_text("before")
        api.down = True
        api.silence()
        silent_from = now()
    assert max(row["until"] for row in stored.rows("coverage", gap=False)) <= silent_from
    assert stored.gaps(kind="logs")[0]["since"] == stored.rows("logs")[0]["time"]


def test_a_quiet_log_is_covered_to_the_end(api, following, stored):
    api.start(controller_pod("arc", ""), "only line")
    with following():
        stored.wait_for_text("only line")
        stopped_at = now()
    for kind in ("logs", "pods", "autoscalinglisteners"):
        assert max(row["until"] for row in stored.rows("coverage", kind=kind)) >= stopped_at


@pytest.mark.parametrize("later", [["kept"], []])
def test_rotation_in_an_outage_is_a_gap_around_the_lost_lines(api, pod, following, stored, later):
    log = api.start(pod, "before")
    with following():
        stored.wait_for_text("before")
        api.down = True
        api.cut()
        time.sleep(0.1)
        lost_at = now()
        log.write("lost", at=lost_at)
        log.rotate()
        log.write(*later)
        api.down = False
    rows = sorted(stored.rows("logs"), key=lambda row: row["line"])
    [gap] = stored.gaps(kind="logs")
    assert [row["text"] for row in rows] == ["before", *later]
    assert rows[0]["time"] == gap["since"] < lost_at < gap["until"]
    assert not later or gap["until"] == rows[1]["time"]


def test_a_file_skipped_behind_a_backlog_is_a_gap(api, pod, following, stored):
    log = api.start(pod, "first")
    with following():
        stored.wait_for_text("first")
        log.write("in step", at=(held_up_at := now()))
        time.sleep(3.6)
        log.write(*["x" * 1000] * 600, at=held_up_at)
        log.write("from the newest file", at=(resumed_at := now()))
        stored.wait_for_text("from the newest file")
    assert [(gap["since"], gap["until"]) for gap in stored.gaps()] == [(held_up_at, resumed_at)]


def test_a_log_that_starts_long_after_its_container_is_a_gap(api, pod, once, stored):
    log = api.start(pod, "rotated away", at=now() - timedelta(hours=1))
    log.rotate()
    log.write("first served")
    once()
    [gap] = stored.gaps()
    assert gap["until"] == stored.rows("logs")[0]["time"]
    assert gap["until"] - gap["since"] >= timedelta(hours=1)


def test_an_error_inside_a_200_is_retried_and_is_no_line(api, pod, once, stored):
    api.start(pod, "one", "two")
    api.exit(pod)
    errors = [b"unable to retrieve container logs for containerd://ab12", b"rpc error: code = Unavailable\n"]
    api.faults.append(lambda request, reply: request.kind == "log" and errors and reply.answer(200, errors.pop()))
    once()
    assert stored.texts() == ["one", "two"]
    assert not stored.gaps()


def test_a_log_that_stays_unserved_is_a_gap_with_the_kubelets_words(api, pod, following, stored):
    api.start(pod, "evicted with its pod")
    api.exit(pod)
    api.faults.append(lambda request, reply: request.kind == "log" and reply.answer(200, b"failed to open log file"))
    with following(answer=1):
        [gap] = wait_for(lambda: stored.gaps(kind="logs"))
    assert "failed to open log file" in gap["reason"]
    assert stored.texts() == []


def test_a_node_out_of_inotify_instances_is_polled(api, pod, following, stored, capsys):
    log, error = api.start(pod, "one"), b"failed to create fsnotify watcher: too many open files"
    api.faults.append(lambda ask, reply: ask.kind == "follow" and reply.answer(200, reply.served_lines(ask) + error))
    with following():
        stored.wait_for_text("one")
        log.write("two")
        stored.wait_for_text("two")
    assert stored.texts() == ["one", "two"]
    assert len(api.seen("follow")) == 1
    assert capsys.readouterr().err.count("max_user_instances") == 1


def test_a_reused_name_is_not_taken_for_the_old_pod(api, pod, following, stored):
    api.start(pod, "old")
    successor = runner_pod("ci", pod["metadata"]["name"], "")
    with following():
        stored.wait_for_text("old")
        blind = [lambda request, reply: request.kind == "watch" and reply.refuse(500, "etcd is away")]
        api.faults, api.down = blind, True
        api.cut()
        api.delete(pod)
        api.start(successor, "new")
        api.down = False
        wait_for(lambda: stored.gaps(kind="logs"))
        api.faults = []
        stored.wait_for_text("new")
    assert stored.texts(pod_uid=pod["metadata"]["uid"]) == ["old"]
    assert stored.texts(pod_uid=successor["metadata"]["uid"]) == ["new"]
    assert [gap["pod_uid"] for gap in stored.gaps(kind="logs")] == [pod["metadata"]["uid"]]


def test_a_pod_deleted_at_its_exit_is_complete(api, pod, following, stored):
    log = api.start(pod, "first")
    with following():
        stored.wait_for_text("first")
        log.write("last words, with no newline", end=b"")
        api.exit(pod)
        api.delete(pod)
        wait_for(lambda: stored.rows("coverage", reason="complete"))
    assert stored.texts() == ["first", "last words, with no newline"]
    assert not stored.gaps()


def test_more_streams_than_a_default_connection_pool(api, following, stored):
    logs = [api.start(runner_pod("ci", f"runner-{number}", "")) for number in range(105)]
    with following():
        wait_for(lambda: len(api.seen("follow")) >= 105)
        for log in logs:
            log.write("hello")
        wait_for(lambda: len(stored.texts()) == 105)
    assert len({row["pod"] for row in stored.rows("logs")}) == 105


def test_lines_are_stored_as_written_and_parsed(api, following, stored):
    record = '2026-03-02T10:00:07Z\tERROR\tReconciler error\t{"name": "build"}'
    log = api.start(controller_pod("arc", ""), b"\xef\xbb\xbfwindows\r", "", "  indented  ", b"bad \xff", record)
    with following():
        stored.wait_for_text(record)
        log.write("in the next batch")
    rows = sorted(stored.rows("logs"), key=lambda row: row["line"])
    assert [row["text"] for row in rows] == ["windows", "", "  indented  ", "bad \ufffd", record, "in the next batch"]
    assert [row["line"] for row in rows] == [1, 2, 3, 4, 5, 6]
    assert (rows[4]["level"], rows[4]["cluster"], rows[4]["container"]) == ("ERROR", "fake", "manager")
    assert rows[5]["logged_at"] == rows[4]["logged_at"] is not None


def test_a_node_in_another_zone_gives_the_same_times(api, pod, once, stored):
    api.start(pod).lines += [b"2026-03-02T15:30:00.000001999+05:30 east\n", b"2026-03-02T10:00:01.000000000Z utc\n"]
    once()
    assert [(row["time"].isoformat(), row["text"]) for row in stored.rows("logs")] == [
        ("2026-03-02T10:00:00.000001", "east"),
        ("2026-03-02T10:00:01", "utc"),
    ]


def test_a_key_cut_by_a_restart_of_the_collector_is_still_redacted(api, pod, once, stored):
    moment, body = now(), "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7"
    log = api.start(pod, "team-word-7", "-----BEGIN " + "PRIVATE KEY-----", at=moment)
    log.write(body, at=moment + timedelta(milliseconds=1))
    once(redact=[r"team-word-\d"])
    log.write(body, "-----END " + "PRIVATE KEY-----", at=moment + timedelta(milliseconds=2))
    once(redact=[r"team-word-\d"])
    assert len(stored.texts()) >= 5
    assert not [text for text in stored.texts() if body in text or "team-word" in text]
