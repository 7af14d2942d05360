"""Shows the stored rows of chosen periods again, for what no digest keeps: every line, and every signal."""

from collections.abc import Iterator, Sequence

from forensics.analysis.digests.files import Files
from forensics.analysis.digests.ledger import Ledger
from forensics.analysis.digests.period import NO_STORM_LINES
from forensics.analysis.digests.span import Span
from forensics.analysis.sql.engine import Connect, Engine, table
from forensics.analysis.sql.literals import select_rows
from forensics.progress import working

_SHOWN_TYPES = {"since": "TIMESTAMP", "until": "TIMESTAMP", "shows_undated": "BOOLEAN"}


def parts_of(ledger: Ledger, files: Files, spans: Sequence[Span], connect: Connect) -> Iterator[Engine]:
    """One engine, which shows in turn each period that touches one of the spans, the latest first."""
    numbers = [one.number for one in ledger.periods if any(map(Span(one.since, one.until).touches, spans))]
    with connect() as part, working("Reading the stored rows", total=len(numbers)) as work:
        inputs = part.rows(f"{ledger.select('period_inputs')} ORDER BY number")
        part.give(storm_lines=table(NO_STORM_LINES))  # here every line is wanted
        chosen = [inputs[number] for number in numbers]
        # The rows that a period is handed are shown with it, unless an earlier part shows them.
        starts = ["-infinity", *(period["until"] for period in chosen)]
        for period, since in reversed(list(zip(chosen, starts, strict=False))):
            ledger.period(period).show(part, files)
            shown = {"since": since, "until": period["until"], "shows_undated": period is chosen[-1]}
            part.give(shown=table(select_rows([shown], _SHOWN_TYPES)))
            yield part
            work.advance()
