"""Says so where GitHub's clock and the cluster's differ by enough to matter."""

from datetime import timedelta

from forensics.analysis.sql.engine import Row
from forensics.times import format_duration


def clock_notes(skews: list[Row]) -> list[str]:
    """From the row of queries/questions/clock_skew.sql, if there is one."""
    return [_note(row) for row in skews]


def _note(row: Row) -> str:
    length = format_duration(timedelta(seconds=abs(row["seconds"])))
    whose = "The cluster's clock" if row["is_of_cluster"] else "The clock of a runner's node"
    effect = (
        "GitHub's times for the jobs that started are shown on the cluster's clock"
        if row["is_corrected"]
        else "Times from the two may seem out of order"
    )
    side = "ahead of" if row["seconds"] > 0 else "behind"
    return f"{whose} is about {length} {side} GitHub's. {effect}; check the nodes' time service."
