"""The rows that are measured on a generated fleet."""

import json
import sys
from dataclasses import dataclass

from benchmarks.fleet.measure import BARE_IMPORTS, FORENSICS, Measure, Score, compare, drop_cache, explain, run, typical
from benchmarks.fleet.plan import POLLS_WRITER, Fleet, Planted


@dataclass(frozen=True)
class Asked:
    """`explain RUN`, and `rg RUN` over the same lines."""

    ours: Measure
    rg: Measure

    @property
    def ratio(self) -> float:
        return self.ours.seconds / self.rg.seconds


def first_question(score: Score, small: Fleet, large: Fleet) -> None:
    asked = []
    for fleet in (small, large):
        drop_cache(fleet.store)
        asked.append(_warm_up(score, fleet))
    score.figure("first question / rg", asked[-1].ratio, 10)
    score.memory("first question", *(each.ours for each in asked))


def closed_hour(score: Score, small: Fleet, large: Fleet, repeats: int, is_warm: bool) -> None:
    by_size = []
    for fleet in (small, large):
        if not is_warm:
            _warm_up(score, fleet)
        asked = {}
        for verdict, (_, *runs) in fleet.runs("closed").items():  # the first may have warmed the cache
            asked[verdict] = _show(fleet, verdict, [_ask(score, fleet, planted) for planted in runs[:repeats]])
        by_size.append(asked)
    before, after = by_size
    score.figure("closed hour / rg", max(each.ratio for each in after.values()), 1.5)
    growth = max(after[verdict].ours.seconds / before[verdict].ours.seconds for verdict in after)
    score.figure("closed hour, large fleet / small", growth, 1.5)
    score.memory("closed hour", *(each.ours for asked in by_size for each in asked.values()))


def open_hour(score: Score, fleet: Fleet, repeats: int, is_warm: bool) -> None:
    """Every question follows a new flush, as it does beside a running collector."""
    if not is_warm:
        _warm_up(score, fleet)
    flushes, asked = 0, []
    try:
        for verdict, runs in fleet.runs("open").items():
            answers = []
            for planted in runs[:repeats]:
                flushes += 1
                run([sys.executable, "-m", "benchmarks.fleet.polls", fleet.store, flushes])
                answers.append(_ask(score, fleet, planted))
            asked.append(_show(fleet, verdict, answers))
    finally:
        remove_polls(fleet)
    score.figure("open hour / rg", max(each.ratio for each in asked), 2.5)
    score.memory("open hour", *(each.ours for each in asked))


def remove_polls(fleet: Fleet) -> None:
    for path in fleet.store.glob(f"*/day=*/{POLLS_WRITER}*.parquet"):
        path.unlink()


def month(score: Score, fleet: Fleet, repeats: int) -> None:
    options = ["--offline", "--store", str(fleet.store), "--format", "json"]
    commands = [[*FORENSICS, "stats", *options], [*FORENSICS, "runs", *options, "--limit", "50"], BARE_IMPORTS]
    warm_ups = compare(commands, repeats=1)
    print(f"  {fleet.jobs:,} jobs, to warm up: stats {warm_ups[0]}, runs {warm_ups[1]}")
    stats, runs, imports = compare(commands, repeats)
    print(f"  stats {stats}, runs {runs}, imports {imports}")
    rows = json.loads(stats.output)
    score.check("the count of jobs in stats", sum(row["jobs"] for row in rows if row["measure"] == "wait"), fleet.jobs)
    faults = {planted.verdict for planted in fleet.planted} - {"healthy"}
    score.check("the set of causes in stats", {row["name"] for row in rows if row["measure"] == "cause"}, faults)
    score.check("the cause of the longest wait in runs", json.loads(runs.output)[0]["cause"], "listener-deadlock")
    score.figure("stats / bare imports", stats.seconds / imports.seconds, 6)
    score.figure("runs / bare imports", runs.seconds / imports.seconds, 6)
    score.memory("stats and runs", stats, runs, *warm_ups)


def review(score: Score, fleet: Fleet, repeats: int) -> None:
    options = ["--offline", "--store", str(fleet.store)]
    stats = [*FORENSICS, "stats", *options, "--format", "json"]
    reviews = {form: [*FORENSICS, "review", *options, "--format", form] for form in ("json", "text", "html")}
    compare([stats, reviews["json"]], repeats=1)  # makes the digests, as a collector would have
    peer, *ours = compare([stats, *reviews.values()], repeats)
    print(f"  stats {peer}", *(f"review as {form} {one}" for form, one in zip(reviews, ours, strict=True)), sep=", ")
    answer = json.loads(ours[0].output)
    lost = sum(row["total_seconds"] for row in json.loads(peer.output) if row["measure"] == "cause")
    score.check("the count of jobs in review", answer["totals"]["jobs"], fleet.jobs)
    score.check("the lost time in review", round(sum(row["seconds"] for row in answer["lost_time"])), round(lost))
    replayed = [one for one in answer["capacity"] if one["error"] is not None]
    print(f"  {len(replayed)} scale sets were replayed, and {len(answer['risks'])} risks found")
    score.figure("review / stats", max(one.seconds for one in ours) / peer.seconds, 3)
    score.memory("review", *ours)


def _warm_up(score: Score, fleet: Fleet) -> Asked:
    planted = fleet.runs("closed")["healthy"][0]
    return _show(fleet, "first question", [_ask(score, fleet, planted)])


def _ask(score: Score, fleet: Fleet, planted: Planted) -> Asked:
    ours = run(explain(planted.run, "--store", fleet.store))
    score.check_verdict(f"run {planted.run} in {fleet.store}", ours, planted.verdict)
    _search(fleet, planted)  # fills the page cache, which a long question may have emptied
    return Asked(ours, _search(fleet, planted))


def _search(fleet: Fleet, planted: Planted) -> Measure:
    # It exits with 1 for a run that never started, which no line names.
    return run(["rg", "--no-ignore", planted.run, fleet.folder / "text"], exit_codes=(0, 1))


def _show(fleet: Fleet, what: str, answers: list[Asked]) -> Asked:
    asked = Asked(typical([each.ours for each in answers]), typical([each.rg for each in answers]))
    print(f"  {fleet.lines:>10,} lines  {what:<18}  explain {asked.ours}  rg {asked.rg.seconds:.2f} s")
    return asked
