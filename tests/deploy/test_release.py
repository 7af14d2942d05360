"""The steps of the release workflow that need neither Docker nor GitHub."""

import os
import shutil
import subprocess

import pytest
import yaml

from forensics import __version__
from tests.conftest import ROOT
from tests.deploy.test_chart import helm

WORKFLOW = ROOT / ".github/workflows/release.yml"
STEPS = {step.get("name"): step.get("run") for step in yaml.safe_load(WORKFLOW.read_text())["jobs"]["build"]["steps"]}


@pytest.fixture
def checkout(tmp_path):
    shutil.copytree(ROOT / "deploy", tmp_path / "deploy")
    (tmp_path / "forensics").symlink_to(ROOT / "forensics")
    return tmp_path


def run(step, checkout, **variables):
    """Like GitHub, it hands on what earlier steps wrote to GITHUB_ENV."""
    handed_on = checkout / "github-env"
    handed_on.touch()
    variables |= dict(line.split("=", 1) for line in handed_on.read_text().splitlines())
    environment = os.environ | {"GITHUB_ENV": str(handed_on), "REGISTRY": ""} | variables
    command = ["bash", "-eo", "pipefail", "-c", STEPS[step]]
    return subprocess.run(command, cwd=checkout, env=environment, capture_output=True).returncode


@pytest.mark.services
def test_actionlint_accepts_it():
    done = subprocess.run(["actionlint", WORKFLOW], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.parametrize(("differing", "code"), [(None, 0), ("tag", 1), ("version", 1), ("appVersion", 1)])
def test_the_versions_must_agree(checkout, differing, code):
    chart = checkout / "deploy/helm/forensics/Chart.yaml"
    chart.write_text(chart.read_text().replace(f"\n{differing}: ", f"\n{differing}: 9"))
    tag = "v99.0.0" if differing == "tag" else f"v{__version__}"
    assert run("Compare the versions", checkout, GITHUB_REF_NAME=tag) == code


@pytest.mark.services
def test_the_packaged_chart_names_the_pushed_image(checkout):
    assert run("Compare the versions", checkout, GITHUB_REF_NAME=f"v{__version__}", REGISTRY="reg.example/Acme") == 0
    assert run("Build the chart", checkout) == 0
    rendered = helm("template", checkout / f"dist/forensics-{__version__}.tgz")
    assert f'image: "reg.example/acme/arc-forensics:{__version__}"' in rendered
