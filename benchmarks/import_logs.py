"""Large logs for the import benchmark: the samples' recorded lines, repeated under new times, names and ids."""

import json
import random
import re
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from pathlib import Path

SAMPLES = Path(__file__).parent.parent / "sample_logs"

_START = datetime(2026, 3, 2)
_SECONDS_A_ROUND = 60
_NAME_LETTERS = "bcdfghjklmnpqrstvwxz2456789"
_VARYING = re.compile(
    r"(20\d\d-\d\d-\d\dT\d\d:\d\d:\d\d|(?<=-runner-)\w{5}\b|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"
)


def recorded(container: str) -> list[str]:
    """The lines of all samples as one stream in time order, as a controller with four scale sets would write them."""
    paths = sorted(SAMPLES.glob(f"*/pods/*/{container}/0.log"))
    lines = [line.split(" ", 3) for path in paths for line in path.read_text().splitlines()]
    return [text for *_, text in sorted(lines, key=lambda parts: parts[0])]


def controller_text() -> list[str]:
    return [line for line in recorded("manager") if not line.startswith("{")]


def controller_json() -> list[str]:
    """The same records as `logFormat: json` writes them."""
    records: list[dict[str, str]] = []
    for line in controller_text():
        if not re.match(r"20\S+\t", line):
            records[-1]["stacktrace"] = f"{records[-1].get('stacktrace', '')}\n{line}".lstrip()
            continue
        stamp, level, *words = line.split("\t")
        fields = json.loads(words.pop()) if words[-1].startswith("{") else {}
        logger = {"logger": words[0]} if len(words) > 1 else {}
        records.append({"severity": level.lower(), "ts": stamp, **logger, **fields, "message": words[-1]})
    order = ("severity", "ts", "logger", "message")
    ordered = ({key: record[key] for key in order if key in record} | record for record in records)
    return [json.dumps(record, separators=(",", ":")) for record in ordered]


def listener_logfmt() -> list[str]:
    return [line for line in recorded("listener") if line.startswith("time=")]


FORMATS: dict[str, Callable[[], list[str]]] = {
    "text": controller_text,
    "json": controller_json,
    "logfmt": listener_logfmt,
}


def rounds(lines: list[str]) -> Iterator[str]:
    """The lines again and again, a minute later each time."""
    parts = _VARYING.split("\n".join(lines) + "\n")
    stamps = sorted({part for part in parts[1::2] if part[10:11] == "T"})
    others = sorted(set(parts[1::2]) - set(stamps))
    chance = random.Random(0)
    start = _START
    while True:
        steps = (start + timedelta(seconds=_SECONDS_A_ROUND * index // len(stamps)) for index in range(len(stamps)))
        fresh = {stamp: step.isoformat() for stamp, step in zip(stamps, steps, strict=True)}
        fresh |= {old: _like(old, chance) for old in others}
        filled = parts.copy()
        filled[1::2] = [fresh[part] for part in parts[1::2]]
        yield "".join(filled)
        start += timedelta(seconds=_SECONDS_A_ROUND)


def _like(old: str, chance: random.Random) -> str:
    if "-" not in old:
        return "".join(chance.choices(_NAME_LETTERS, k=len(old)))
    return "-".join(chance.randbytes(len(group) // 2).hex() for group in old.split("-"))


def write_log(path: Path, log_format: str, *, lines: int = 0, size: int = 0) -> int:
    """Writes whole rounds until there are that many lines and bytes, and returns the number of lines."""
    template, written = FORMATS[log_format](), 0
    with path.open("wb") as file:
        for text in rounds(template):
            file.write(text.encode())
            written += len(template)
            if written >= lines and file.tell() >= size:
                break
    return written
