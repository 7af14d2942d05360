"""The SQL that gives stored rows their meaning."""

import functools
from pathlib import Path

QUERIES = Path(__file__).parent


@functools.cache
def read_query(name: str, folder: str = "questions") -> str:
    return (QUERIES / folder / f"{name}.sql").read_text(encoding="utf-8")
