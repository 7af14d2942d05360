"""Runs whole processes, and keeps the score."""

import json
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | int | Path]

FORENSICS = [sys.executable, "-m", "forensics"]
BARE_IMPORTS = [sys.executable, "-c", "import duckdb, polars"]


@dataclass(frozen=True)
class Measure:
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s (CPU {self.cpu_seconds:.2f} s, {self.megabytes:.0f} MB)"


def run(command: Command, exit_codes: Sequence[int] = (0,)) -> Measure:
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=errors, text=True) as process:
            output = process.stdout.read() if process.stdout else ""
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        if os.waitstatus_to_exitcode(status) not in exit_codes:
            errors.seek(0)
            sys.exit(f"{errors.read()}{shlex.join(words)} failed")
    return Measure(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)


def typical(measures: Sequence[Measure]) -> Measure:
    """The median times, the highest peak and the last output."""
    return Measure(
        statistics.median(measure.seconds for measure in measures),
        statistics.median(measure.cpu_seconds for measure in measures),
        max(measure.megabytes for measure in measures),
        measures[-1].output,
    )


def compare(commands: Sequence[Command], repeats: int) -> list[Measure]:
    """Runs the commands in turn, so that a busy moment slows them alike."""
    rounds = [[run(command) for command in commands] for _ in range(repeats)]
    return [typical(measures) for measures in zip(*rounds, strict=True)]


def explain(*arguments: str | int | Path) -> Command:
    return [*FORENSICS, "explain", "--offline", "--format", "json", *arguments]


def drop_cache(store: Path) -> None:
    if (store / "cache").exists():
        shutil.rmtree(store / "cache")


class Score:
    """Figures against their targets, and the answers that were wrong."""

    def __init__(self) -> None:
        self.figures: list[str] = []
        self.wrong: list[str] = []

    def figure(self, what: str, value: float, target: float) -> None:
        self.figures.append(f"{what}: {value:.2f} (target {target:g}): {'met' if value <= target else 'MISSED'}")
        print(f"  {self.figures[-1]}")

    def memory(self, what: str, *measures: Measure) -> None:
        self.figure(f"{what}, peak GB", max(measure.megabytes for measure in measures) / 1024, 1)

    def check(self, what: str, found: object, expected: object) -> None:
        if found != expected:
            self.wrong.append(f"WRONG: {what} is {found}, not {expected}")
            print(f"  {self.wrong[-1]}")

    def check_verdict(self, what: str, explained: Measure, expected: str) -> None:
        answer = json.loads(explained.output)
        found = answer["findings"][0]["cause"] if answer["verdict"] == "diagnosed" else answer["verdict"]
        self.check(f"the verdict on {what}", found, expected)
