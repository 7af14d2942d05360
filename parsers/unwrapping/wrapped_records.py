"""Joins a record that a terminal or its reporter broke over several lines."""

import re
from itertools import takewhile

import polars as pl

from forensics.parsers.formats import zap
from forensics.parsers.formats.line_format import QUOTED, TEXT
from forensics.parsers.formats.lines import RECORD_START, STACK_FRAME
from forensics.parsers.formats.runner import JOB_STAMP
from forensics.terms import expanded

_MOST_LINES = 60
_LONGEST_PIECE = 2000
_NARROWEST_TERMINAL = 60
_USUAL_TERMINALS = (80, 120, 132)

_STANDS_ALONE = expanded(
    rf"^(?:{RECORD_START}|{STACK_FRAME}|{JOB_STAMP}|##\[|[ \t]*(?:```|~~~|$)|<listener-fatal>:|panic: "
    r"|(?:Error|ERROR|Warning):? |(?:INFO|DEBUG|WARN)[ \t]|\.\.\.$|\$ |(?:INFO|WARN|ERRO|FATA)\["
    r'|\{"(?:level|time|ts)":)'
)
_STRUCTURED = re.compile(rf'{zap.DATED_START}|(?:INFO|ERROR|DEBUG|WARN)\s|\{{"')
_RECORD = re.compile(rf"{RECORD_START}|{JOB_STAMP}")
_RUNNER = re.compile(r"\[|[0-9-]{10} [0-9:]{8}Z: ")
_ERROR = re.compile(
    expanded(r'\s*(?!"[^"]*":)"?(?:[a-z]|<listener-fatal>|Failed to|Unable to|Error|ERROR|System\.|GitHub\.)')
)
_FAILURE = re.compile(r"(?i)error|fail|cannot|could not|unable|forbidden|exception|invalid")
_DANGLING = re.compile(r"\b(?:to|the|an?|of|for|with|on|in|from|not|is|and|failed to \w+)$")
_STRINGS = re.compile(QUOTED, re.DOTALL)


def join_wrapped(rows: pl.DataFrame) -> pl.DataFrame:
    same_stream = pl.all_horizontal(
        pl.col(name).eq_missing(pl.col(name).shift()) for name in ("capture", "pod", "container")
    )
    adjacent = pl.col("line") == pl.col("line").shift() + 1
    short = TEXT.str.len_bytes() < _LONGEST_PIECE
    loose = rows.select(
        pl.col("pasted") & same_stream & adjacent & short & short.shift() & ~TEXT.str.contains(_STANDS_ALONE)
    )
    follows = loose.to_series().fill_null(False)
    if not follows.any():
        return rows
    texts, loose_rows = rows["text"].to_list(), follows.to_list()
    widths = _terminal_widths(rows, follows)
    joined: dict[int, str] = {}
    absorbed: list[int] = []
    for index in follows.arg_true():
        if absorbed and index <= absorbed[-1] + 1:
            continue
        run = takewhile(lambda at: loose_rows[at], range(index, min(index + _MOST_LINES, len(texts))))
        lines = [texts[index - 1], *(texts[at] for at in run)]
        if (text_and_count := _record_in(lines, widths.get(rows["capture"][index]))) is not None:
            joined[index - 1] = text_and_count[0]
            absorbed += range(index, index - 1 + text_and_count[1])
    if not joined:
        return rows
    rows = rows.with_columns(rows["text"].scatter(list(joined), list(joined.values())))
    return rows.filter(~pl.int_range(pl.len()).is_in(absorbed))


def _terminal_widths(rows: pl.DataFrame, follows: pl.Series) -> dict[str, int]:
    """A capture came from a terminal if nearly every line that runs on is exactly as long as its longest."""
    lengths = rows.select("capture", length=TEXT.str.len_chars(), runs_on=follows.shift(-1, fill_value=False))
    full = (pl.col("length") == pl.max("length")).filter("runs_on")
    captures = lengths.group_by("capture").agg(width=pl.max("length"), share=full.mean(), count=full.sum())
    enough = (pl.col("count") > 1) | pl.col("width").is_in(_USUAL_TERMINALS)
    chosen = captures.filter(enough, pl.col("share") > 0.7, pl.col("width") >= _NARROWEST_TERMINAL)
    return dict(chosen.select("capture", "width").iter_rows())


def _record_in(lines: list[str], width: int | None) -> tuple[str, int] | None:
    """The record that the first line starts, and how many lines it takes, if more than one."""
    head = lines[0]
    if _RUNNER.match(head) or not (_RECORD.match(head) or _STRUCTURED.match(head) or _is_error(head)):
        return None
    if head.startswith('{"'):  # a JSON record that was cut ends where the next begins
        lines = [head, *takewhile(lambda line: not line.startswith('{"') or len(head) == width, lines[1:])]
    if (count := _terminal_wrapped(lines, width)) > 1:
        return "".join(lines[:count]), count
    count = _until_closed(lines) if _STRUCTURED.match(head) and ("{" in head or _RECORD.match(head)) else 1
    count = count if count > 1 else _while_unfinished(lines)
    return ("\n".join(lines[:count]), count) if count > 1 else None


def _is_error(line: str) -> bool:
    return bool(_ERROR.match(line) and _FAILURE.search(line))


def _terminal_wrapped(lines: list[str], width: int | None) -> int:
    """A terminal cuts at its width, even inside a word, so its pieces join with nothing between."""
    full = len(list(takewhile(lambda line: len(line) == width, lines)))
    if full == 0 or len(set(lines[:full])) < full or (full == 1 and lines[0].endswith("}")):
        return 1
    return min(full + 1, len(lines)) if _RECORD.match(lines[0]) or full > 1 else 1


def _until_closed(lines: list[str]) -> int:
    """A structured record runs to the brace that closes its fields."""
    for count in range(1, len(lines) + 1):
        text = _STRINGS.sub("", "\n".join(lines[:count]))
        if "{" in text and '"' not in text and text.count("{") <= text.count("}"):
            return count
    cut_short = "{" in lines[0] and all(line.lstrip().startswith('"') for line in lines[1:])
    return len(lines) if cut_short else 1


def _while_unfinished(lines: list[str]) -> int:
    count = 1
    while count < len(lines) and _runs_on("\n".join(lines[:count]), lines[count:]):
        count += 1
    return count


def _has_odd_quotes(text: str) -> bool:
    return (text.count('"') - text.count('\\"')) % 2 == 1


def _runs_on(text: str, rest: list[str]) -> bool:
    text, following = text.rstrip(), rest[0]
    if text.endswith(("{", "}")) or following.lstrip().startswith("<"):
        return False  # a response's body, which the program itself wrote over several lines
    # A record that was cut inside a string must not swallow the unrelated lines below it.
    may_close = any(map(_has_odd_quotes, rest)) or not following[:1].isupper()
    open_quote = _has_odd_quotes(text) and may_close and not following.startswith('{"')
    more_fields = text.startswith("time=") and re.match(r'\s*(?:"[a-z ]+"|[A-Za-z]+)=', following)
    indented = following.startswith((" ", "\t")) and not text.endswith((".", "!", "?"))
    mid_sentence = _DANGLING.search(text[-40:]) or following.lstrip().startswith("failed(")
    return bool(text.endswith((":", ",", "\\")) or open_quote or more_fields or indented or mid_sentence)
