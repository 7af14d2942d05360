"""The rows that a report may carry: the best of each table, in order, without secrets, and without names if asked."""

from collections.abc import Sequence

from forensics.redaction.frames import RowRedactor
from forensics.report.anonymize import Anonymizer, short_columns
from forensics.report.gathering import Gathered
from forensics.report.scratch import Rows, Scratch
from forensics.report.trimming import RANKED, Slice, capped
from forensics.store.schema import Table

# About as many rows of one table as can fit. The rest are not even redacted, which bounds the time.
MOST_ROWS = 500_000


def clean_slice(gathered: Gathered, redact: Sequence[str], scratch: Scratch) -> Slice:
    ranks = scratch.select("ranks")
    best = capped(Slice(gathered.tables), MOST_ROWS, ranks, scratch)
    redactor, tables = RowRedactor(redact), {}
    for table, candidates in best.tables.items():
        rows = _in_order(table, candidates, ranks, scratch)
        if table == "logs" and not gathered.whole_controller_log:
            rows = gathered.mentions.without_others(rows, scratch)
        rows = scratch.map(rows, redactor)
        tables[table] = _anonymized(rows, gathered.anonymizer, scratch) if gathered.anonymizer else rows
    if gathered.anonymizer:
        replaced = gathered.anonymizer.insist()
        tables = {table: scratch.map(rows, replaced.replace_in_rows) for table, rows in tables.items()}
    return Slice(tables, best.left_out)


def _in_order(table: Table, rows: Rows, ranks: Rows, scratch: Scratch) -> Rows:
    if table not in RANKED:
        return scratch.select("unranked_in_order", candidates=rows)
    if table == "logs":
        rows = scratch.select("with_one_capture", logs=rows)
    return scratch.select("ranked_in_order", candidates=rows, ranks=ranks)


def _anonymized(rows: Rows, anonymizer: Anonymizer, scratch: Scratch) -> Rows:
    """Stand-ins are numbered as they are met. Meeting a column at a time keeps the batches' size out of that."""
    for column in short_columns(rows.schema):
        for batch in rows.batches(column):
            anonymizer.rows(batch)
    return scratch.map(rows, anonymizer.rows)
