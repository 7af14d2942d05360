"""Webhook deliveries: what is taken, and that order and repeats change nothing."""

import json
import random
from datetime import timedelta
from urllib.parse import urlencode

import duckdb
import polars as pl
import pytest

from forensics.github.deliveries import frames_of, is_signed, row_of
from forensics.intake import Intake
from forensics.parsers.rows.github import job_row
from forensics.queries import read_query
from forensics.store.location import Store
from tests.github.answers import UNFINISHED
from tests.github.loopback import delivery, signature
from tests.queries.scenario import DAY, Scenario, at, confident, stamp
from tests.queries.test_chain import cannot_pull, polls

JSON, FORM = "application/json", "application/x-www-form-urlencoded"


def job(status, number=1, label="build", started=900, **more):
    has_runner = status in ("in_progress", "completed")
    return {
        **{"id": number, "run_id": number, "run_attempt": 1, "name": "compile", "labels": [label], "status": status},
        "html_url": f"https://github.com/acme/shop/actions/runs/{number}/job/{number}",
        "runner_name": f"runner-{number}" if has_runner else "",
        **{"created_at": stamp(100), "started_at": stamp(started if has_runner else 100)},
        **({"completed_at": stamp(started + 60), "conclusion": "success"} if status == "completed" else {}),
        **more,
    }


def delivered(seconds, body, action=None, gated=False):
    return row_of(
        delivery(body, action, **({"deployment": {"id": 1}} if gated else {})), JSON, at(seconds), f"id-{seconds}"
    )


def answered(seconds, body, capture="poll-1"):
    time = None if seconds is None else at(seconds)
    return job_row(body) | {"capture": capture, "source": "x", "line": 1, "time": time, "unfinished_steps": []}


def store_rows(store, rows):
    with Intake(store) as intake:
        for table, frame in frames_of(rows).items():
            intake.add(table, frame)


def test_only_the_right_signature_is_taken():
    right = signature(b"{}", "sécret")
    assert is_signed(b"{}", right, "sécret")
    for wrong in (None, "", right[:-1], right[7:], right + "0", "sha256=é\ud800\0", signature(b"{ }", "sécret")):
        assert not is_signed(b"{}", wrong, "sécret")
    assert not is_signed(b"{}", signature(b"{}", ""), "")


def test_a_form_gives_the_row_that_json_does():
    body = delivery(job("completed", name="a+b & ü %20"))
    form = urlencode({"payload": body}).encode()
    assert row_of(form, f"{FORM}; charset=utf-8", at(1)) == row_of(body, JSON, at(2)) == row_of(body, FORM, at(3))


@pytest.mark.parametrize(
    "body",
    [b"", b"[]", b"\xff", b"[" * 100_000, b"9" * 5000, b'{"zen": "ping"}', b'{"workflow_job": {"id": 1}}', "long"],
    ids=range(8),
)
def test_what_is_no_delivery_gets_one_line(body):
    with pytest.raises(ValueError, match=r"^the [^\n]+$"):
        row_of(delivery(job("queued", name="x" * 200_000)) if body == "long" else body, JSON, at(0))


def test_no_odd_field_fails_a_batch(tmp_path):
    texts = ["", "\ud800", "a\0b", "0001-01-01T00:00:00+23:00", "9999-12-31T23:59:59-23:00", "1e400", "Mon, 1 Jan"]
    texts += ["Mon, 01 Jan 99999999999999999999 00:00:00 GMT", "9" * 19, "9" * 19 + ".5", "1 @ 2", "1/1/1"]
    scalars = [*texts, None, True, -1, 2**31, 2**63, 10**400, 1.5, float("nan"), float("inf")]
    odd = [*scalars, scalars, {"a": {}}, json.loads("[" * 200 + "]" * 200)]
    odd.append([{"name": one, "status": "in_progress", "conclusion": "failure"} for one in odd])
    usual, rows = job("completed", steps=UNFINISHED, workflow_name="CI", head_branch="main"), []
    for field in usual:
        for value in odd:
            body = delivery(usual | {field: value}, action=value, repository=value, deployment=value)
            try:
                rows.append(row_of(body, JSON, at(0)))
            except ValueError as error:
                assert field in ("id", "run_id", "status"), error
    store_rows(store := Store.at(str(tmp_path / "store")), rows)
    assert sum(len(pl.read_parquet(file.path)) for file in store.files("jobs")) == len(rows) > 300


# Each history is what was sent, at its true time, and the status and the bound on the gate that it leaves.
def histories(number):
    def sent(seconds, status, action=None, gated=False):
        return delivered(seconds, job(status, number), action, gated)

    gate = [sent(101, "queued", gated=True), sent(102, "waiting", "queued", True), sent(103, "waiting", gated=True)]
    opened = [*gate, sent(500, "queued", gated=True)]
    run = [sent(101, "queued"), sent(901, "in_progress"), sent(961, "completed")]
    return [
        (run[:1], "queued", None),
        (run[:2], "in_progress", None),
        (run, "completed", None),
        (run[2:], "completed", None),
        ([*run[:2], delivered(990, job("in_progress", number, started=980, runner_name="next"))], "in_progress", None),
        ([*run, answered(200, job("queued", number)), answered(None, job("queued", number), "f")], "completed", None),
        ([sent(101, "queued"), sent(901, "queued", "in_progress")], "in_progress", None),
        ([sent(101, "queued", gated=True)], "queued", None),
        (gate, "waiting", "closed"),
        ([*gate, answered(104, job("queued", number), "ab12")], "waiting", "closed"),
        ([*gate, answered(104, job("queued", number))], "queued", at(104)),
        ([*gate, answered(101, job("queued", number)), answered(111, job("waiting", number))], "waiting", "closed"),
        (opened, "queued", at(500)),
        (opened[3:], "queued", at(500)),
        ([*opened, *run[1:]], "completed", at(500)),
        ([*opened, answered(300, job("waiting", number)), answered(520, job("queued", number))], "queued", at(500)),
        ([*gate, answered(520, job("queued", number))], "queued", at(520)),
        ([answered(120, job("pending", number)), sent(500, "queued")], "queued", at(500)),
    ]


def shown(rows):
    with duckdb.connect(config={"threads": 1}) as connection:
        connection.register("stored_jobs", frames_of(rows)["jobs"].to_arrow())
        for name in ("is_at_gate", "is_delivery", "is_poll", "gate_answers", "job_gates", "jobs"):
            connection.execute(read_query(name, "tables"))
        return connection.sql("FROM jobs LEFT JOIN job_gates USING (run_id, job_id) ORDER BY job_id").pl()


def test_order_and_repeats_change_no_row():
    count = len(histories(1))
    told = [histories(number + 1)[number] for number in range(count)]
    expected = shown([row for rows, _, _ in told for row in rows])
    gates = ["closed" if closed else by for closed, by in expected.select("is_closed", "open_by").rows()]
    assert list(zip(expected["status"], gates, strict=True)) == [(status, gate) for _, status, gate in told]
    assert expected["runner"][4] == "next"
    chance = random.Random(15)
    for _ in range(12):
        rows = []
        for row in (row for sent, _, _ in told for row in sent):
            has_arrival = row["capture"].startswith("delivery") and row["time"]
            again = row | {"time": row["time"] + timedelta(seconds=chance.randint(1, 1000))} if has_arrival else row
            rows += [row, *[again] * chance.randint(0, 2)]
        chance.shuffle(rows)
        assert shown(rows).equals(expected)


@pytest.fixture(scope="module")
def scenario(tmp_path_factory):
    """`broken` cannot pull its image throughout. `mended` could not until 400. `idle` is offered nothing."""
    scenario = Scenario(tmp_path_factory.mktemp("deliveries"))
    broken, mended, idle = (scenario.scale_set(name).declare() for name in ("broken", "mended", "idle"))
    polls(broken, 50, 1500, assigned=1)
    cannot_pull(broken, 60, 1500)
    polls(mended, 50, 400, assigned=1)
    cannot_pull(mended, 60, 400)
    polls(idle, 50, 1500)
    scenario.save()

    def gated(number, label, *steps):
        return [delivered(seconds, job(status, number, label), gated=True) for seconds, status in steps]

    rows = [
        delivered(DAY, job("queued", 1, "broken")),
        *gated(2, "broken", (101, "queued"), (700, "waiting")),
        *gated(3, "broken", (101, "queued"), (102, "waiting"), (600, "queued"), (1400, "queued"), (1450, "waiting")),
        *gated(4, "mended", (102, "waiting"), (961, "completed")),
        delivered(961, job("completed", 5, "idle", started=104, conclusion="failure", steps=UNFINISHED)),
        *(answered(seconds, job(status, 6, "broken")) for seconds, status in ((110, "waiting"), (600, "queued"))),
        answered(110, job("queued", 7, "idle")),
        delivered(101, job("queued", 8, "idle")),
        delivered(101, job("queued", 9, "broken", created_at=stamp(-2 * DAY), started_at=stamp(-2 * DAY))),
    ]
    store_rows(scenario.store, rows + rows[::-1])
    return scenario


@pytest.mark.parametrize(
    ("run_id", "causes", "gate_seconds"),
    [
        (1, ["image-pull-failed"], 0),
        (2, ["waiting-on-github-gate"], 1350),
        (3, ["image-pull-failed"], 500),
        (4, [], 800),
        (5, ["pod-disrupted"], 0),
        (6, ["image-pull-failed"], 500),
        (7, ["job-not-assigned"], 0),
        (8, ["job-not-assigned"], 0),
        (9, [], 0),
    ],
)
def test_verdicts(scenario, run_id, causes, gate_seconds):
    answer = scenario.explain(run_id)
    assert confident(answer.findings) == causes
    gates = [span.until - span.since for span in answer.jobs[0].wait if span.stage == "github-gate"]
    assert sum(gates, timedelta()).total_seconds() == gate_seconds
    assert answer.as_of < at(1500)
