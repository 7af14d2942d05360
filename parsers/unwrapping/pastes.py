"""Undoes what copying does to a log: borders, quoting, table cells, colours, and records wrapped or run together."""

import re
from dataclasses import replace

import polars as pl

from forensics.parsers.base.page import PAGE_CHARACTERS, Page
from forensics.parsers.base.stamps import CLOCK, DATE, STAMP, ZONE
from forensics.parsers.formats.line_format import TEXT
from forensics.parsers.formats.lines import RECORD_START
from forensics.parsers.unwrapping.wrapped_records import join_wrapped

_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
# Behind a runtime's or a job's stamp, a colour or a typographic character is the program's own, and stays.
_COPIED = r"^(?![0-9-]{10}T[0-9:]{8}\.[0-9]{7})"
_COLOURED_LINE = re.compile(rf"{_COPIED}[^\n\x1b]{{0,40}}\x1b\[.*", re.MULTILINE)
# A page or a pager shows the escape character in its own way, or drops it. JSON's way is no damage.
_SHOWN_COLOUR = re.compile(r"(?:\^\[|[␛\ufffd])?(?<!\\u001[bB])\[[0-9;]+m")
_SHOWN_COLOURED_LINE = re.compile(rf"{_COPIED}[^\n\x1b]*\[0m.*", re.MULTILINE)
_RETYPED_LINE = re.compile(rf'{_COPIED}(?:[^\n"\xa0]*\xa0|[^\n"“]*“(?!.*")).*', re.MULTILINE)
_AS_TYPED = str.maketrans("\xa0“”‘’", " \"\"''")
_BORDERED = re.compile(r"^ *[│┃║] ?(.*)", re.MULTILINE)
_QUOTED = re.compile(r"^ {0,3}(?:> ?)+(.*)", re.MULTILINE)
_CODE_SPAN = re.compile(r"^[ \t]*(?:[-*] )?(`{1,3})(?=[^`\n]* )([^`\n]+)\1[ \t]*$", re.MULTILINE)
_MARKUP = re.compile(r"^(?:<pre>|<code>){1,2}|(?:</pre>|</code>){1,2}$", re.MULTILINE)
_AUTO_LINK = re.compile(r"\[(?:https?://)?([^\[\]\s]+)\]\((https?://(?:\1/?))\)")
_TABLE_RULE = re.compile(r"^[ |:]*--+[ :]*\|[-|: ]*$", re.MULTILINE)
_CELL_EDGE = re.compile(r"(?<!\\)\|")
_STAMP_CELL = re.compile(STAMP)
_RECORD = re.compile(RECORD_START)
_LEVEL = r"(?:INFO|ERROR|DEBUG|WARN)"
_RUN_TOGETHER = (
    rf'(\}}) *({DATE}T{CLOCK}[0-9.]*{ZONE}[ \t]+{_LEVEL}[ \t]|\{{"severity":"|20[0-9]{{2}}/[0-9/]{{5}} {CLOCK} )'
    rf"|([^ ]) *(\[(?:RUNNER|WORKER) {DATE} {CLOCK}Z |time={DATE}T[^ ]+ level=)"
)


def without_frames(page: Page) -> Page:
    """Keeps every line in its place."""
    text = page.text
    if "\x1b" in text:
        text = _COLOURED_LINE.sub(lambda line: _COLOUR.sub("", line[0]), text)
    if page.whole_file and len(text) <= PAGE_CHARACTERS:
        if "\xa0" in text or "“" in text:
            text = _RETYPED_LINE.sub(lambda line: line[0].translate(_AS_TYPED), text)
        if "[0m" in text:
            text = _SHOWN_COLOURED_LINE.sub(lambda line: _SHOWN_COLOUR.sub("", line[0]), text)
        text = _without_markdown(text)
        if not text.isascii():
            text = _BORDERED.sub(lambda line: line[1].rstrip(" │┃║"), text)
        if 2 * f"{text}\n".count(" \n") > text.count("\n") + 1:  # a terminal pads every line that is copied from it
            text = "\n".join(line.rstrip(" ") for line in text.split("\n"))
    return page if text is page.text else replace(page, text=text)


def _without_markdown(text: str) -> str:
    if text.startswith(">") or "\n>" in text:
        text = _QUOTED.sub(r"\1", text)
    if "`" in text:
        text = _CODE_SPAN.sub(r"\2", text)
    if "<pre>" in text or "<code>" in text:
        text = _MARKUP.sub("", text)
    if "](http" in text:
        text = _AUTO_LINK.sub(r"\2", text)
    if "|" in text:
        is_table = bool(_TABLE_RULE.search(text))
        text = "\n".join(_without_cells(line, is_table) if "|" in line else line for line in text.split("\n"))
    return text


def _without_cells(line: str, is_table: bool) -> str:
    """A row copied from a log viewer: empty cells, the viewer's time, and the record."""
    cells = [cell.strip().strip("`").replace("\\|", "|") for cell in _CELL_EDGE.split(line)]
    cells = [cell for cell in cells if cell]
    stamp = cells.pop(0) if len(cells) > 1 and _STAMP_CELL.fullmatch(cells[0]) else None
    if not cells or _TABLE_RULE.match(line) or not (stamp or line.lstrip().startswith("|") or is_table):
        return line
    if stamp and re.fullmatch(_LEVEL, cells[0]) and not any(map(_RECORD.match, cells)):
        return "\t".join([stamp, *cells])  # a record whose tabs became cells
    record = next((index for index, cell in enumerate(cells) if _RECORD.match(cell)), None)
    if record is None and not stamp:
        return "   ".join(cells) if line.lstrip().startswith("|") else line
    if record == 0 and not stamp and not line.lstrip().startswith("|") and not line.rstrip().endswith("|"):
        return line
    text = " | ".join(cells[record:])
    return f"{stamp}\t{text}" if stamp else text


def mend(rows: pl.DataFrame, captures: list[str]) -> pl.DataFrame:
    """Repairs the rows of these captures that came with no wrapper's stamp: a machine's copy needs none."""
    pasted = pl.col("capture").is_in(captures) & pl.col("time").is_null()
    if not captures or not rows.select(pasted.any()).item():
        return rows
    rows = rows.with_columns(pasted=pasted)
    if rows.select((pl.col("pasted") & TEXT.str.contains(_RUN_TOGETHER)).any()).item():
        apart = TEXT.str.replace_all(_RUN_TOGETHER, "${1}${3}\0${2}${4}").str.split("\0")
        whole = ~pl.col("pasted") | TEXT.str.contains("\0", literal=True) | ~TEXT.str.contains(f"^(?:{RECORD_START})")
        rows = rows.with_columns(text=pl.when(whole).then(pl.concat_list(TEXT)).otherwise(apart)).explode("text")
    return join_wrapped(rows).drop("pasted")
