"""`kubectl describe resourcequota`, whose figures are a table and no fields."""

import re

from forensics.parsers.base.page import Page
from forensics.parsers.rows.records import Records

_HEAD = re.compile(
    r"Name: +(?P<name>\S+)\nNamespace: +(?P<namespace>\S+)\n(?:Scopes: +(?P<scopes>.+)\n(?: \* .*\n)*)?"
    r"Resource +Used +Hard *\n-+ +-+ +-+ *\n"
)
_ROW = re.compile(r"(?P<resource>[a-z][\w./-]*) +[0-9][\w.]* +(?P<hard>[0-9][\w.]*) *")
_LONGEST = 100  # lines


def read(page: Page, start: int, records: Records) -> int:
    head = page.lines[start].startswith("Name:") and _HEAD.match("\n".join(page.lines[start : start + _LONGEST]))
    if not head:
        return start
    end, hard, places = start + head[0].count("\n"), {}, []
    while end < len(page.lines) and (row := _ROW.fullmatch(page.lines[end])):
        hard[row["resource"]] = row["hard"]
        places.append({"path": f"spec.hard.{row['resource']}", "line": page.first_line + end})
        end += 1
    metadata = {"name": head["name"], "namespace": head["namespace"]}
    spec = {"hard": hard, "scopes": re.findall(r"\w+", head["scopes"] or "")}
    quota = {"kind": "ResourceQuota", "metadata": metadata, "spec": spec, "places": places}
    records.add_object(quota, page.first_line + start)
    records.shapes.add("kubectl describe")
    return end
