"""What `explain` and `review` share: the formats, the cleaning of their text, and the exit code of --check."""

import functools
from collections.abc import Callable
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from forensics.cli.options import DataOptions

if TYPE_CHECKING:
    from forensics.analysis.case import Case

FOUND = 3

AnonymizeOption = Annotated[bool, typer.Option("--anonymize", help="Replace names with consistent stand-ins.")]


class Format(StrEnum):
    text = "text"
    markdown = "markdown"
    json = "json"
    html = "html"


def cleaner(case: "Case", data: DataOptions, anonymize: bool, *, with_settings: bool = False) -> Callable[[str], str]:
    from forensics.redaction.output import for_output

    redact = functools.lru_cache(4096)(for_output(data.redact or ()))  # findings of one cause share most of their text
    if not anonymize:
        return redact
    from forensics.report.anonymize import anonymizer_for

    anonymizer = anonymizer_for(case, with_settings=with_settings)
    return lambda text: anonymizer.text(redact(text))
