"""Runs queries side by side, each on a cursor of its own."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import duckdb

from forensics.store.interruption import interruptible

# Most statements are small and spend their time being planned, which DuckDB does on the calling thread.
WORKERS = min(4, os.cpu_count() or 1)

Connection = duckdb.DuckDBPyConnection
Task = Callable[[Connection], Any]


@contextmanager
def workers(connection: Connection) -> Iterator[Callable[[Task], Future[Any]]]:
    """Gives a function that starts a task. After a failure, the tasks that have not begun are dropped."""

    def run(task: Task) -> Any:
        with interruptible(connection.cursor()) as cursor:
            return task(cursor)

    pool = ThreadPoolExecutor(WORKERS)
    try:
        yield lambda task: pool.submit(run, task)
    finally:
        pool.shutdown(cancel_futures=True)
