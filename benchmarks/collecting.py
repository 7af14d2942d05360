"""`collect` beside stern, on the real cluster of tests/lab (as root, after `tests/lab/with-cluster --install`).

python -m benchmarks.collecting [dying] [busy] [churn] [--size 0.2]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from tests.lab import dying_runners
from tests.lab.cluster import Cluster, wait_for
from tests.lab.collecting import CollectProcess, StoreReader
from tests.lab.manifests import FOREVER, runner_pod

LAB = Path(__file__).parent.parent / "tests/lab/with-cluster"
LINES_A_SECOND = 20_000
BUSY_SECONDS = 30
RUNNER_LINE = "[WORKER %s INFO JobServerQueue] Try to append %d batches of web console lines for record '%08x-5a47'."


@dataclass(frozen=True)
class Race:
    """Both tools, following one namespace."""

    cluster: Cluster
    namespace: str
    ours: CollectProcess
    stored: StoreReader
    stern_pid: int
    stern_output: Path


@contextmanager
def race(cluster: Cluster, namespace: str) -> Iterator[Race]:
    cluster.create_namespace(namespace)
    with tempfile.TemporaryDirectory() as folder, Path(folder, "stern.txt").open("w") as output:
        stored = StoreReader(Path(folder, "store"))
        command = ["stern", ".", "--kubeconfig", str(cluster.kubeconfig), "-n", namespace, "-o", "raw"]
        stern = subprocess.Popen([*command, "--max-log-requests", "1000"], stdout=output, stderr=subprocess.DEVNULL)
        ours = CollectProcess(cluster.kubeconfig, stored.path, "-n", namespace)
        try:
            yield Race(cluster, namespace, ours.wait_until_following(), stored, stern.pid, Path(output.name))
        finally:
            ours.kill()
            stern.kill()
            stern.wait()


def cpu_seconds(pid: int) -> tuple[float, float]:
    """The process's own, and that of its finished children."""
    ticks = [int(one) for one in Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]]
    return sum(ticks[:2]) / os.sysconf("SC_CLK_TCK"), sum(ticks[2:]) / os.sysconf("SC_CLK_TCK")


def megabytes(pid: int, field: str) -> float:
    status = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    return int(status[field].split()[0]) / 1024


def report(what: str, figure: str, target: str, met: bool) -> None:
    print(f"{what:<30} {figure:<62} target {target:<10} {'met' if met else 'MISSED'}", flush=True)


def report_losses(run: Race, printed: list[str]) -> None:
    run.ours.stop()
    ours, expected = Counter(run.stored.shown()), Counter(printed)
    lost, doubled = (expected - ours).total(), (ours - expected).total()
    theirs = (expected - Counter(run.stern_output.read_text().splitlines())).total()
    figure = f"{lost} of {len(printed):,}, {doubled} doubled, {len(run.stored.gaps())} gaps (stern lost {theirs})"
    report("lines lost", figure, "0", not lost and not doubled)


def dying(run: Race, size: float) -> None:
    runners = max(1, round(60 * size))
    print(f"{runners} dying runners at a time, 3 attempts each")
    report_losses(run, dying_runners.play(run.cluster, run.namespace, runners=runners, attempts=3))


def busy(run: Race, size: float) -> None:
    streams = max(1, round(150 * size))
    burst = -(-LINES_A_SECOND // 150 // 2)
    total = streams * (burst * 2 * BUSY_SECONDS + 1)
    print(f"{streams} open streams, each writing {burst} lines twice a second for {BUSY_SECONDS} s")
    gate = run.stored.path.with_name("gate")
    gate.mkdir()
    os.mkfifo(gate / "start")
    start = os.open(gate / "start", os.O_RDWR)
    _start_writers(run, streams, burst, gate)
    print("the pods are running", file=sys.stderr)
    before = *cpu_seconds(run.ours.process.pid), cpu_seconds(run.stern_pid)[0]
    os.write(start, b"\n" * streams)
    began = time.time()
    wait_for(lambda: len(list(gate.iterdir())) > streams, 600)
    wait_for(lambda: _is_steady(run.stern_output))
    after = *cpu_seconds(run.ours.process.pid), cpu_seconds(run.stern_pid)[0]
    elapsed, peak = time.time() - began, megabytes(run.ours.process.pid, "VmHWM")
    run.ours.stop()
    os.close(start)
    own, checks, stern = (late - early for early, late in zip(before, after, strict=True))
    [[stored, seconds]] = run.stored.shown(
        "SELECT [count(*), epoch(max(time) FILTER (text <> 'ready') - min(time) FILTER (text <> 'ready'))] FROM logs"
    )
    theirs = run.stern_output.read_bytes().count(b"\n")
    ratio = ((own + checks) / stored) / (stern / theirs)
    report("lines lost", f"{total - stored:,.0f} of {total:,} (stern lost {total - theirs:,})", "0", stored == total)
    rate, wanted = stored / seconds, LINES_A_SECOND * size
    report("lines a second", f"{rate:,.0f}, as fast as the pods wrote them", f"{wanted:,.0f}", rate >= 0.97 * wanted)
    report("cores", f"{(own + checks) / elapsed:.2f}", "< 1", own + checks < elapsed)
    report("peak memory", f"{peak:.0f} MB (stern {megabytes(run.stern_pid, 'VmHWM'):.0f} MB)", "< 400 MB", peak < 400)
    report(
        "CPU a line, to stern's",
        f"{ratio:.2f} ({own:.1f} s + {checks:.1f} s of incident checks; stern {stern:.1f} s)",
        "<= 1",
        ratio <= 1,
    )
    _time_live_look(run, streams)


def _time_live_look(run: Race, streams: int) -> None:
    command = [sys.executable, "-m", "forensics", "explain", "--live", "--offline", "-n", run.namespace]
    command += ["--kubeconfig", str(run.cluster.kubeconfig), "--store", str(run.stored.path.with_name("live"))]
    began = time.monotonic()
    subprocess.run(command, check=True, capture_output=True)
    seconds = time.monotonic() - began
    report("explain --live", f"{seconds:.1f} s with {streams} runners", "< 15 s", seconds < 15)


def _start_writers(run: Race, streams: int, burst: int, gate: Path) -> None:
    program = (
        f'BEGIN {{ srand(NUMBER); for (n = 0; n < {2 * BUSY_SECONDS}; n++) {{ getline tick; at = strftime("%F %TZ"); '
        f'for (i = 0; i < {burst}; i++) printf ENVIRON["LINE"] "\\n", at, i, rand() * 2e9; fflush() }} }}'
    )
    ticks = f"for n in $(seq {2 * BUSY_SECONDS}); do echo; sleep 0.49; done"
    pods = []
    for number in range(streams):
        write = f"{ticks} | awk -v NUMBER={number} '{program}'"
        script = f"echo ready; read go </gate/start; {write}; touch /gate/{number}; {FOREVER}"
        pod = runner_pod(
            run.namespace, f"runner-{number}", script, volumes=[{"name": "gate", "hostPath": {"path": str(gate)}}]
        )
        pod["spec"]["containers"][0] |= {
            "volumeMounts": [{"name": "gate", "mountPath": "/gate"}],
            "env": [{"name": "LINE", "value": RUNNER_LINE}],
        }
        pods.append(pod)
    run.cluster.create(*pods)
    wait_for(lambda: len(run.stored.texts()) >= streams, 600, every=3)
    wait_for(lambda: _is_steady(run.stern_output))


def _is_steady(path: Path) -> bool:
    size = path.stat().st_size
    time.sleep(1.5)
    return path.stat().st_size == size


def churn(run: Race, size: float) -> None:
    attempts = max(3, round(100 * size))
    print(f"{20 * attempts:,} pods come and go")
    samples: list[float] = []
    over = threading.Event()

    def sample() -> None:
        while not over.wait(0.5):
            samples.append(megabytes(run.ours.process.pid, "VmRSS"))

    threading.Thread(target=sample, daemon=True).start()
    printed = dying_runners.play(run.cluster, run.namespace, runners=20, attempts=attempts)
    over.set()
    quarter = len(samples) // 4
    early, late = median(samples[quarter : 2 * quarter]), median(samples[-quarter:])
    figure = f"{late / early:.2f} ({early:.0f} MB in the second quarter, {late:.0f} MB in the last)"
    report("memory growth", figure, "<= 1.05", late / early <= 1.05)
    report_losses(run, printed)


SCENARIOS = {"dying": dying, "churn": churn, "busy": busy}  # the last leaves its pods running


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scenarios", nargs="*", metavar="SCENARIO", help="dying, busy or churn; default: all")
    parser.add_argument("--size", type=float, default=1, help="the share of the full load")
    arguments = parser.parse_args()
    if unknown := set(arguments.scenarios) - SCENARIOS.keys():
        parser.error(f"no scenario {', '.join(unknown)}")
    if "LAB" not in os.environ:
        command = [str(LAB), sys.executable, "-m", "benchmarks.collecting", *sys.argv[1:]]
        os.execve(LAB, command, os.environ | {"LAB_LOG_SIZE": "10Mi"})
    cluster = Cluster(Path(os.environ["FORENSICS_TEST_KUBECONFIG"]))
    cluster.install_crds()
    for name, scenario in SCENARIOS.items():
        if name in arguments.scenarios or not arguments.scenarios:
            with race(cluster, name) as run:
                scenario(run, arguments.size)


if __name__ == "__main__":
    main()
