"""Imports into memory, unredacted, so that a test sees exactly what the parsers made."""

import json
from collections import defaultdict

import pytest

from forensics.importer.run import import_paths


class Imported:
    def __init__(self, *paths, as_format=None):
        self.tables = defaultdict(list)
        self.results = import_paths([str(path) for path in paths], self, as_format=as_format)

    def add(self, table, rows):
        self.tables[table] += rows.to_dicts()

    def __getattr__(self, table):
        return self.tables[table]

    @property
    def result(self):
        (only,) = self.results
        return only

    @property
    def texts(self):
        return [row["text"] for row in self.logs]

    @property
    def bodies(self):
        return [json.loads(row["body"]) for row in self.objects]


def pick(rows, *columns):
    return [tuple(row[column] for column in columns) for row in rows]


@pytest.fixture
def load(tmp_path):
    def load(content, name="paste.txt", as_format=None):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return Imported(path, as_format=as_format)

    return load
