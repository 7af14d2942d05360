"""Plants every canary in every kind of source, and looks for them wherever forensics writes."""

import json
import shutil
from pathlib import Path

import polars as pl
import pytest

from forensics.store.location import Store
from forensics.store.writer import Writer
from tests import in_process
from tests.conftest import SAMPLES
from tests.redaction import canaries
from tests.report.contents import everything_in, members, text_of

TEXTS = [text for _, text in canaries.ONE_LINE]
TEAM_SECRET = f"vault-{canaries.MARK}"
TEAM_PATTERN = ("--redact", r"vault-\w+")


def run(*arguments):
    return in_process.run(*arguments).output


def edit_lines(path, change):
    records = [json.loads(line) for line in path.read_text().splitlines()]
    for record in records:
        change(record["object"])
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records))


def plant_in_object(one):
    one["metadata"]["annotations"] = one["metadata"].get("annotations", {}) | canaries.annotations()
    one.setdefault("spec", {})["ephemeralContainers"] = canaries.pod_spec()["containers"]
    one.setdefault("status", {}).update(runnerJITConfig=canaries.MARK, note="\n".join([*TEXTS, TEAM_SECRET]))


@pytest.fixture
def planted():
    folder = Path(shutil.copytree(SAMPLES / "backoff", "input"))
    lines = [*(line for _, block in canaries.MANY_LINES for line in (*block, "next")), *TEXTS, TEAM_SECRET]
    for container in ("manager", "listener", "runner"):
        log = min(folder.glob(f"pods/*/{container}/0.log"))
        stamp = log.read_text().splitlines()[-1].split()[0]
        with log.open("a") as file:
            file.writelines(f"{stamp} stdout F {line}\n" for line in lines)
    for kind in ("pods", "ephemeralrunners", "autoscalingrunnersets"):
        edit_lines(folder / f"watch/{kind}.jsonl", plant_in_object)
    edit_lines(folder / "watch/events.jsonl", lambda event: event.update(message="\n".join([event["message"], *TEXTS])))
    (jobs,) = folder.glob("github/*.json")
    answer = json.loads(jobs.read_text())
    answer["jobs"][0].update(name=TEXTS[0], workflow_name=TEXTS[1], head_branch=TEAM_SECRET)
    jobs.write_text(json.dumps(answer))
    (folder / "pasted.txt").write_text("\n".join(lines))
    (folder / "export.json").write_text(
        "".join(json.dumps({"log": f"{line}\n", "time": stamp}) + "\n" for line in lines)
    )
    (folder / "described.txt").write_text(
        "Name:         build-x7k2p-runner-9qz4m\nNamespace:    ci\nNode:         lab/10.0.0.1\n"
        f"Annotations:  team.test/hook: {canaries.MARK}\nStatus:       Running\nContainers:\n  runner:\n"
        f"    Image:  runner:2\n    Args:\n      {canaries.MARK}\n    Environment:\n      DATABASE:  {canaries.MARK}\n"
    )
    return folder, jobs.stem


def outputs(run_id, pod, *flags):
    for form in ("text", "json", "markdown", "html"):
        yield form, run("explain", run_id, "--offline", "--format", form, *flags)
    yield "timeline", run("timeline", "--all", "--offline", *flags)
    yield "logs", run("logs", pod, *flags)
    yield "runs", run("runs", *flags)
    yield "status", run("status", *flags)
    yield "sql", run("sql", "--format", "csv", "SELECT text FROM logs UNION SELECT message FROM events", *flags)
    yield "report", run("report", run_id, "--offline", "-o", "report.zip", *flags) + everything_in("report.zip")


def runner_of(folder):
    return min(folder.glob("pods/*/runner")).parent.name.split("_")[1]


def test_no_canary_reaches_the_store(planted):
    folder, run_id = planted
    assert not canaries.is_in(run("import", folder, *TEAM_PATTERN))
    stored = {path: text_of(path.name, path.read_bytes()) for path in Path(".forensics").rglob("*.parquet")}
    for table in ("logs", "events", "objects", "jobs"):
        assert any("[redacted:" in text for path, text in stored.items() if table in path.parts)
    assert [line for text in stored.values() for line in text.splitlines() if canaries.is_in(line)] == []
    run("report", run_id, "--offline", "-o", "report.zip")
    counts = json.loads(members("report.zip")["manifest.json"])["redactions"]
    assert set(counts) == {"custom", *(rule for rule, _ in (*canaries.ONE_LINE, *canaries.MANY_LINES))}


def test_no_command_shows_a_canary_that_was_stored_before_its_rule_existed(planted):
    folder, run_id = planted
    run("import", folder)
    logs = pl.concat(map(pl.read_parquet, Path(".forensics/logs").rglob("*.parquet")))
    last = logs.filter(pl.col("pod") == runner_of(folder)).sort("time").tail(1)
    old = last.drop("text", "line").join(pl.DataFrame({"text": TEXTS}).with_row_index("line", 1000), how="cross")
    writer = Writer(Store.at(".forensics"))
    writer.add("logs", old.to_arrow())
    writer.close()
    shown = dict(outputs(run_id, runner_of(folder), *TEAM_PATTERN))
    assert [name for name, text in shown.items() if canaries.is_in(text)] == []
    for name in ("html", "timeline", "logs", "sql", "report"):
        assert "[redacted:custom]" in shown[name], name
