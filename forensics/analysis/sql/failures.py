"""Whose fault a query's failure is."""

import re
import tempfile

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
_ABOUT_A_FILE = re.compile(r"parquet|\bfile\b|\bpage\b|dictionary|decod|compress|utf.?8|unicode", re.IGNORECASE)


def is_disk_full(error: Exception) -> bool:
    return bool(_DISK_FULL.search(str(error)))


def may_be_damage(error: Exception) -> bool:
    said = str(error)
    if isinstance(error, QUERY_FAULTS) or is_disk_full(error) or _FROM_BUCKET.search(said):
        return False
    is_about_values = isinstance(error, duckdb.InvalidInputException | duckdb.OutOfRangeException)
    return not is_about_values or bool(_ABOUT_A_FILE.search(said))


def explained(error: Exception) -> Exception:
    """One line for the user, unless the SQL is at fault."""
    if is_disk_full(error):  # a cache that is full has given way to the temporary folder by now
        return ForensicsError(
            f"cannot write to {tempfile.gettempdir()}: No space left on device; free some space there, or set TMPDIR"
        )
    reason = str(error).partition("\n")[0]
    if from_bucket := _FROM_BUCKET.search(str(error)):
        reason = from_bucket[0]
    elif not isinstance(error, duckdb.IOException | OSError) and ".parquet" not in str(error):
        return error
    return ForensicsError(f"cannot read the store: {reason}; check that it is reachable, and run `forensics status`")
