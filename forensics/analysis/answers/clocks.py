"""Says so where clocks differ by enough to matter: GitHub's, the cluster's and ours."""

from datetime import timedelta

from forensics.analysis.sql.engine import Row
from forensics.times import format_duration


def clock_notes(skews: list[Row]) -> list[str]:
    """From the row of queries/questions/clock_skew.sql, if there is one."""
    return [_note(row) for row in skews]


def misdating_notes(overview: Row) -> list[str]:
    if not (count := overview["misdated_rows"]):
        return []
    rows = "1 row is" if count == 1 else f"{count:,} rows are"
    return [
        f"{rows} dated in the future, up to {overview['misdated_until']:%Y-%m-%d %H:%M}. Those dates are ignored; "
        "check the clocks of the nodes and of this machine."
    ]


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
