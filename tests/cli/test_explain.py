import json
import re
import shutil
import subprocess
import sys
import tomllib

import pytest

from tests import in_process
from tests.conftest import ROOT, SAMPLES
from tests.render.examples import rows_taken

DOCUMENTED_RUNS = re.findall(
    r"^\| `(\S+)` \| (\d+) \| `(\S+)`", (SAMPLES / "README.md").read_text(encoding="utf-8"), re.MULTILINE
)


def explain(forensics, *arguments, **options):
    return json.loads(forensics("explain", *arguments, "--offline", "--format", "json", **options).stdout)


@pytest.mark.parametrize(("sample", "run", "expected"), DOCUMENTED_RUNS)
def test_each_sample_gets_the_answer_that_its_note_promises_with_true_citations(forensics, sample, run, expected):
    answer = explain(forensics, run, "--from", SAMPLES / sample)
    assert (answer["findings"][0]["cause"] if answer["findings"] else answer["verdict"]) == expected
    for quote in (quote for finding in answer["findings"] for quote in finding["evidence"]):
        cited = (SAMPLES / sample / quote["source"]).read_text(encoding="utf-8").split("\n")[quote["line"] - 1]
        assert (quote["text"] if quote["source"].endswith(".log") else quote["text"].split()[1].rstrip(":")) in cited


@pytest.mark.parametrize(
    ("sample", "run"), [*(row[:2] for row in DOCUMENTED_RUNS), ("backoff", None), ("deadlock", None)]
)
def test_each_sample_fits_one_screen_with_its_first_fix(sample_store, monkeypatch, sample, run):
    monkeypatch.setenv("COLUMNS", "80")
    text = in_process.run("explain", *filter(None, [run]), "--store", sample_store(sample), "--offline").stdout
    assert rows_taken(text) <= 23
    assert text.startswith("HEALTHY") or re.search(
        r"\n(Fix now|Verify) .*\n(.*\n)* *(kubectl |forensics |template:)", text
    )


def test_verbose_prints_every_step_and_quotation(sample_store):
    asked = ["20300052389", "--store", sample_store("backoff")]
    findings = explain(in_process.run, *asked)["findings"]
    text = "".join(in_process.run("explain", *asked, "--offline", "--verbose").stdout.split())
    parts = [
        *(step["why"] for step in findings[0]["fix"]),
        *(one["text"] for found in findings for one in found["evidence"]),
    ]
    assert [part for part in parts if "".join(part.split()) not in text] == []
    assert "--verbose" not in text


def test_a_crash_loop_names_the_spent_retries_as_its_consequence(sample_store):
    findings = explain(in_process.run, "20300052389", "--store", sample_store("backoff"))["findings"]
    assert [(one["cause"], one["led_to"]) for one in findings] == [
        ("runner-exits-early", ["backoff-exhausted"]),
        ("backoff-exhausted", []),
    ]


def test_every_sample_is_documented_and_all_are_small():
    assert {sample for sample, _, _ in DOCUMENTED_RUNS} == {path.name for path in SAMPLES.iterdir() if path.is_dir()}
    assert sum(path.stat().st_size for path in SAMPLES.rglob("*") if path.is_file()) < 1_000_000


@pytest.mark.parametrize("part", ["watch", "pods/arc-systems_arc-gha-rs-controller*"])
def test_the_deadlock_is_found_from_the_objects_alone_or_the_controllers_log_alone(part):
    (path,) = (SAMPLES / "deadlock").glob(part)
    (finding,) = explain(in_process.run, "--from", path)["findings"]
    assert (finding["cause"], finding["scale_set"], finding["state"]) == ("listener-deadlock", "ci/build", "ongoing")
    assert "patch ephemeralrunnerset -n ci build-hzr25 " in finding["fix"][0]["command"]


@pytest.mark.parametrize(
    ("sample", "run", "code"), [("secret-delay", ["20817121809"], 3), ("secret-delay", [], 0), ("backoff", [], 3)]
)
def test_check_exits_3_on_a_cause_and_with_no_run_only_while_it_lasts(forensics, sample_store, sample, run, code):
    assert explain(forensics, *run, "--store", sample_store(sample), "--check", code=code)["verdict"] == "diagnosed"


def test_a_store_answers_a_job_url(sample_store, monkeypatch):
    monkeypatch.setenv("FORENSICS_STORE", sample_store("healthy"))
    job = json.loads((SAMPLES / "healthy/github/20032227965.json").read_text())["jobs"][1]
    assert [one["id"] for one in explain(in_process.run, job["html_url"])["jobs"]] == [job["id"]]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "no store and no --from"),
        (["--from", "missing.log"], "missing.log"),
        (["--from", "empty.log"], "nothing to read"),
        (["--store", "nowhere"], "nothing to read"),
    ],
)
def test_with_nothing_to_read_it_says_so_in_one_line(forensics, tmp_path, arguments, words):
    (tmp_path / "empty.log").touch()
    done = forensics("explain", *arguments, code=1)
    assert (done.stdout, len(done.stderr.splitlines())) == ("", 1)
    assert words in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["empty.log"]


@pytest.mark.parametrize(
    "arguments", [["last tuesday"], ["--since", "soon"], ["--since", "1m", "--until", "2m"], ["--repo", "a"]]
)
def test_wrong_usage_exits_2(arguments):
    assert "Invalid value" in in_process.run("explain", *arguments, "--from", SAMPLES / "healthy", code=2).stderr


def test_a_folder_with_an_odd_name_gives_the_same_answer(tmp_path):
    folder = shutil.copytree(SAMPLES / "backoff", tmp_path / "it's [odd] $1 *")
    in_process.run("import", folder, "--store", folder / "store $x'", "--cluster", "o'brien $run_id")
    answer = explain(in_process.run, "--store", folder / "store $x'", "--cluster", "o'brien $run_id")
    assert answer["findings"][0]["cause"] == "runner-exits-early"


def test_help_imports_no_heavy_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "forensics", "--help"], capture_output=True, text=True
    )
    imported = set(re.findall(r"\| +(\w+)$", done.stderr, re.MULTILINE))
    assert "typer" in imported
    assert not imported & {"polars", "pyarrow", "duckdb", "kubernetes", "httpx", "aiohttp", "jinja2"}


def test_an_offline_answer_from_a_store_imports_only_what_it_needs(forensics, monkeypatch):
    forensics("import", SAMPLES / "deadlock")
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    imported = set(re.findall(r"\| +([\w.]+)$", forensics("explain", "--offline", "--format=json").stderr, re.M))
    assert "duckdb" in imported
    assert not imported & {"polars", "kubernetes", "httpx", "aiohttp", "jinja2", "rich", "yaml"}


def test_the_distribution_lists_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    roots = [path.parent for path in (ROOT / "forensics").glob("*/__init__.py")]
    found = [".".join(path.parent.relative_to(ROOT).parts) for root in roots for path in root.rglob("__init__.py")]
    assert sorted(listed) == sorted(["forensics", *found])
