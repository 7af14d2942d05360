"""`kubectl get` tables. Rows of pods, runners and events are known by their own shape, so they need no header."""

import re
from collections.abc import Callable

from forensics.parsers.base.page import Page
from forensics.parsers.base.values import Document
from forensics.parsers.formats.lines import RECORD_START
from forensics.parsers.kubectl import event_lines, pod_lines, resource_lines
from forensics.parsers.rows.leftovers import untaken
from forensics.parsers.rows.records import Records, Row

_HEADER = rf"[ \t]*(?:NAMESPACE[^ \t]?[ \t]+)?NAME[^ \t]?[ \t]+[A-Z]{{2}}|{event_lines.HEADER}"
_ROWS = (pod_lines.ROW, resource_lines.RUNNER_ROW, event_lines.LISTED, event_lines.DESCRIBED)
START = re.sub(r"\(\?P<\w+>", "(?:", "|".join((_HEADER, *_ROWS)))

_RULE = re.compile(r"[ \t|:]*--[-| \t:]*$")
_APART = re.compile(rf"{START}|\s*(?:{RECORD_START}|\.\.\.|```|\$ |kubectl |$)")
_MOST_WRAPPED = 6
_FILLER = "<none> <unknown> .actions.github.com"  # the words of a row that no field takes
_NAMESPACE_FLAG = re.compile(r"\b(?:kubectl|k|oc) .*?(?:-n|--namespace)[ =]([a-z0-9-]+)")
_K9S_TITLE = re.compile(r"─ [A-Za-z]+\((?!all\))([a-z0-9-]+)\)")


def read(page: Page, start: int, records: Records) -> int:
    header = page.lines[start] if re.match(_HEADER, page.lines[start]) else ""
    first = _after_header(page.lines, start)
    namespace = _namespace_above(page.lines, start)
    events, end = read_events(page, start)
    event_lines.assign_subject(events, {"namespace": namespace})
    records.events += events
    if not events:
        readers = (resource_lines.reader_for(header), pod_lines.read_pod, resource_lines.read_runner)
        tried = [read for read in (*readers, resource_lines.read_node if "ROLES" in header else None) if read]
        end = _read_objects(page, first, tried, namespace, records)
    if end <= first:
        return start
    records.shapes.add("kubectl table")
    return end


def read_events(page: Page, start: int) -> tuple[list[Row], int]:
    events: list[Row] = []
    end, margin = _after_header(page.lines, start), 0
    while end < len(page.lines):
        line = page.lines[end]
        indent = len(line) - len(line.lstrip())
        if event := event_lines.read_event(line):
            events.append({**event, "line": page.first_line + end})
            margin = indent
        elif events and not _APART.match(line) and (indent > margin + 1 or _is_between_events(page.lines, end)):
            events[-1]["message"] = f"{events[-1]['message']} {line.strip()}".lstrip()
        elif line.strip() or not events or not re.match(event_lines.DESCRIBED, "".join(page.lines[end + 1 : end + 2])):
            break
        end += 1
    return events, end if events else start


def _is_between_events(lines: list[str], start: int) -> bool:
    """A terminal wraps a message to the margin. Below the last event, that can't be told from other text."""
    for line in lines[start : start + _MOST_WRAPPED]:
        if event_lines.read_event(line):
            return True
        if _APART.match(line) or line.lstrip()[0].isupper():
            break
    return False


def _read_objects(
    page: Page, end: int, readers: list[Callable[[str], Document | None]], namespace: str | None, records: Records
) -> int:
    while end < len(page.lines) and (obj := next(filter(None, (read(page.lines[end]) for read in readers)), None)):
        if obj["kind"] != "Node":
            obj["metadata"]["namespace"] = obj["metadata"]["namespace"] or namespace
        records.add_object(obj, page.first_line + end)
        records.entries += untaken(page, [end], [obj, _FILLER])
        end += 1
    return end


def _after_header(lines: list[str], start: int) -> int:
    if not re.match(_HEADER, lines[start]):
        return start
    return start + (2 if start + 1 < len(lines) and _RULE.match(lines[start + 1]) else 1)


def _namespace_above(lines: list[str], start: int) -> str | None:
    """From the command that printed the table, or k9s's title."""
    above = lines[start - 1][:500] if start else ""
    found = _NAMESPACE_FLAG.search(above) or _K9S_TITLE.search(above)
    return found[1] if found else None
