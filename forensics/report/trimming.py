"""Leaves out the least useful rows, as queries/report/ranks.sql orders them, and records a gap for each."""

from dataclasses import dataclass, field

from forensics.report.scratch import Rows, Scratch
from forensics.store.schema import Table

Tables = dict[Table, Rows]

RANKED: tuple[Table, ...] = ("logs", "events", "objects")
TRIMMED_REASON = "left out of the report to fit its size limit"


@dataclass(frozen=True)
class Slice:
    tables: Tables  # the store's columns, those of ranks.sql, and for logs `component` and `owner` (the scale set)
    left_out: dict[Table, int] = field(default_factory=dict)

    @property
    def trimmed(self) -> dict[str, int]:
        return {table: count for table in RANKED if (count := self.left_out.get(table))}

    def count_trimmable(self) -> int:
        batches = (batch for table in RANKED for batch in self.tables[table].batches("is_trimmable"))
        return sum(int(batch["is_trimmable"].sum()) for batch in batches)


def capped(rows: Slice, most_rows: int, ranks: Rows, scratch: Scratch) -> Slice:
    """The best rows of each table."""
    for table in RANKED:
        if rows.tables[table].count > most_rows:
            best = scratch.select("best_of_table", {"most_rows": most_rows}, candidates=rows.tables[table], ranks=ranks)
            rows = _only(best, rows, table, scratch)
    return rows


def keeping(rows: Slice, count: int, scratch: Scratch) -> Slice:
    """The rows that are never trimmed, and the best `count` of the rest."""
    if count >= rows.count_trimmable():
        return rows
    best = scratch.select("best_of_report", {"most_rows": count}, **{table: rows.tables[table] for table in RANKED})
    for table in RANKED:
        rows = _only(best, rows, table, scratch)
    return rows


def _only(chosen: Rows, rows: Slice, table: Table, scratch: Scratch) -> Slice:
    candidates = rows.tables[table]
    kept = scratch.select("chosen_rows", candidates=candidates, chosen=chosen)
    gaps = scratch.select(f"gaps_in_{table}", {"reason": TRIMMED_REASON}, candidates=candidates, chosen=chosen)
    return Slice(
        {**rows.tables, table: kept, "coverage": rows.tables["coverage"] + gaps},
        {**rows.left_out, table: rows.left_out.get(table, 0) + candidates.count - kept.count},
    )
