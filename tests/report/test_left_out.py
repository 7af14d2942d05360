"""The rows that a report leaves out."""

import io
import json
import re
import shutil
from pathlib import Path

import pytest

from forensics.errors import ForensicsError
from tests.conftest import SAMPLES
from tests.report.building import built, opened, run_of
from tests.report.contents import everything_in, members


def test_other_scale_sets_stay_out_unless_the_whole_controller_log_is_asked_for():
    folder = Path(shutil.copytree(SAMPLES / "backoff", "input"))
    (controller,) = folder.glob("pods/*/manager/0.log")
    stamp = controller.read_text().splitlines()[-1].split()[0]
    context = '{"ephemeralrunner": {"name":"zebra-x7k2p-runner-9qz4m","namespace":"zoo"}, "error": "oops"}'
    with controller.open("a") as log:
        log.write(f"{stamp} stderr F {stamp[:19]}Z\tERROR\tEphemeralRunner\tSomething new\t{context}\n")
        log.write(
            f'{stamp} stderr F {stamp[:19]}Z\tINFO\tactions-clients\tusing cache client\t{{"namespace": "zoo"}}\n'
        )
    runner = folder / "pods/zoo_zebra-x7k2p-runner-9qz4m_614e398c-0174-42d9-b6d7-73ef0ababaf5/runner/0.log"
    runner.parent.mkdir(parents=True)
    runner.write_text(f"{stamp} stdout F feeding time\n")
    with opened(folder, run=run_of("backoff")) as case:
        narrow = built(case).content
        whole = built(case, whole_controller_log=True).content
    assert not re.search(r"zebra|\bzoo\b", everything_in(io.BytesIO(narrow)))
    assert "zebra" in members(io.BytesIO(whole))["logs/controller.log"]
    assert "feeding time" not in everything_in(io.BytesIO(whole))


def test_a_report_that_is_too_large_is_trimmed_around_its_cited_lines():
    folder = Path(shutil.copytree(SAMPLES / "backoff", "input"))
    (controller,) = folder.glob("pods/*/manager/0.log")
    stamp = controller.read_text().splitlines()[-1].split()[0]
    with controller.open("a") as log:
        log.writelines(f"{stamp} stderr F noise {pow(7, number, 10**60 + 7)}\n" for number in range(4000))
    with opened(folder, run=run_of("backoff")) as case:
        cited = [one for finding in case.explain().findings for one in finding.evidence if one.source.endswith(".log")]
        bundle = built(case, most_bytes=400_000)
        with pytest.raises(ForensicsError, match="too large"):
            built(case, most_bytes=1)
    files = members(io.BytesIO(bundle.content))
    assert len(bundle.content) <= 400_000
    assert len(bundle.warnings) == 1
    trimmed = json.loads(files["manifest.json"])["trimmed"]["logs"]
    assert f"leaves out {trimmed:,} rows of logs" in files["report.md"]
    logs = "".join(text for name, text in files.items() if name.startswith("logs/"))
    assert cited
    assert all(one.text in logs for one in cited)
    assert any("to fit its size limit" in text for name, text in files.items() if name.startswith("store/coverage"))
