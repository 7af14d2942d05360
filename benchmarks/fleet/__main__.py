"""Times the reading commands as whole processes, checks their answers, and prints each figure against its target."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.fleet import fleet_rows, sample_rows
from benchmarks.fleet.measure import Score
from benchmarks.fleet.plan import HEALTHY_SETS, PLANTED, Fleet

_ROWS = {
    "first": "explain RUN with no cache",
    "closed": "explain RUN in a closed hour",
    "open": "explain RUN in the open hour",
    "month": "stats and runs over 30 days",
    "review": "review over 30 days",
    "error": "one error, repeated 300,000 times",
    "report": "report on ever more lines",
    "sample": "explain RUN on a sample",
}


def _fleet(folder: Path, scale: float, *size: str) -> Fleet:
    if not (folder / "runs.json").exists():
        print(f"  generating {folder}")
        healthy_sets = max(1, round(HEALTHY_SETS * scale))
        # In a process of its own, or every later child would start with its memory and report it as a peak.
        generate = [sys.executable, "-m", "benchmarks.fleet.generate", str(folder), f"--healthy-sets={healthy_sets}"]
        subprocess.run([*generate, *size], check=True)
    fleet = Fleet.read(folder)
    fleet_rows.remove_polls(fleet)  # of a benchmark that was killed
    return fleet


def _benchmark(rows: list[str], data: Path, scale: float, repeats: int) -> Score:
    def of_lines(lines: int) -> Fleet:
        return _fleet(data / str(round(lines * scale)), scale, f"--lines={round(lines * scale)}")

    def month() -> Fleet:
        return _fleet(data / ("month" if scale == 1 else f"month-{scale:g}"), scale, f"--days={30 * scale}")

    score = Score()
    for row in rows:
        print(f"{row}: {_ROWS[row]}")
        match row:
            case "first":
                fleet_rows.first_question(score, of_lines(3_000_000), of_lines(30_000_000))
            case "closed":
                fleet_rows.closed_hour(score, of_lines(3_000_000), of_lines(30_000_000), repeats, "first" in rows)
            case "open":
                fleet_rows.open_hour(score, of_lines(30_000_000), repeats, "first" in rows or "closed" in rows)
            case "month":
                fleet_rows.month(score, month(), repeats)
            case "review":
                fleet_rows.review(score, month(), repeats)
            case "error":
                sample_rows.repeated_error(score, round(300_000 * scale), repeats)
            case "report":
                sample_rows.long_report(score, [round(lines * scale) for lines in (100_000, 500_000, 2_000_000)])
            case "sample":
                sample_rows.start_up(score, repeats)
    return score


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fleet", description=__doc__)
    parser.add_argument("--data", type=Path, help="keep the fleets in this folder, and reuse those that are there")
    parser.add_argument("--only", default=",".join(_ROWS), metavar="ROWS", help="some of %(default)s")
    parser.add_argument("--repeats", type=int, default=3, choices=range(1, PLANTED), metavar="N")
    parser.add_argument("--scale", type=float, default=1, help="shrink every size, say by 0.01, to try the benchmark")
    options = parser.parse_args()
    chosen = options.only.split(",")
    if unknown := set(chosen) - set(_ROWS):
        parser.error(f"no row is called {min(unknown)!r}; choose from {', '.join(_ROWS)}")
    if not 0.001 <= options.scale <= 1:
        parser.error("--scale must be from 0.001 to 1")
    if not shutil.which("rg"):
        sys.exit("this benchmark needs ripgrep (rg) on PATH")
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    with tempfile.TemporaryDirectory() as scratch:
        rows = [row for row in _ROWS if row in chosen]
        score = _benchmark(rows, options.data or Path(scratch), options.scale, options.repeats)
    print("\nEach figure on a fleet is that of the slowest verdict:", *score.figures, *score.wrong, sep="\n")
    if score.wrong:
        sys.exit("an answer was wrong")


if __name__ == "__main__":
    main()
