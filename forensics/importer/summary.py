"""One line about each imported file."""

from collections.abc import Iterator

from forensics.importer.results import FileResult
from forensics.times import format_time

_NOUNS = {"objects": "object", "events": "event", "jobs": "job"}


def describe_file(result: FileResult) -> str:
    if result.problem and not result.rows:
        return f"{result.source}: not read: {result.problem}"
    if not result.lines and not result.rows:
        return f"{result.source}: empty"
    return f"{result.source}: {'; '.join(_facts(result))}"


def describe_total(results: list[FileResult], store: str) -> str:
    problems = sum(result.problem is not None for result in results)
    stored = sum(result.rows["logs"] for result in results)
    counts = [_count(stored, "log line")]
    counts += [_count(sum(result.rows[table] for result in results), noun) for table, noun in _NOUNS.items()]
    trouble = f"; {_count(problems, 'file')} not read in full" if problems else ""
    return f"Imported {', '.join(counts)} into {store}{trouble}."


def _facts(result: FileResult) -> Iterator[str]:
    kinds = [*sorted(result.shapes), *(name for name, _ in result.formats.most_common())]
    yield ", ".join(kinds) or "plain text"
    if result.first and result.last:
        first, last = (format_time(moment.replace(microsecond=0)) for moment in (result.first, result.last))
        yield first if first == last else f"{first} to {last}"
    else:
        yield "no times"
    if records := [_count(result.rows[table], noun) for table, noun in _NOUNS.items() if result.rows[table]]:
        yield ", ".join(records)
    plain = f", {result.plain_lines:,} kept as plain text" if result.plain_lines else ""
    if plain and not result.understood_lines:
        yield f"{_count(result.plain_lines, 'line')} kept as written"
    elif result.understood_lines:
        yield f"{_count(result.understood_lines, 'line')} understood{plain}"
    if result.left_out:
        yield "left out " + ", ".join(f"{count:,} {kind}" for kind, count in sorted(result.left_out.items()))
    if result.problem:
        yield f"but {result.problem}"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
