"""Tells when a file of settings was not read as it was meant.

The readers are lenient, because a paste is worth having with a few lines cut. A check must not pass on a guess.
"""

import re

from forensics.parsers.base.limits import MIB
from forensics.parsers.base.page import Page
from forensics.parsers.rows.kubernetes import ARC_KINDS, HELM_VALUES
from forensics.parsers.rows.records import Records
from forensics.parsers.structured.values_file import OPENING, SIGN, documents, yaml_lines

YAML_NAME = re.compile(r"\.ya?ml(?:\.\w+)?$", re.IGNORECASE)

_OBJECT_SIGN = re.compile("AutoscalingRunnerSet|ResourceQuota|LimitRange")
_STATED = re.compile(r"""[ \t]*(?:(?:githubConfigUrl|m(?:in|ax)Runners): +\S|updateStrategy: +["']?eventual)""")


def why_unread(name: str, page: Page, records: Records) -> str | None:
    """`records` is what the readers made of the page."""
    text = page.text
    if not (page.whole_file and len(text) < MIB and (YAML_NAME.search(name) or OPENING.match(text))):
        return None
    if not (SIGN.search(text) or _OBJECT_SIGN.search(text)):
        return None

    from forensics.parsers.structured.yaml_loading import first_faulty_line

    if line := first_faulty_line(yaml_lines(page.lines)):
        return f"it is not valid YAML near line {line:,}; correct it"
    if line := _first_untaken_line(page, records):
        return f"the setting at line {line:,} is in no form that is read; pass the output of `helm template` instead"
    return None


def _first_untaken_line(page: Page, records: Records) -> int | None:
    taken = {row["line"] - page.first_line for row in records.objects if row["kind"] in (*ARC_KINDS, HELM_VALUES)}
    untaken = (index for span in documents(page.lines) if taken.isdisjoint(span) for index in span)
    return next((page.first_line + index for index in untaken if _STATED.match(page.lines[index])), None)
