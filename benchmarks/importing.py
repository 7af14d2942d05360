"""`forensics import` beside lnav, on one large controller log: python -m benchmarks.importing [--lines N]"""

import argparse
import gzip
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import pyarrow.parquet as pq

from benchmarks.import_logs import write_log

GIGABYTE = 10**9


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_bytes: int

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.cpu_seconds:.1f} s of CPU, {self.peak_bytes / 1e6:.0f} MB"


def measure(command: list[str], home: Path) -> Cost:
    started = time.perf_counter()
    process = subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, env={**os.environ, "HOME": str(home)}
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{' '.join(command)} exited with {process.returncode}")
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)


def import_log(log: Path, lines: int) -> tuple[Cost, int]:
    """The cost and the store's size, once the store is seen to hold every line."""
    store = log.with_name("store")
    cost = measure([sys.executable, "-m", "forensics", "import", "--store", str(store), str(log)], log.parent)
    stored = sum(pq.read_metadata(path).num_rows for path in store.glob("logs/*/*.parquet"))
    if stored != lines:
        sys.exit(f"the store holds {stored:,} of {lines:,} lines")
    size = sum(path.stat().st_size for path in store.rglob("*.parquet"))
    shutil.rmtree(store)
    return cost, size


def gzipped_size(log: Path) -> int:
    packed = log.with_suffix(".gz")
    with log.open("rb") as plain, gzip.open(packed, "wb", compresslevel=6) as file:
        shutil.copyfileobj(plain, file)
    return packed.stat().st_size


def report(name: str, ratio: float, target: float) -> bool:
    print(f"  {name}: {ratio:.2f} (at most {target:g}): {'met' if ratio <= target else 'MISSED'}", flush=True)
    return ratio <= target


def run(log: Path, wanted_lines: int, scale: int) -> list[bool]:
    lines = write_log(log, "text", lines=wanted_lines)
    size = log.stat().st_size
    peer = measure(["lnav", "-n", "-q", str(log)], log.parent)
    text, stored = import_log(log, lines)
    print(f"text, {lines:,} lines, {size / 1e6:.0f} MB\n  lnav -n -q: {peer}\n  import: {text}")
    met = [
        report("time / lnav's", text.seconds / peer.seconds, 2),
        report("memory / 1 GB", text.peak_bytes / GIGABYTE, 1),
        report("store / gzip", stored / gzipped_size(log), 1.5),
    ]
    for log_format in ("json", "logfmt"):
        cost, _ = import_log(log, write_log(log, log_format, size=size))
        print(f"{log_format}, as many bytes\n  import: {cost}")
        met.append(report("time per byte / text's", cost.seconds / log.stat().st_size / (text.seconds / size), 2))
    if scale > 1:
        cost, _ = import_log(log, write_log(log, "text", lines=wanted_lines * scale))
        print(f"text, {scale} times as long\n  import: {cost}")
        met.append(report("memory / 1 GB", cost.peak_bytes / GIGABYTE, 1))
    return met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=3_000_000)
    parser.add_argument("--scale", type=int, default=10, help="how much longer the second memory run is; 1 skips it")
    arguments = parser.parse_args()
    if not shutil.which("lnav"):
        sys.exit("lnav is not on PATH; install it with apt-get install lnav")
    with tempfile.TemporaryDirectory() as folder:
        met = run(Path(folder, "controller.log"), arguments.lines, arguments.scale)
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
