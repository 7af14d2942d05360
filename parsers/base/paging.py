"""Cuts a file's text into pages: a log between its records, a large List between its items, and no other document."""

import io
import re
from collections.abc import Iterator

from forensics.parsers.base.decoding import Text
from forensics.parsers.base.limits import DOCUMENT_CHARACTERS, LINE_CHARACTERS, MIB, Refusal
from forensics.parsers.base.lists import PART_CHARACTERS, ListReader, last_list
from forensics.parsers.base.long_lines import shortened
from forensics.parsers.base.losses import Losses
from forensics.parsers.base.page import PAGE_CHARACTERS, Aliases, Page

CSV_HEADER = (
    r'(?:(?:[A-Za-z0-9 "@_.\[\]()/-]|::|\{\})*[,;\t])*[ "@]*'
    r"(?i:line|message|content|body(?:\.text)?|log ?(?:message|entry)?|text ?payload|jsonpayload\.[a-z]+|_raw|_msg)"
    r'[" ]*(?:[,;\t]|\r?$)'
)

_START_CHARACTERS = 4096
_DOCUMENT_START = re.compile(
    r"\s*(?:(?P<array>\[\s*[\[{])|(?P<yaml>(?:---\s+)?(?:- )?(?:apiVersion|kind): )"
    r'|(?P<object>\{[ \t]*\n|\{"(?:status|results|events|tables|total_count|took|pit_id|_scroll_id)":)'
    rf"|(?P<csv>{CSV_HEADER.replace('$', '(?m:$)')}))"
)
_WAYS_OUT = {
    "array": "write one record a line, with jq -c '.[]'",
    "object": "write one record a line, with jq -c '.KEY[]', where KEY is the key that holds the records",
    "yaml": "save its objects as a List, with kubectl get -o yaml",
    "csv": "export a shorter time, or export it as JSON with one record a line",
}
_NEXT_OBJECT = re.compile(r'\n(?:---(?=\n(?:apiVersion|kind): )|\}(?=\n\{\n\s*"(?:apiVersion|kind|type)":))')
_MARGIN_LINE = re.compile(r"\n(?=[0-9{\[a-z])")
_LOG_LINE = re.compile(r'[0-9]|time=|\{"(?:log|level|severity|time|ts)":')
_IN_DOCUMENT = re.compile(r'\s|- |\[\s*[\[{"]|[{}\]",]')


class Pager:
    def __init__(self, stream: io.BufferedReader) -> None:
        self._text = Text(stream)
        self._aliases = Aliases()
        self._losses = Losses()

    @property
    def lines_read(self) -> int:
        return self._text.line - (0 if self._text.in_mid_line else 1)

    @property
    def problems(self) -> list[str]:
        """What the pages so far leave out, and why."""
        return list(self._losses.problems())

    def pages(self) -> Iterator[Page]:
        text = self._text
        text.fill(PAGE_CHARACTERS)
        # Such a file's logs are not cut either: those of `cluster-info dump` belong with their headings.
        in_documents = self._document_kind() is not None
        while text.ahead:
            if found := self._large_list(in_documents):
                yield from self._list_pages(found)
            elif text.ended and (in_documents or len(text.ahead) <= LINE_CHARACTERS):
                yield self._take(len(text.ahead.rstrip("\r").removesuffix("\n")), is_last=True)
            elif not in_documents:
                yield from self._log_page()
            elif (end := self._last_object_end()) is not None:
                yield self._take(end)
            else:
                in_documents = self._read_more_of_document()
            text.fill(PAGE_CHARACTERS)

    def _take(self, end: int, *, is_last: bool = False) -> Page:
        """The lines up to the line end at that place."""
        text = self._text
        lines = self._without_long_lines(text.ahead[:end])
        page = Page(lines, text.line, whole_file=is_last and text.line == 1, aliases=self._aliases)
        text.ahead, text.line = "" if is_last else text.ahead[end + 1 :], text.line + page.line_count
        text.in_mid_line = False
        return page

    def _without_long_lines(self, page: str) -> str:
        """Cuts the log lines among documents. A document's own lines may be of any length."""
        if len(page) <= LINE_CHARACTERS or self._document_kind() == "csv":
            return page
        lines = page.split("\n")
        for index, line in enumerate(lines):
            if len(line) > LINE_CHARACTERS and (_LOG_LINE.match(line) or not _IN_DOCUMENT.match(line)):
                lines[index] = shortened(line)
                self._losses.long_lines.append(self._text.line + index)
        return "\n".join(lines)

    def _large_list(self, in_documents: bool) -> ListReader | None:
        text = self._text
        if len(text.ahead) <= PART_CHARACTERS or (not in_documents and _ends_in_a_log(text.ahead)):
            return None
        found = last_list(text, self._losses, may_be_bare=in_documents)
        return found if found and (not text.ended or len(text.ahead) - found.start > PART_CHARACTERS) else None

    def _list_pages(self, reader: ListReader) -> Iterator[Page]:
        if reader.start:
            yield self._take(reader.start - 1)
        self._aliases.list_anchors = {}
        for page in reader.pages():
            page.aliases = self._aliases
            yield page
        yield from reader.strays

    def _log_page(self) -> Iterator[Page]:
        text = self._text
        if text.ahead.find("\n", 0, PAGE_CHARACTERS) < 0:
            text.fill(LINE_CHARACTERS + 1)
            if len(text.ahead) > LINE_CHARACTERS and text.ahead.find("\n", 0, LINE_CHARACTERS + 1) < 0:
                self._cut_line()
                return
        if (end := _page_end(text.ahead[: LINE_CHARACTERS + 1])) >= 0:
            yield self._take(end)

    def _cut_line(self) -> None:
        text = self._text
        kept = shortened(text.ahead)
        text.skip_to_line_end()
        text.ahead = kept + text.ahead
        self._losses.long_lines.append(text.line)

    def _document_kind(self) -> str | None:
        found = _DOCUMENT_START.match(self._text.ahead[:_START_CHARACTERS])
        return found.lastgroup if found else None

    def _last_object_end(self) -> int | None:
        ahead = self._text.ahead
        ends = [found.end() for found in _NEXT_OBJECT.finditer(ahead, max(0, len(ahead) - MIB))]
        return ends[-1] if ends and self._document_kind() != "csv" else None

    def _read_more_of_document(self) -> bool:
        """False if the text is too long for a document, and can be read as a log."""
        text = self._text
        if len(text.ahead) <= DOCUMENT_CHARACTERS:
            text.fill(min(2 * len(text.ahead), DOCUMENT_CHARACTERS + 1))
            return True
        if kind := self._document_kind():
            raise Refusal(
                f"the document at line {text.line:,} is over {DOCUMENT_CHARACTERS // MIB} MiB; {_WAYS_OUT[kind]}"
            )
        return False


def _ends_in_a_log(text: str) -> bool:
    """Then no List is open, which spares most pages of a log a search."""
    end = text.rfind("\n")
    return 0 < end <= LINE_CHARACTERS and _LOG_LINE.match(text, text.rfind("\n", 0, end) + 1, end) is not None


def _page_end(text: str) -> int:
    """The end of the last line that can end a record: one that is no CRI fragment, with no indented line to follow."""
    last = text.rfind("\n")
    end = last
    while end > max(0, last - MIB):
        start = text.rfind("\n", 0, end)
        if _MARGIN_LINE.match(text, end) and not re.match(r"\S+ std(?:out|err) P", text[start + 1 : start + 60]):
            return end
        end = start
    return last
