"""A DuckDB connection that reaches only the places it is given, and that Ctrl-C stops."""

import glob
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import duckdb

from forensics.store.interruption import interruptible

_CLOSED_OFF = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "allow_community_extensions": False,
    "allow_persistent_secrets": False,
    "python_enable_replacements": False,
    "enable_external_file_cache": False,
}
_STILL_SET = ["memory_limit", "threads"]


@contextmanager
def confined(
    places: Iterable[str], settings: Mapping[str, Any], globs: Iterable[str] = ()
) -> Iterator[duckdb.DuckDBPyConnection]:
    """`places` are folders, and so is the setting `temp_directory`. DuckDB lets SQL write wherever it may read.

    SQL may also expand the `globs`, but a file that they match opens only if it is in one of the places.
    """
    folders = {spelling for place in places for spelling in (place, glob.escape(place))}
    with interruptible(duckdb.connect(config={**_CLOSED_OFF, **settings})) as connection:
        connection.execute("SET enable_progress_bar = false; SET GLOBAL TimeZone = 'UTC'")
        connection.execute("SET GLOBAL http_proxy = ''")  # it is taken from the environment, password and all
        connection.execute("SET allowed_directories = ?", [sorted(folders)])
        connection.execute("SET allowed_paths = ?::VARCHAR[]", [list(globs)])
        connection.execute("SET allowed_configs = ?", [_STILL_SET])
        connection.execute("SET enable_external_access = false; SET lock_configuration = true")
        yield connection
