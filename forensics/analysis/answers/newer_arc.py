"""The note for an ARC that came out after this release."""

from forensics.analysis.rules.versions import NEWEST_KNOWN, is_newer_than_known, versions_named
from forensics.analysis.sql.engine import Row


def newer_arc_notes(overview: Row, incidents: list[Row]) -> list[str]:
    if overview["is_legacy"]:  # it has version numbers of its own
        return []
    seen = {overview["arc_version"], *(row["current_arc_version"] for row in incidents)}
    newer = sorted(name for name in seen if is_newer_than_known(versions_named(name)))
    if not newer:
        return []
    return [
        f"ARC {' and '.join(newer)} is newer than this release knows. The advice is for {NEWEST_KNOWN}, and new "
        "messages may be missed."
    ]
