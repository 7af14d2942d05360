import functools
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from forensics.importer.run import import_paths
from forensics.intake import Intake
from forensics.store.location import Store

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "sample_logs"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """No test sees the developer's cluster, tokens, proxies, store or cloud credentials."""
    for name in list(os.environ):
        is_ours = name.startswith("FORENSICS_") and not name.startswith("FORENSICS_TEST_")
        if is_ours or name.startswith(("GH_", "GITHUB_", "AWS_", "KUBERNETES_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("FORENSICS_PROGRESS_AFTER", "never")  # or stderr would depend on the machine's speed
    monkeypatch.setenv("KUBECONFIG", str(tmp_path / "no-kubeconfig"))
    monkeypatch.setenv("GH_CONFIG_DIR", str(tmp_path / "no-gh"))
    monkeypatch.setenv("GITHUB_API_URL", "http://127.0.0.1:1")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("AWS_ENDPOINT_URL", "http://127.0.0.1:1")
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "test")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "test")
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def sample_store(tmp_path_factory):
    """The address of a sample's store. Tests only read it, and share its digest, which takes seconds to make."""

    @functools.cache
    def address(sample):
        store = Store.at(str(tmp_path_factory.mktemp("sample") / "store"))
        with Intake(store) as intake:
            import_paths([str(SAMPLES / sample)], intake)
        return store.address

    return address


@pytest.fixture
def forensics():
    """Runs the command as a user would, in the test's own folder."""

    def run(*arguments, code=0, stdin=None, timeout=120):
        command = [sys.executable, "-m", "forensics", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, input=stdin, timeout=timeout)
        assert done.returncode == code, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture(scope="module")
def browser():
    """Headless Chromium, which calls nobody on its own."""
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    assert chromium, "these tests need Chromium on PATH"
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    with sync_playwright() as playwright:
        flags = [*quiet, "--disable-gpu", "--no-first-run"]
        yield playwright.chromium.launch(executable_path=chromium, args=flags, env={**os.environ, "LD_PRELOAD": ""})
