import json
import re

import pytest

from forensics.listings import pod_log
from tests.listings.conftest import line, store_unredacted
from tests.render.examples import at


def test_every_attempt_of_a_dead_runner_is_shown(run, sample):
    printed = run("logs", "build-gdmrq-runner-6825s", sample("backoff"))
    assert re.findall(r"attempt (\d) of 6.*exit code 1", printed.out) == list("123456")
    assert printed.out.count("Z Must not run interactively with sudo\n") == 6
    assert printed.err == ""


@pytest.mark.parametrize("page_rows", [1, 4, 1000])
def test_pages_join_up_with_no_line_lost_or_repeated(run, monkeypatch, page_rows):
    monkeypatch.setattr(pod_log, "PAGE_ROWS", page_rows)
    rows = [line(number, f"runner {number}", at(number // 3) if number else None) for number in range(8)]
    rows += [line(number, f"dind {number}", at(1.5 + number), container="dind", capture="d") for number in range(2)]
    store_unredacted("logs", rows)
    assert run("logs", "runner-a", "--raw").out.splitlines() == [row["text"] for row in rows]


def test_raw_is_each_line_once_in_order_however_it_was_captured(run):
    first = [line(1, "a", at(1)), line(2, "", at(2)), line(3, "same", at(3)), line(4, "same", at(3))]
    resumed = [line(number, text, at(3), capture="two") for number, text in enumerate(["same", "same"], start=1)]
    resumed.append(line(3, "end", at(4), capture="two"))
    # The clock may step back within one file, and a UID says nothing of age.
    retry = [line(number, f"retry {number}", at(20 - number), pod_uid="after", capture="three") for number in (1, 2)]
    store_unredacted("logs", [*retry, *resumed, *first, line(1, "other", at(0), pod="runner-b", pod_uid="b")])
    assert run("logs", "ci/runner-a", "--raw").out == "a\n\nsame\nsame\nend\nretry 1\nretry 2\n"
    assert run("logs", "runner-a", "--raw", "--since", at(4), "--until", at(5)).out == "end\n"


def test_containers_restarts_silent_attempts_and_gaps_are_named(run):
    store_unredacted("logs", [line(1, "up", at(5)), line(1, "again", at(9), container="dind", restart=1, capture="d")])
    body = json.dumps({"status": {"containerStatuses": [{"state": {"terminated": {"exitCode": 128}}}]}})
    silent = {"kind": "Pod", "namespace": "ci", "name": "runner-a", "uid": "silent", "time": at(0), "body": body}
    store_unredacted("objects", [silent])
    gap = {"kind": "logs", "source": "ci/runner-a/runner", "pod": "runner-a", "gap": True, "reason": "rotated"}
    store_unredacted("coverage", [gap | {"since": at(6), "until": at(8)}])
    printed = run("logs", "runner-a")
    assert printed.out.splitlines() == [
        "=== ci/runner-a, attempt 1 of 2, 2026-03-02 10:00:00 UTC, exit code 128, UID silent",
        "(no lines)",
        "",
        "=== ci/runner-a, attempt 2 of 2, 2026-03-02 10:00:05 UTC, UID first",
        "--- runner",
        "2026-03-02T10:00:05.000Z up",
        "--- dind, restart 1",
        "2026-03-02T10:00:09.000Z again",
    ]
    assert printed.err == "Gap in ci/runner-a/runner, 2026-03-02 10:00:06 to 2026-03-02 10:00:08: rotated\n"
    assert run("logs", "runner-a", "--raw", "-c", "dind").out == "again\n"


@pytest.mark.parametrize("name", ["6825s", "build-gdmrq-runer-6825s"])
def test_an_unknown_pod_gets_the_nearest_names(run, sample, name):
    assert "the nearest names are ci/build-gdmrq-runner-6825s," in run("logs", name, sample("backoff"), fails=True).err


def test_a_name_is_never_sql(run, sample):
    assert "no pod ' OR true --" in run("logs", "' OR true --", sample("backoff"), fails=True).err
