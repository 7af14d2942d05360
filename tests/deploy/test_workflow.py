import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.conftest import ROOT, SAMPLES

WORKFLOW = ROOT / "examples/explain-run.yml"
STEPS = yaml.safe_load(WORKFLOW.read_text())["jobs"]["explain"]["steps"]


def run_last_step(run_url):
    script = f'forensics() {{ "$PYTHON" -m forensics "$@"; }}\n{STEPS[-1]["run"]}'
    variables = {"RUN_URL": run_url, "GITHUB_STEP_SUMMARY": "summary", "PYTHON": sys.executable}
    return subprocess.run(["bash", "-ec", script], env=os.environ | variables, capture_output=True).returncode


@pytest.mark.services
def test_actionlint_accepts_it():
    done = subprocess.run(["actionlint", WORKFLOW], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


def test_it_writes_the_verdict_to_the_summary(forensics):
    forensics("import", SAMPLES / "secret-delay")
    assert run_last_step("https://github.localhost/example-org/shop/actions/runs/20817121809") == 0
    assert "secret-unavailable" in Path("summary").read_text()


@pytest.mark.parametrize("text", ['1"; touch planted; "', "$(touch planted)", "--help"])
def test_its_input_is_neither_code_nor_a_flag(text):
    assert not any("${{" in step.get("run", "") for step in STEPS)
    assert run_last_step(text) == 2
    assert not Path("planted").exists()
