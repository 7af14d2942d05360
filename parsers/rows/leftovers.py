"""What a reader of objects passed over, yet may tell of a fault. It is stored as log lines.

Such a line reaches redaction without the lines around it, so none is taken from a section that may hold a secret.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache

from forensics.parsers.base.page import Page
from forensics.parsers.base.values import compact
from forensics.parsers.rows.records import Entry

_FAULT = re.compile(
    r"(?i)error|fail|fatal|panic|exception|cannot|can't|\bnot\b|\bno\b|unable|forbidden|denied|refused|invalid|exceed"
    r"|time[d ]*out|kill|evict|crash|back-?off|insufficient|unavailable|out of|missing|unauthori|expired|stuck"
    r"|(?-i:^\s*[A-Za-z]+ [a-z]+(?: |$))"  # or a sentence, of any words
)
# `cp: cannot stat ...` has the form of a field.
_COMPLAINT = re.compile(r"\s*(?!message:|note:|reason:)(?:[a-z]+|Error|ERROR|Warning): +[^\s\"'{\[]\S* \S+ \S")
_PRIVATE_KEY = re.compile(
    r'(?i)[\s-]*"?(?:env|environment.*|args|command|annotations|(?:string|binary)?data|values?(?: ?object)?|parameters'
    r'|http ?headers|liveness|readiness|startup|managed ?fields|[\w -]*(?:secret|token|password|jit ?config)\w*)"?:'
)
_SPEC = re.compile(r'(?i)[\s-]*"?spec"?:')
_WORD = re.compile("[A-Za-z]{4,}")


def is_complaint(line: str) -> bool:
    """A program's error, pasted right below an object."""
    return bool(_COMPLAINT.match(line) and _FAULT.search(line) and not _PRIVATE_KEY.match(line))


def opens_private_section(line: str) -> bool:
    return bool(_PRIVATE_KEY.match(line))


def open_lines(lines: list[str], start: int, end: int, *, with_spec: bool = True) -> Iterator[int]:
    """The indexes of the lines that are in no private section. Any part of an unknown kind's spec may be a secret."""
    private: int | None = None  # the column of the section's key
    is_private_key = cache(_PRIVATE_KEY.match)  # the items of a List repeat most of their lines
    for index in range(start, end):
        line = lines[index]
        content = line.lstrip()
        indent = len(line) - len(content)
        if not content or (private is not None and (indent > private or content[0] == "#")):
            continue
        if indent == private and content[0] == "-":
            continue
        opens = is_private_key(line) or (not with_spec and _SPEC.match(line))
        private = len(line) - len(line.lstrip(" \t-")) if opens else None
        if not opens:
            yield index


def untaken(page: Page, indexes: Iterable[int], taken: object, certain: Collection[int] = ()) -> list[Entry]:
    """The lines that are `certain`, or speak of a fault with a word that is nowhere in what was taken."""
    speaks_of_fault = cache(_FAULT.search)
    chosen = [index for index in indexes if index in certain or speaks_of_fault(page.lines[index])]
    known = set(_WORD.findall(compact(taken).replace("\\n", " ").lower())) if chosen else set()
    return [
        Entry(page.first_line + index, page.lines[index])
        for index in chosen
        if index in certain or not known.issuperset(_WORD.findall(page.lines[index].replace("\\n", " ").lower()))
    ]
