"""The rows that are measured on a sample: as it is, or with one of its logs made very long."""

import heapq
import shutil
import tempfile
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path

from benchmarks.fleet.measure import BARE_IMPORTS, FORENSICS, Measure, Score, compare, drop_cache, explain, run, typical
from benchmarks.fleet.plan import SAMPLES

_HEALTHY_RUN = 20032227965
_JOB_BEGINS, _JOB_LASTS = datetime(2026, 12, 25, 11, 23, 13), timedelta(seconds=11)  # on runner vrpcq
_HEALTHY_ENDS = datetime(2026, 12, 25, 11, 26, 30)
_ERROR = (
    'ERROR\tReconciler error\t{"controller": "ephemeralrunner", "controllerGroup": "actions.github.com", '
    '"controllerKind": "EphemeralRunner", "EphemeralRunner": {"name":"build-pqzdn-runner-qlngj","namespace":"ci"}, '
    '"namespace": "ci", "name": "build-pqzdn-runner-qlngj", "reconcileID": "%s", "error": "failed to get actions '
    "client for generating JIT config: failed to resolve app config: failed to get kubernetes secret: "
    '\\"ci/build-github\\""}'
)
_FLAT = 1.25  # memory that grows by less than this over twenty times the lines does not grow with them


def start_up(score: Score, repeats: int) -> None:
    sample, asked = SAMPLES / "secret-delay", 20817121809
    with _imported(sample) as store:
        commands = [explain(asked, "--from", sample), explain(asked, "--store", store), BARE_IMPORTS]
        compare(commands, repeats=1)
        from_files, from_store, imports = compare(commands, repeats)
    print(f"  with --from {from_files}, in a store {from_store}, imports {imports}")
    for what, measure in (("sample with --from", from_files), ("sample in a store", from_store)):
        score.check_verdict(f"the {what}", measure, "secret-unavailable")
        score.figure(f"{what} / bare imports", measure.seconds / imports.seconds, 3)


def repeated_error(score: Score, count: int, repeats: int) -> None:
    """The controller fails a hundred times a second after the healthy sample's end. No question has a cache."""
    with _imported(SAMPLES / "healthy") as calm_store, _lengthened("*controller*", _errors(count)) as noisy_store:
        rounds = [(_explain_cold(calm_store), _explain_cold(noisy_store)) for _ in range(repeats)]
    calm, noisy = (typical(measures) for measures in zip(*rounds, strict=True))
    print(f"  calm {calm}, with {count:,} errors {noisy}")
    score.check_verdict("the calm store", calm, "healthy")
    score.check_verdict("the repeated error", noisy, "secret-unavailable")
    score.figure("repeated error / calm store", noisy.seconds / calm.seconds, 20)
    score.memory("repeated error", noisy)


def long_report(score: Score, counts: list[int]) -> None:
    """One runner of the asked run logs that many lines during its job."""
    reports = []
    for count in counts:
        with _lengthened("*vrpcq*", _worker_lines(count)) as store:
            bundle = store.with_name("report.zip")
            reports.append(run([*FORENSICS, "report", _HEALTHY_RUN, "--offline", "--store", store, "-o", bundle]))
            print(f"  {count:>9,} lines  {reports[-1]}, a zip of {bundle.stat().st_size / 1e6:.1f} MB")
            score.check_verdict(
                f"the report of {count:,} lines", run(explain(_HEALTHY_RUN, "--from", bundle)), "healthy"
            )
    score.figure("report's memory, most lines / fewest", reports[-1].megabytes / reports[0].megabytes, _FLAT)
    score.memory("report", *reports)


def _explain_cold(store: Path) -> Measure:
    drop_cache(store)
    return run(explain("--store", store))


def _errors(count: int) -> Iterator[str]:
    for number in range(count):
        time = _HEALTHY_ENDS + number * timedelta(milliseconds=10)
        yield _kubelet_line(time, f"{time:%FT%TZ}\t{_ERROR % uuid.uuid5(uuid.NAMESPACE_OID, str(number))}")


def _worker_lines(count: int) -> Iterator[str]:
    for number in range(count):
        time = _JOB_BEGINS + _JOB_LASTS * number / count
        said = f"Try to append 1 batches web console lines for record '{uuid.uuid5(uuid.NAMESPACE_OID, str(number))}'"
        yield _kubelet_line(time, f"[WORKER {time:%F %TZ} INFO JobServerQueue] {said}, success rate: 1/1.")


def _kubelet_line(time: datetime, text: str) -> str:
    return f"{time:%FT%T.%fZ} stdout F {text}\n"


@contextmanager
def _lengthened(pod: str, lines: Iterable[str]) -> Iterator[Path]:
    """A store of the healthy sample, with more lines merged into one pod's log."""
    with tempfile.TemporaryDirectory() as folder:
        sample = shutil.copytree(SAMPLES / "healthy", Path(folder, "healthy"))
        (log,) = sample.glob(f"pods/{pod}/*/0.log")
        recorded = log.read_text().splitlines(keepends=True)
        with log.open("w") as file:
            file.writelines(heapq.merge(recorded, lines, key=lambda line: line[: len("2026-12-25T11:23:13")]))
        with _imported(sample) as store:
            yield store


@contextmanager
def _imported(sample: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        run([*FORENSICS, "import", "--store", Path(folder, "store"), sample])
        yield Path(folder, "store")
