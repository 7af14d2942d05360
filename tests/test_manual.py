"""The manual's worked examples do what they show, and its links lead somewhere.

In a worked example, each `$` line of a console block is run, and must print the lines under it. There, `…` stands for
any text, and on a line of its own for any lines. A block that follows "Save this as `PATH`" or "Add this to the end of
`PATH`" is written to that file.
"""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.conftest import ROOT, SAMPLES
from tests.docs import DOCS
from tests.in_process import run

PAGES = [ROOT / "README.md", SAMPLES / "README.md", ROOT / "queries/README.md", *sorted(DOCS.glob("*.md"))]
BLOCK = re.compile(r"^```(?P<language>\w*)\n(?P<body>.*?)^```$", re.DOTALL | re.MULTILINE)
FILE_NAMED = re.compile(r"(?:Save this as|Add this to the end of) `([^`]+)`")
MODULES = {"forensics": ["-m", "forensics"], "pytest": ["-m", "pytest"], "python3": []}


@pytest.fixture(autouse=True)
def standard_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")


def as_a_process(words):
    """`python -m` prefers the packages in the current folder to the installed ones."""
    command = [sys.executable, *MODULES[words[0]], *words[1:]] if words[0] in MODULES else words
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", timeout=120)
    assert done.returncode == 0, done.stdout
    return done.stdout


def in_this_process(words):
    return run(*words[1:]).output if words[0] == "forensics" else as_a_process(words)


def shows(shown, printed):
    lines = (
        r"(?:.*\n)*?" if line == "…" else ".*".join(map(re.escape, line.split("…"))) + r"\n"
        for line in shown.splitlines()
    )
    return re.fullmatch("".join(lines), printed) is not None


def follow(text, execute=in_this_process):
    """Does what the text tells its reader to do."""
    commands, read_to = 0, 0
    for block in BLOCK.finditer(text):
        lead_in = " ".join(text[read_to : block.start()].strip().rpartition("\n\n")[2].split())
        read_to = block.end()
        if named := FILE_NAMED.search(lead_in):
            path = Path(named[1])
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("a", encoding="utf-8") as file:
                file.write(block["body"])
        elif block["language"] == "console":
            for step in re.split(r"^\$ ", block["body"], flags=re.MULTILINE)[1:]:
                command, _, shown = step.partition("\n")
                printed = execute(shlex.split(command))
                assert shows(shown, printed), f"$ {command}\n{printed}\nbut the page shows:\n{shown}"
                commands += 1
    assert commands, "the text has no commands"


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


def section(name, heading):
    return page(name).partition(f"\n## {heading}\n")[2].partition("\n## ")[0]


@pytest.fixture
def clone(tmp_path):
    """A copy of the source in the current folder, for the examples that edit it."""
    for folder in ("forensics", "parsers", "queries", "tests"):
        shutil.copytree(ROOT / folder, tmp_path / folder, symlinks=True, ignore=shutil.ignore_patterns("recorded"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)


def test_the_tutorial(tmp_path, monkeypatch):
    (tmp_path / "sample_logs").symlink_to(SAMPLES)
    (tmp_path / "tutorial").mkdir()
    monkeypatch.chdir("tutorial")
    follow(page("tutorial.md"))


def test_the_tutorials_alert_is_the_charts():
    alert = BLOCK.search(section("tutorial.md", "1. The alert"))["body"].strip()
    rules = (ROOT / "deploy/helm/forensics/monitoring/alerts.yaml").read_text(encoding="utf-8")
    filled = rules.replace("{{ $labels.cause }}", "listener-deadlock").replace("{{ $labels.scale_set }}", "ci/build")
    assert f'summary: "{alert}"' in filled


def test_adding_a_wording(clone):
    follow(section("extending.md", "Add a wording"), as_a_process)


def test_adding_a_cause():
    follow(section("extending.md", "Add a cause"))


def test_adding_a_risk():
    follow(section("extending.md", "Add a risk"))


@pytest.mark.parametrize("shown", ["a\nc\n", "a\nb\n", "…\nc\n…\na\n", "a\nb…x\nc\n", ""])
def test_output_that_differs_from_the_page_is_noticed(shown):
    assert shows("a\n…\nc…\n", "a\nb\nc\n") and not shows(shown, "a\nb\nc\n")


def prose(path):
    return BLOCK.sub("", path.read_text(encoding="utf-8"))


def anchors(path):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.+)$", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("path", PAGES, ids=lambda path: str(path.relative_to(ROOT)))
def test_every_relative_link_resolves(path):
    broken = []
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose(path)):
        name, _, anchor = link.partition("#")
        target = path.parent / name if name else path
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []
