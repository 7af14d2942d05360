"""Times `explain RUN` over a small and a large fleet against `rg RUN`, and on a sample against bare imports."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

_FORENSICS = [sys.executable, "-m", "forensics"]
_EXPLAIN = [*_FORENSICS, "explain", "--offline"]
_SAMPLE = Path(__file__).parents[2] / "sample_logs/secret-delay"
_GENERATE = "import sys, pathlib, benchmarks.fleet.generate as g; g.ensure(pathlib.Path(sys.argv[1]), int(sys.argv[2]))"


@dataclass(frozen=True)
class Measure:
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str


def _run(command: list[str]) -> Measure:
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status and not (command[0] == "rg" and os.waitstatus_to_exitcode(status) == 1):  # 1: no line names the run
        sys.exit(f"{' '.join(command)} failed")
    return Measure(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)


def _compare(commands: list[list[str]], repeats: int) -> list[Measure]:
    """Medians of alternating runs, after one that warms the page cache."""
    rounds = [[_run(command) for command in commands] for _ in range(repeats + 1)][1:]
    return [
        Measure(
            statistics.median(run.seconds for run in runs),
            statistics.median(run.cpu_seconds for run in runs),
            max(run.megabytes for run in runs),
            runs[-1].output,
        )
        for runs in zip(*rounds, strict=True)
    ]


def _ask(fleet: Path, repeats: int) -> list[tuple[Measure, Measure, bool]]:
    results = []
    for run, cause in json.loads((fleet / "runs.json").read_text()).items():
        explain = [*_EXPLAIN, run, "--store", str(fleet / "store"), "--format", "json"]
        ours, peer = _compare([explain, ["rg", "--no-ignore", run, str(fleet / "text")]], repeats)
        answer = json.loads(ours.output)
        found = answer["findings"][0]["cause"] if answer["verdict"] == "diagnosed" else answer["verdict"]
        is_right = found == (cause or "healthy")
        print(
            f"  {run} {found:<20} {'right' if is_right else 'WRONG'}  explain {ours.seconds:.2f} s "
            f"(CPU {ours.cpu_seconds:.2f} s, {ours.megabytes:.0f} MB)  rg {peer.seconds:.2f} s"
        )
        results.append((ours, peer, is_right))
    return results


def _start_up(repeats: int) -> list[float]:
    explain = [*_EXPLAIN, min(path.stem for path in (_SAMPLE / "github").iterdir())]
    with tempfile.TemporaryDirectory() as store:
        subprocess.run([*_FORENSICS, "import", "--store", store, str(_SAMPLE)], check=True, capture_output=True)
        commands = {
            "sample with --from": [*explain, "--from", str(_SAMPLE)],
            "sample in a store": [*explain, "--store", store],
            "imports": [sys.executable, "-c", "import duckdb, polars"],
        }
        seconds = [measure.seconds for measure in _compare(list(commands.values()), repeats)]
    print(", ".join(f"{name} {taken:.2f} s" for name, taken in zip(commands, seconds, strict=True)))
    return seconds


def _report(what: str, value: float, target: float) -> None:
    print(f"{what}: {value:.2f} (target {target:g}): {'met' if value <= target else 'MISSED'}")


def _benchmark(data: Path, lines: int, repeats: int) -> bool:
    results = []
    for size in (lines // 10, lines):
        print(f"{size:,} lines", flush=True)
        # In a process of its own, or every later child would start with its memory and report it as a peak.
        subprocess.run([sys.executable, "-c", _GENERATE, str(data / str(size)), str(size)], check=True)
        results.append(_ask(data / str(size), repeats))
    small, large = results
    from_files, from_store, imports = _start_up(repeats)
    print("\nThe worst of the runs:")
    growth = [after[0].seconds / before[0].seconds for before, after in zip(small, large, strict=True)]
    _report("explain / rg", max(ours.seconds / peer.seconds for ours, peer, _ in large), 2)
    _report("peak memory in GB", max(ours.megabytes for ours, _, _ in large) / 1024, 1)
    _report("time at ten times the lines", max(growth), 1.5)
    _report("sample with --from / import duckdb, polars", from_files / imports, 3)
    _report("sample in a store / import duckdb, polars", from_store / imports, 3)
    return all(is_right for _, _, is_right in small + large)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fleet", description=__doc__)
    parser.add_argument("--lines", type=int, default=30_000_000, help="the large fleet; the small one is a tenth")
    parser.add_argument("--data", type=Path, help="keep the fleets in this folder, and reuse those that are there")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    if not shutil.which("rg"):
        sys.exit("this benchmark needs ripgrep (rg) on PATH")
    with tempfile.TemporaryDirectory() as scratch:
        if not _benchmark(options.data or Path(scratch), options.lines, options.repeats):
            sys.exit("a verdict was wrong")


if __name__ == "__main__":
    main()
