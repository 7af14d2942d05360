"""Bytes to pages: runs of whole lines, small enough to parse at once."""

import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from forensics.parsers.base.limits import DOCUMENT_CHARACTERS, LINE_CHARACTERS, MIB, Refusal

PAGE_CHARACTERS = 8 * MIB
CSV_HEADER = (
    r'(?:(?:[A-Za-z0-9 "@_.\[\]()/-]|::|\{\})*[,;\t])*[ "@]*'
    r"(?i:line|message|content|body(?:\.text)?|log ?(?:message|entry)?|text ?payload|jsonpayload\.[a-z]+|_raw|_msg)"
    r'[" ]*(?:[,;\t]|\r?$)'
)

_SAMPLE = 4096
_SMALL = 100_000
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f\ufffd]")
_DOCUMENT_START = re.compile(
    r'\s*(?:\{[ \t\r]*\n|\[\s*[\[{]|(?:---\s+|- )?apiVersion: |\{"(?:kind|apiVersion)":.{0,60}"(?:items|[A-Za-z]*List)"'
    rf'|\{{"(?:status|results|events|tables|total_count|took|pit_id|_scroll_id)":|{CSV_HEADER.replace("$", "(?m:$)")})'
)
_MARGIN_LINE = re.compile(r"\n(?=[0-9{\[a-z])")


@dataclass
class Page:
    """`text` has LF between its lines and none after the last."""

    text: str
    first_line: int = 1
    whole_file: bool = True

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def column(self) -> pl.Series:
        if len(self.text) < _SMALL:
            return pl.Series("text", self.lines, pl.String)
        return pl.Series("text", [self.text]).str.split("\n").explode()

    @property
    def line_count(self) -> int:
        return len(self.column)


def read_pages(stream: io.BufferedReader) -> Iterator[Page]:
    encoding = json.detect_encoding(stream.peek(4)[:4])
    reader = io.TextIOWrapper(stream, encoding, errors="replace", newline="")
    text = reader.read(_SAMPLE)
    if len(_NOT_TEXT.findall(text)) > max(len(text) // 8, 3):
        raise Refusal("it is not text, nor a gz, zst, bz2, xz, zip or tar file; export the logs as text")
    line_end = "\r" if "\r" in text.rstrip("\r") and "\n" not in text else "\n"
    if _DOCUMENT_START.match(text):
        yield Page(_tidy(_whole_document(text, reader), line_end).removesuffix("\n"))
        return
    line = 1
    while more := reader.read(PAGE_CHARACTERS):
        end = _page_end(more, line_end) if len(more) == PAGE_CHARACTERS else -1
        start = text.rfind(line_end) + 1
        if len(text) - start + len(more[: more.find(line_end)]) > LINE_CHARACTERS:
            if start:
                yield Page(_tidy(text[: start - 1], line_end), line, whole_file=False)
            number = line + text.count(line_end)
            raise Refusal(f"line {number:,} is over {LINE_CHARACTERS // MIB} MiB long; remove or split it")
        if end < 0:
            text += more
            continue
        page = Page(_tidy("".join((text, more[:end])), line_end), line, whole_file=False)
        yield page
        line, text = line + page.line_count, more[end + 1 :]
    if text:
        yield Page(_tidy(text, line_end).removesuffix("\n"), line, whole_file=line == 1)


def _whole_document(start: str, reader: io.TextIOWrapper) -> str:
    parts, size = [start], 0
    while part := reader.read(PAGE_CHARACTERS):
        parts.append(part)
        size += len(part)
        if size > DOCUMENT_CHARACTERS:
            raise Refusal(
                f"it is a JSON or YAML document of over {DOCUMENT_CHARACTERS // MIB} MiB;"
                " write one record a line, for instance with jq -c '.[]'"
            )
    return "".join(parts)


def _page_end(text: str, line_end: str) -> int:
    """The end of the last line that can end a record: one that is no CRI fragment, with no indented line to follow."""
    last = text.rfind(line_end)
    end = last
    while end > max(0, last - MIB):
        start = text.rfind(line_end, 0, end)
        if _MARGIN_LINE.match(text, end) and not re.match(r"\S+ std(?:out|err) P", text[start + 1 : start + 60]):
            return end
        end = start
    return last


def _tidy(text: str, line_end: str) -> str:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r\n", "\n").replace(line_end, "\n").rstrip("\r")
    if "\ufeff" in text:  # files that were joined keep a mark each
        text = text.replace("\n\ufeff", "\n").removeprefix("\ufeff")
    return text
