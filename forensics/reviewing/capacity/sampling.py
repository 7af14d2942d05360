"""Chooses the stretches of time to replay, where a window has too many jobs to replay them all."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

MOST_JOBS = 30_000  # of one review, over all its scale sets

_HOUR = 3600
_LEAST_ALLOWANCE = 300
_LEAST_DRAWS = 6
_TILTS = [step / 100 for step in range(-100, 101)]
_ROUNDS = 3  # of handing what the sure choices leave over to the rest


class Hour(NamedTuple):
    """The jobs that arrived in it. A sound job is one that no fault held up."""

    since: float
    jobs: int
    sound_jobs: int
    sound_seconds: float  # of waiting
    held_until: float | None  # the end of the last backlog that they were part of


@dataclass(frozen=True)
class Stretch:
    since: float
    until: float
    weight: float = 1  # how many like it it stands for
    follows_fault: bool = False  # it begins within a backlog that a fault may have left
    is_cut: bool = False  # it begins within a backlog, which other limits might never have let grow


@dataclass
class _Block:
    """Hours that a backlog ties together."""

    since: float
    follows_fault: bool
    is_cut: bool
    until: float = 0
    jobs: int = 0
    sound_jobs: int = 0
    sound_seconds: float = 0


def allowances(demand: Mapping[str, Sequence[Hour]]) -> dict[str, int]:
    """Shares MOST_JOBS out by the time that each scale set's jobs waited. What one does not need goes to the others."""
    jobs = {name: sum(hour.jobs for hour in hours) for name, hours in demand.items()}
    claims = {name: 1 + sum(hour.sound_seconds for hour in hours) for name, hours in demand.items()}
    allowed = {name: min(count, _LEAST_ALLOWANCE) for name, count in jobs.items()}
    left, claimed = max(0, MOST_JOBS - sum(allowed.values())), sum(claims.values())
    for name in sorted(demand, key=lambda name: ((jobs[name] - allowed[name]) / claims[name], name)):
        more = min(jobs[name] - allowed[name], round(left * claims[name] / claimed))
        allowed[name] += more
        left, claimed = left - more, claimed - claims[name]
    return allowed


def choose_stretches(hours: Sequence[Hour], allowance: int, since: float, until: float) -> list[Stretch]:
    """The whole window if its jobs are within the allowance, and otherwise a weighted sample with about that many."""
    if sum(hour.jobs for hour in hours) <= allowance:
        return [Stretch(since, until)] if hours else []
    blocks = [block for block in _blocks(hours, allowance // _LEAST_DRAWS) if block.sound_jobs]
    drawn = _draw(blocks, _chances(blocks, allowance)) if blocks else []
    return [
        Stretch(max(since, block.since), min(until, block.until), weight, block.follows_fault, block.is_cut)
        for block, weight in sorted(drawn, key=lambda one: one[0].since)
    ]


def _blocks(hours: Sequence[Hour], most_jobs: int) -> list[_Block]:
    """A backlog is cut only where it has grown too large to replay in one piece."""
    blocks: list[_Block] = []
    held_until, had_fault = 0.0, False
    for hour in hours:
        is_tied = held_until > hour.since
        had_fault &= is_tied
        if not is_tied or blocks[-1].jobs >= most_jobs:
            blocks.append(_Block(hour.since, follows_fault=had_fault, is_cut=is_tied))
        block = blocks[-1]
        block.until = hour.since + _HOUR
        block.jobs += hour.jobs
        block.sound_jobs += hour.sound_jobs
        block.sound_seconds += hour.sound_seconds
        held_until = max(held_until, hour.held_until or 0)
        had_fault |= hour.sound_jobs < hour.jobs
    return blocks


def _chances(blocks: list[_Block], allowance: int) -> list[float]:
    """Half by a block's share of the jobs, and half by its share of the waiting. The worst block is sure."""
    jobs, seconds = sum(block.sound_jobs for block in blocks), sum(block.sound_seconds for block in blocks) or 1
    sizes = [(block.sound_jobs / jobs + block.sound_seconds / seconds) / 2 for block in blocks]
    draws = float(_LEAST_DRAWS)
    for _ in range(_ROUNDS):
        expected = sum(min(1, draws * size) * block.jobs for size, block in zip(sizes, blocks, strict=True))
        draws = max(_LEAST_DRAWS, draws * allowance / expected)
    worst = max(blocks, key=lambda block: block.sound_seconds)
    return [1 if block is worst else min(1, draws * size) for size, block in zip(sizes, blocks, strict=True)]


def _draw(blocks: list[_Block], chances: list[float]) -> list[tuple[_Block, float]]:
    """Takes blocks at even steps from the quietest to the worst, so that no kind of hour is missed by chance."""
    sure = [(block, 1.0) for block, chance in zip(blocks, chances, strict=True) if chance == 1]
    rest = sorted((one for one in zip(blocks, chances, strict=True) if one[1] < 1), key=lambda one: one[1])
    if not rest:
        return sure
    total = sum(chance for _, chance in rest)
    step = total / max(1, round(total))
    drawn, reached = [], step / 2
    for block, chance in rest:
        reached += chance
        if reached >= step:
            drawn.append((block, 1 / chance))
            reached -= step
    return sure + _calibrated(drawn, [block for block, _ in rest])


def _calibrated(drawn: list[tuple[_Block, float]], population: list[_Block]) -> list[tuple[_Block, float]]:
    """Tilts the weights towards long waits or short ones, until they add up to the real jobs and the real waiting."""
    jobs, seconds = sum(block.sound_jobs for block in population), sum(block.sound_seconds for block in population)

    def tilted(power: float) -> list[tuple[_Block, float]]:
        weighted = [(one, weight * (1 + one.sound_seconds / one.sound_jobs) ** power) for one, weight in drawn]
        scale = jobs / sum(one.sound_jobs * weight for one, weight in weighted)
        return [(one, weight * scale) for one, weight in weighted]

    def waiting(power: float) -> float:
        return sum(one.sound_seconds * weight for one, weight in tilted(power))

    return tilted(_TILTS[bisect_left(_TILTS, seconds, hi=len(_TILTS) - 1, key=waiting)])
