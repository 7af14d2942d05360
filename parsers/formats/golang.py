"""What Go programs write besides their structured records: the standard logger, klog, panics and stack traces."""

import polars as pl

from forensics.parsers.base.stamps import CLOCK
from forensics.parsers.formats.line_format import TEXT, LineFormat
from forensics.terms import expanded

_DATED = rf"20[0-9]{{2}}/[0-9]{{2}}/[0-9]{{2}} {CLOCK}(?:\.[0-9]+)?"
_KLOG = rf"[IWEF][01][0-9][0-3][0-9] {CLOCK}\.[0-9]+ +[0-9]+ "
_FATAL = expanded("(?:<listener-fatal>|panic|fatal error):")

DATED_START = rf"{_DATED} |{_KLOG}"
STACK_FRAME = (
    r"[ \t]*(?:[^ \t]+\.(?:go|s):[0-9]+(?: \+0x[0-9a-f]+.*)?"
    r"|(?:[a-z0-9.-]+\.[a-z]+/|(?:main|runtime|reflect|sync|testing)\.|net/|internal/)"
    r"[^ \t]*[A-Za-z0-9\])](?:\([^ ].*\))?"
    r"|panic\(.*\)|created by [^ ]+(?: in goroutine [0-9]+)?|goroutine [0-9]+ .*\]:|\[signal SIG.*\])[ \t]*$"
)


def _read_plain(rows: pl.DataFrame) -> pl.DataFrame:
    tagged = TEXT.str.extract(rf"^{_DATED} \[(DEBUG|INFO|WARN|ERR|ERROR)\]")
    return rows.select(
        "row",
        stamp=TEXT.str.extract(f"^({_DATED})").str.replace_all("/", "-", literal=True),
        level=pl.when(TEXT.str.contains(f"^(?:{_DATED} )?{_FATAL}")).then(pl.lit("FATAL")).otherwise(tagged),
    )


def _read_klog(rows: pl.DataFrame) -> pl.DataFrame:
    """klog states no year. A leap year stands in, until `lines` finds the real one."""
    clock = TEXT.str.extract(r"^..... ([^ ]+)")
    stamp = pl.format("2000-{}-{} {}", TEXT.str.slice(1, 2), TEXT.str.slice(3, 2), clock)
    return rows.select("row", stamp=stamp, level=TEXT.str.head(1))


FORMATS = (LineFormat("go", f"{_DATED} |{_FATAL}", _read_plain), LineFormat("klog", _KLOG, _read_klog))
