import io
import json
import re
import shlex
import shutil
import stat
from pathlib import Path

import pytest

from forensics.cli.options import DataOptions, SubjectOptions
from forensics.cli.session import investigation
from forensics.report.anonymize import anonymizer_for
from tests import in_process
from tests.conftest import SAMPLES
from tests.report.building import built, opened, run_of
from tests.report.contents import everything_in, members
from tests.sweeps import only_with_everything

REAL_NAMES = re.compile(r'example-org|arc-systems|localhost|lab\.local|10\.88\.|\bci[/_]|\bbuild-|"(build|ci|lab)\\*"')


def findings(explanation):
    return [
        (one.cause, one.confidence, one.state, one.started_at, one.ended_at, one.run_ids, one.led_to, len(one.evidence))
        for one in explanation.findings
    ]


@pytest.mark.parametrize("sample", ["backoff", "deadlock", only_with_everything("healthy")])
def test_an_anonymized_report_explains_itself_names_nobody_and_opens_with_a_known_bug(sample_store, sample):
    run = "20626131682" if sample == "deadlock" else run_of(sample)  # its first run was over before the deadlock
    with opened(store=sample_store(sample), run=run) as case:
        before, bundle = case.explain(), built(case, anonymize=True)
    Path("a.zip").write_bytes(bundle.content)
    with opened("a.zip", run=run) as case:
        after = case.explain()
    assert (after.verdict, findings(after)) == (before.verdict, findings(before))
    assert [job.wait for job in after.jobs] == [job.wait for job in before.jobs]
    assert ["/".join(map(bundle.key.get, one.split("/"))) for one in after.subject.scale_sets] == ["ci/build"]
    assert bundle.warnings == []
    assert not REAL_NAMES.findall(everything_in("a.zip"))
    opening = bundle.files["issue.md"].partition("### Checks")[0]
    assert bool(opening) == (sample == "deadlock")
    assert not opening or (before.findings[0].known_bug.url in opening and "instead of filing a duplicate" in opening)


def test_a_job_that_no_scale_set_serves_keeps_its_finding_and_its_wait():
    folder = Path(shutil.copytree(SAMPLES / "backoff", "input"))
    (jobs,) = folder.glob("github/*.json")
    jobs.write_text(jobs.read_text().replace('"build"', '"biuld"'))
    with opened(folder, run=jobs.stem) as case:
        before, bundle = case.explain(), built(case, anonymize=True)
    assert [one.cause for one in before.findings] == ["no-matching-scale-set"]
    assert (findings(bundle.explanation), bundle.warnings) == (findings(before), [])
    assert bundle.explanation.jobs[0].wait == before.jobs[0].wait


def test_the_command_writes_the_zip_and_the_key_beside_it_and_lists_what_remains(forensics):
    (controller,) = Path(shutil.copytree(SAMPLES / "backoff", "input/wombat")).glob("pods/*/manager/0.log")
    stamp = controller.read_text().splitlines()[-1].split()[0]
    with controller.open("a") as log:
        words = "Told marek@okapi.pl and marek of /orgs/zorgland, myZorglandApp and quokka-ledger"
        log.write(f"{stamp} stderr F {stamp[:19]}Z\tERROR\t{words}\n")
    asked = ["--from", "input", "--offline", "--scale-set", "build", "--since", "2026-01-01T00:00:00Z"]
    said = forensics("report", *asked, "--anonymize", "-o", "out.zip").stdout
    assert "out.key.json" in said
    assert "quokka-ledger" in said.partition("may be names")[2]
    assert not re.findall("(?i)zorgland|marek|okapi|wombat|may be names", everything_in("out.zip"))
    files, key = members("out.zip"), Path("out.key.json")
    assert json.loads(key.read_text())["set-1"] == "build"
    assert stat.S_IMODE(key.stat().st_mode) == 0o600
    for heading in ("Controller Version", "To Reproduce", "Describe the bug", "Controller Logs", "Runner Pod Logs"):
        assert f"### {heading}\n" in files["issue.md"]
    assert "Must not run interactively with sudo" in files["logs/runner_ns-1_set-1.log"]
    assert re.search(r"and user-1 of /orgs/(org-.), my-\1-App and", files["logs/controller.log"])
    assert "exitCode: 1" in files["objects/pods.yaml"]
    manifest = json.loads(files["manifest.json"])
    assert {"manifest.json", *manifest["files"]} == set(files) > {"report.md", "report.html"}
    assert {name.split("/")[1] for name in files if name.startswith("store/")} == set(manifest["rows"])
    replay = shlex.split(manifest["replay"].replace("FILE.zip", "out.zip"))[1:]
    assert json.loads(forensics(*replay, "--format", "json").stdout)["findings"][0]["cause"] == "runner-exits-early"


def test_a_missing_folder_is_one_clear_line(forensics):
    done = forensics("report", "--from", SAMPLES / "backoff", "-o", "nowhere/out.zip", code=1)
    assert done.stderr.count("\n") == 1
    assert "nowhere/out.zip" in done.stderr


def test_the_cluster_of_a_store_is_hidden_in_commands():
    context = "arn:aws:eks:eu-west-1:123456789012:cluster/zebra"
    in_process.run("import", SAMPLES / "deadlock", "--store", "store", "--cluster", context)
    with investigation(DataOptions(store="store"), SubjectOptions(offline=True)) as case:
        assert (
            anonymizer_for(case).text(f"kubectl --context {context} get pods") == "kubectl --context cluster-1 get pods"
        )
        assert "zebra" not in everything_in(io.BytesIO(built(case, anonymize=True).content))


def test_a_context_that_only_the_flag_names_is_hidden_too(sample_store, tmp_path):
    flags = [
        "--store",
        sample_store("deadlock"),
        "--offline",
        "--anonymize",
        "--context",
        "gke_zebra_europe-west1_main",
    ]
    in_process.run("report", *flags, "-o", tmp_path / "a.zip")
    shown = everything_in(tmp_path / "a.zip")
    assert "--context cluster-1" in shown
    assert "zebra" not in shown
