"""A file of Helm values, or what `helm get values` prints. None of its lines is stored, only its settings."""

import json
import re
from collections.abc import Iterator
from itertools import pairwise

from forensics.parsers.base.limits import MIB, Refusal
from forensics.parsers.base.page import Page
from forensics.parsers.platforms.exports import is_record
from forensics.parsers.rows.leftovers import is_complaint
from forensics.parsers.rows.records import Records
from forensics.parsers.structured.helm_values import find_values

SIGN = re.compile(
    "githubConfig(?:Url|Secret)|runnerScaleSetName|m(?:in|ax)Runners|containerMode|updateStrategy|watchSingleNamespace"
    "|runnerMaxConcurrentReconciles|gha-runner-scale-set|^(?:template|listenerTemplate|proxy|flags):",
    re.MULTILINE,
)
_DIVIDER = re.compile(r"(?:---(?: #.*)?|(?:USER-SUPPLIED|COMPUTED) VALUES:)\s*")
_KEY = r"""["']?(?:[a-z_.]|[A-Z]+_)[\w./-]*["']?:(?:\s|$)"""
OPENING = re.compile(rf"(?:[ \t]*(?:#.*)?\n)*+(?:{_DIVIDER.pattern}\n|{_KEY}|\{{)")
_IN_VALUES = re.compile(rf"$|[\s#\]}}]|- |\{{\{{|{_KEY}")
# Parts of an object, which another reader takes, and a program's last words.
_OTHER_KEYS = {"apiVersion", "kind", "metadata", "spec", "status", "items", "object", "error", "panic", "fatal"}


def read(page: Page, records: Records) -> list[range]:
    """Returns the numbers of the lines that were used."""
    if not (page.whole_file and len(page.text) < MIB and OPENING.match(page.text) and SIGN.search(page.text)):
        return []
    used = [span for span in documents(page.lines) if _read_document(page, span, records)]
    return [range(page.first_line + span.start, page.first_line + span.stop) for span in used]


def yaml_lines(lines: list[str]) -> list[str]:
    """Helm's headings divide documents, and a template's directives are left out."""
    return ["---" if _DIVIDER.fullmatch(line) else "" if line.lstrip().startswith("{{") else line for line in lines]


def documents(lines: list[str]) -> Iterator[range]:
    starts = sorted({0, *(index for index, line in enumerate(lines) if _DIVIDER.fullmatch(line))})
    return (range(start, stop) for start, stop in pairwise([*starts, len(lines)]))


def _read_document(page: Page, span: range, records: Records) -> bool:
    lines = ["" if line == "---" else line for line in yaml_lines(page.lines[span.start : span.stop])]
    if not (_is_plain_yaml(lines) or _is_json(lines)) or any(line.partition(":")[0] in _OTHER_KEYS for line in lines):
        return False

    from forensics.parsers.structured.yaml_loading import load_leniently

    try:
        node, skipped = load_leniently(lines, page.first_line + span.start, page.aliases, in_list=False)
        found = find_values(node) if node else []
    except Refusal:
        return False
    if found and skipped:
        line = page.first_line + span.start + skipped[0]
        records.refusals.append(f"its Helm values are not valid YAML at line {line:,}, and are not checked; correct it")
        return False
    for values, line in found:
        records.add_values(values, line)
    return bool(found)


def _is_plain_yaml(lines: list[str]) -> bool:
    """A paste may go on below the values, and what it says there must not be lost."""
    return all(_IN_VALUES.match(line) and (line[:1].isspace() or not is_complaint(line)) for line in lines)


def _is_json(lines: list[str]) -> bool:
    try:
        value = json.loads("\n".join(lines))
    except (ValueError, RecursionError):
        return False
    return isinstance(value, dict) and not is_record(value) and not value.keys() & _OTHER_KEYS
