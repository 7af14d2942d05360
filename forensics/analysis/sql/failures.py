"""Whose fault a query's failure is."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from forensics.errors import ForensicsError

# The SQL is at fault, and not the machine or the store.
QUERY_FAULTS = (
    duckdb.BinderException,
    duckdb.CatalogException,
    duckdb.ConversionException,
    duckdb.ParserException,
    duckdb.PermissionException,
)
# A bucket's failure arrives as a Python traceback inside DuckDB's message.
_FROM_BUCKET = re.compile(r"(?:FileNotFoundError|OSError)\b.*")
_DISK_FULL = re.compile("No space left on device|(?:Disk )?quota exceeded|File too large|failed to offload data")
_REFUSED_PATH = re.compile(r'Cannot access (?:file|directory) "(.*)"')
_UNMATCHED_PATH = re.compile(r'No files found that match the pattern "(.*)"')
_ABOUT_A_FILE = re.compile(r"parquet|\bfile\b|\bpage\b|dictionary|decod|compress|utf.?8|unicode", re.IGNORECASE)


def is_disk_full(error: Exception) -> bool:
    return bool(_DISK_FULL.search(str(error)))


def may_be_damage(error: Exception) -> bool:
    said = str(error)
    if isinstance(error, QUERY_FAULTS) or is_disk_full(error) or _FROM_BUCKET.search(said):
        return False
    is_about_values = isinstance(error, duckdb.InvalidInputException | duckdb.OutOfRangeException)
    return not is_about_values or bool(_ABOUT_A_FILE.search(said))


def without_excerpt(error: Exception) -> str:
    """On one line, and without the piece of SQL that DuckDB quotes."""
    return " ".join(str(error).split("\nLINE ")[0].split())


@contextmanager
def refusing_other_paths(sql: str) -> Iterator[None]:
    """A path that the SQL itself names, and that leads nowhere, says nothing about the store's health."""
    try:
        yield
    except (duckdb.PermissionException, duckdb.IOException) as error:
        said = without_excerpt(error)
        if isinstance(error, duckdb.PermissionException):
            what = f"may not read {named[1]}" if (named := _REFUSED_PATH.search(said)) else f"was refused ({said})"
        elif (named := _UNMATCHED_PATH.search(said)) and named[1] in sql:
            what = f"finds no file at {named[1]}"
        else:
            raise
        raise ForensicsError(
            f"the SQL {what}; it sees only the store, so use the views in docs/sql.md, or a path that starts inside a "
            "table's folder, such as STORE/logs/**/*.parquet"
        ) from error


def explained(error: Exception) -> Exception:
    """One line for the user, unless the SQL is at fault."""
    if is_disk_full(error):  # a cache that is full has given way to the temporary folder by now
        return ForensicsError(
            f"cannot write to {tempfile.gettempdir()}: No space left on device; free some space there, or set TMPDIR"
        )
    if isinstance(error, QUERY_FAULTS):
        return error
    reason = str(error).partition("\n")[0]
    if from_bucket := _FROM_BUCKET.search(str(error)):
        reason = from_bucket[0]
    elif not isinstance(error, duckdb.IOException | OSError) and ".parquet" not in without_excerpt(error):
        return error
    return ForensicsError(f"cannot read the store: {reason}; check that it is reachable, and run `forensics status`")
