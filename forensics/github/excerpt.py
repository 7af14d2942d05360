"""Cuts a job's log down to the lines that can say why it failed."""

from collections.abc import Iterable, Sequence

import polars as pl

from forensics.redaction.frames import RowRedactor
from forensics.terms import terms

_MOST_BYTES_READ = 8 * 1024 * 1024  # from the log's end
_LONGEST_SECRET = 64 * 1024
_LONGEST_LINE = 4000
_MOST_LINES = 2000
_FIRST_LINES = 100  # the runner's version and name, and the job's set-up
_LAST_LINES = 300
_LINES_BEFORE_ERROR = 200
_MOST_ERRORS = 5
_MOST_MARKS = 500


def excerpt(chunks: Iterable[bytes], redact: Sequence[str]) -> tuple[pl.DataFrame, int]:
    """The `line` and `text` of what is kept, and the number of lines that the log has."""
    tail, skipped = _tail(chunks)
    text = tail.decode("utf-8-sig", errors="replace").replace("\r\n", "\n").removesuffix("\n")
    lines = pl.DataFrame({"text": text.split("\n") if text else []}, {"text": pl.String})
    # Before the cut, since a key's lines cannot be known without the one that opens it.
    lines = RowRedactor(redact)(lines).with_row_index("line", offset=skipped + 1)
    kept = lines.filter(_telling(lines["text"])) if len(lines) > _MOST_LINES else lines
    return kept.with_columns(_shortened(pl.col("text"))), skipped + len(lines)


def _tail(chunks: Iterable[bytes]) -> tuple[bytes, int]:
    """The log's last lines, and how many came before them."""
    tail, skipped, is_cut = bytearray(), 0, False
    for chunk in chunks:
        tail += chunk
        if (excess := len(tail) - _MOST_BYTES_READ) > 0:
            skipped, is_cut = skipped + tail.count(b"\n", 0, excess), True
            del tail[:excess]
    # The cut may have fallen inside a secret.
    start = (tail.find(b"\n", _LONGEST_SECRET) + 1 or len(tail)) if is_cut else 0
    return bytes(tail[start:]), skipped + tail.count(b"\n", 0, start)


def _telling(texts: pl.Series) -> pl.Series:
    """The lines that open and fail steps stay too, because they show which steps the job survived."""
    openings, errors, group_ends = (
        texts.str.contains(terms()[name]).arg_true().to_list() for name in ("step-opening", "step-failure", "group-end")
    )
    wanted = {*range(_FIRST_LINES), *range(len(texts) - _LAST_LINES, len(texts))}
    wanted.update(openings[-_MOST_MARKS:], group_ends[-_MOST_MARKS:], errors[:_MOST_MARKS])
    for error in (*errors[: _MOST_ERRORS - 1], *errors[-1:]):
        wanted.update(range(error - _LINES_BEFORE_ERROR, error + 1))
    return pl.int_range(len(texts), eager=True).is_in(list(wanted))


def _shortened(text: pl.Expr) -> pl.Expr:
    return pl.when(text.str.len_chars() > _LONGEST_LINE).then(text.str.head(_LONGEST_LINE) + "…").otherwise(text)
