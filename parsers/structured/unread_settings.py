"""Tells when a file of settings was not read as it was meant.

The readers are lenient, because a paste is worth having with a few lines cut. A check of settings must not pass on a guess.
"""

import re

from forensics.parsers.base.limits import MIB
from forensics.parsers.base.page import Page
from forensics.parsers.rows.records import Records
from forensics.parsers.structured.values_file import OPENING, SIGN, yaml_lines

YAML_NAME = re.compile(r"\.ya?ml(?:\.\w+)?$", re.IGNORECASE)

_OBJECT_SIGN = re.compile("AutoscalingRunnerSet|ResourceQuota|LimitRange")
_STATED = re.compile(
    r"""^[ \t]*(?:(?:githubConfigUrl|m(?:in|ax)Runners): +\S|updateStrategy: +["']?eventual)""", re.MULTILINE
)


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
    if not records.objects and (stated := _STATED.search(text)):
        line = text.count("\n", 0, stated.start()) + 1
        return f"the setting at line {line:,} is in no form that is read; pass the output of `helm template` instead"
    return None
