"""What the commands that list rows share: the --format option, and redaction on the way out."""

import functools
from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from typing import Annotated, Any

import typer


class ListFormat(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


FormatOption = Annotated[ListFormat, typer.Option("--format", help="How to print the rows.")]


def print_rows(
    form: ListFormat, columns: Sequence[str], rows: Iterable[Sequence[Any]], patterns: list[str] | None
) -> None:
    from forensics.redaction.output import for_output
    from forensics.render import tables

    printers = {
        ListFormat.TABLE: tables.print_table,
        ListFormat.CSV: tables.print_csv,
        ListFormat.JSON: tables.print_json_rows,
    }
    redact = functools.lru_cache(4096)(for_output(patterns))  # most columns repeat a few values
    printers[form]([redact(name) for name in columns], (_redacted(row, redact) for row in rows))


def _redacted(value: Any, redact: Callable[[str], str]) -> Any:
    if isinstance(value, bytes):
        value = value.decode(errors="backslashreplace")
    if isinstance(value, str):
        return redact(value)
    if isinstance(value, list | tuple):
        return [_redacted(item, redact) for item in value]
    if isinstance(value, dict):
        return {_redacted(key, redact): _redacted(item, redact) for key, item in value.items()}
    return value
