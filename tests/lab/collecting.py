"""Runs `collect` as a user would, and reads what it stored."""

import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from forensics.store.location import Store
from forensics.store.schema import Table
from tests.lab.cluster import wait_for


class StoreReader:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.store = Store.at(str(path))

    def rows(self, table: Table, **wanted: Any) -> list[dict[str, Any]]:
        """As they were written, with any repeats."""
        try:
            tables = [pq.ParquetFile(file.path).read() for file in self.store.files(table)]
        except FileNotFoundError:  # sealed meanwhile
            return self.rows(table, **wanted)
        rows = [row for one in tables for row in one.to_pylist()]
        return [row for row in rows if all(row[name] == value for name, value in wanted.items())]

    def texts(self, **wanted: Any) -> list[str]:
        return [row["text"] for row in sorted(self.rows("logs", **wanted), key=lambda row: row["line"])]

    def gaps(self, **wanted: Any) -> list[dict[str, Any]]:
        return sorted(self.rows("coverage", gap=True, **wanted), key=lambda row: row["since"])

    def shown(self, sql: str = "SELECT text FROM logs ORDER BY time, line") -> list[Any]:
        """The first column, through the views that every command reads."""
        from forensics.analysis.database import query

        return [row[0] for row in query(self.store, sql).rows]

    def wait_for_text(self, text: str, seconds: float = 60) -> None:
        wait_for(lambda: text in self.texts(), seconds)


class CollectProcess:
    def __init__(self, kubeconfig: Path | None, store: Path, *arguments: str, **options: Any) -> None:
        self._said = store.with_name(f"{store.name}-{time.monotonic_ns()}.txt")
        command = [sys.executable, "-m", "forensics", "collect", "--store", str(store), *arguments]
        command += ["--kubeconfig", str(kubeconfig)] if kubeconfig else []
        with self._said.open("w") as said:
            self.process = subprocess.Popen(command, stdout=said, stderr=said, **options)

    @property
    def said(self) -> str:
        return self._said.read_text()

    def wait_until_following(self) -> "CollectProcess":
        wait_for(lambda: "Following context" in self.said or self.process.poll() is not None)
        if self.process.poll() is not None:
            raise RuntimeError(self.said)
        return self

    def stop(self, number: int = signal.SIGTERM) -> None:
        self.process.send_signal(number)
        if self.process.wait(30) or "Traceback" in self.said:
            raise RuntimeError(f"exit {self.process.returncode}: {self.said}")

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()
