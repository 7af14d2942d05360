"""The runner's three formats: diagnostic lines (also in `_diag` files), console lines, and the job's log."""

import polars as pl

from forensics.parsers.base.stamps import CLOCK, DATE, ZONE
from forensics.parsers.formats.line_format import TEXT, LineFormat

_TIME = rf"{DATE} {CLOCK}{ZONE}"
_DIAGNOSTIC = rf"\[(?:RUNNER |WORKER )?{_TIME} +[A-Z]+ "
_CONSOLE = rf"{_TIME}: "

JOB_STAMP = rf"{DATE}T{CLOCK}\.[0-9]{{7}}Z"
JOB_LEVEL = rf"^(?:{JOB_STAMP}\s)?##\[(error|warning|debug)\]"
DATED_START = f"{_DIAGNOSTIC}|{_CONSOLE}"
STACK_FRAME = r"[ \t]+at [A-Za-z_<].*[)0-9]$|[ \t]*(?:at [A-Z][A-Za-z]*\.[^ ]+\(.*\)$|---> |--- End of )"


def _read_diagnostic(rows: pl.DataFrame) -> pl.DataFrame:
    head = rf"^\[(?:RUNNER |WORKER )?(?P<stamp>{_TIME}) +(?P<level>[A-Z]+) +(?P<logger>[^\] ]+)?"
    return rows.select("row", TEXT.str.extract_groups(head)).unnest("text")


def _read_console(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.select("row", stamp=TEXT.str.extract(f"^({_TIME})"))


def _read_job_log(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.select("row", stamp=TEXT.str.extract(f"^({JOB_STAMP})"), level=TEXT.str.extract(JOB_LEVEL))


FORMATS = (
    LineFormat("runner", _DIAGNOSTIC, _read_diagnostic),
    LineFormat("console", _CONSOLE, _read_console),
    LineFormat("job-log", rf"{JOB_STAMP}(?:\s|$)|##\[[a-z]+\]", _read_job_log),
)
