"""Kubernetes YAML among a page's lines: whole objects, lists, or the part of one that a reporter chose."""

import re

from forensics.parsers.base.limits import Refusal
from forensics.parsers.base.page import Page
from forensics.parsers.formats.lines import RECORD_START
from forensics.parsers.rows.leftovers import is_complaint, open_lines, untaken
from forensics.parsers.rows.records import Entry, Records
from forensics.parsers.structured.documents import DocumentReader

_OPENING_KEYS = (
    "apiVersion|kind|metadata|spec|status|items|data|stringData|object|involvedObject|action|count|eventTime"
    "|containerStatuses|initContainerStatuses|conditions|phase|failures|containerID|lastState|state|lastProbeTime"
    "|currentRunners|currentReplicas|message|reason|terminated|waiting|exitCode"
)
START = rf"[ \t]*(?:- +)?(?:(?:{_OPENING_KEYS}):(?: |$)|type: (?:ADDED|MODIFIED|DELETED)$)|---$"

_KEY = re.compile(r"(?!(?:error|panic|warning|fatal):)([a-z][A-Za-z0-9]*):(?: |$)")
_SECRET = re.compile(r"^[ \t-]*kind: [\"']?(Secret|ConfigMap)[\"']?\s*$", re.MULTILINE)
_ELISION = re.compile(r"\s*(?:\.\.\.+|…|\[\.\.\.\]|\(\.\.\.\))\s*$")
_RECORD = re.compile(RECORD_START)
_TEXT_VALUE = re.compile(r"""[:-] (?:[|>][0-9+-]*|"[^"]*|'[^']*)$""")  # it runs over lines, and may quote a log
# A diff's unchanged lines are no whole object, and its changed ones cannot be redacted without them.
_CHANGED_LINE = re.compile(r"\+ |[-<]  ")
_OUTER_KEYS = ("spec:", "status:", "kind:")


def read(page: Page, start: int, records: Records) -> int:
    if page.lines[start] != "---":
        return _read_document(page, start, records)
    opens = start + 1 < len(page.lines) and _KEY.match(page.lines[start + 1].removeprefix("- "))
    end = _read_document(page, start + 1, records) if opens else start
    return end if end > start + 1 else start


def _read_document(page: Page, start: int, records: Records) -> int:
    margin = _indent(page.lines[start])
    end = start if _is_later_item(page.lines, start, margin) else _block_end(page.lines, start, margin)
    lines = [_from_margin(line, margin) for line in page.lines[start:end]]
    if len(lines) < 2 or (margin and any(map(_CHANGED_LINE.match, page.lines[start : end + 1]))):
        return start

    # PyYAML is slow to import, and most input has no YAML
    from forensics.parsers.structured.yaml_loading import load_leniently

    secret = _SECRET.search("\n".join(lines))
    try:
        node, skipped = load_leniently(lines, page.first_line + start, page.aliases, in_list=bool(page.list_kind))
    except Refusal as refusal:
        _keep_refused(page, range(start, end), records, refusal, secret and secret[1])
        return end
    left_out = len(records.left_out)
    if not (node and DocumentReader(records, "YAML").read(node)):
        if not secret:
            return start
        records.left_out.append(secret[1])
    unread = set() if secret else {start + index for index in skipped}
    indexes = open_lines(page.lines, start, end, with_spec=len(records.left_out) == left_out)
    records.entries += untaken(page, indexes, node and node.value, certain=unread)
    return end


def _keep_refused(page: Page, indexes: range, records: Records, refusal: Refusal, secret_kind: str | None) -> None:
    """Its inner lines are not tried again, so the documents after it are read however many are refused."""
    fate = "is left out" if secret_kind else "is stored as plain lines"
    records.refusals = records.refusals or [f"{refusal} at line {page.first_line + indexes.start:,}, and {fate}"]
    if secret_kind:
        records.left_out.append(secret_kind)
    else:
        records.entries += [Entry(page.first_line + index, page.lines[index]) for index in indexes]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))


def _is_later_item(lines: list[str], start: int, margin: int) -> bool:
    """Its list was tried from the first item, and trying again from each would take quadratic time."""
    if not lines[start].lstrip().startswith("- "):
        return False
    above = (lines[index] for index in range(start - 1, -1, -1))
    sibling = next((line for line in above if line.strip() and _indent(line) <= margin), "")
    return sibling.lstrip().startswith("- ") and re.match(START, sibling) is not None


def _from_margin(line: str, margin: int) -> str:
    indent = _indent(line)
    return (
        ""
        if _ELISION.match(line) or line.rstrip() == " " * margin + "---"
        else line[min(margin, indent) : indent].replace("\t", "  ") + line[indent:]
    )


def _block_end(lines: list[str], start: int, margin: int) -> int:
    """The block ends where the margin holds something other than a new key or item: prose, a fence, `---`."""
    is_list = lines[start].lstrip().startswith("- ")
    seen: set[str] = set()
    end, in_text = start, False
    for index in range(start, len(lines)):
        line = lines[index]
        content = line.strip()
        if not content or (content.startswith("#") and not content.startswith("##")):
            continue
        if content == "---" and _indent(line) <= margin:
            return index + 1
        if content.startswith("```") or (_indent(line) <= margin and is_complaint(line) and not re.match(START, line)):
            break
        if _RECORD.match(content) and not in_text:
            break
        in_text = in_text or bool(_TEXT_VALUE.search(content))
        if _indent(line) <= margin and not content.startswith("- ") and not _ELISION.match(line):
            key = _KEY.match(content)
            if not key or key[1] in seen or is_list or (_indent(line) < margin and content.startswith(_OUTER_KEYS)):
                break
            seen.add(key[1])
        end = index + 1
    return end
