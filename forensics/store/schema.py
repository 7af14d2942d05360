"""The five tables. Times are UTC without a zone; unknown values are null."""

from collections.abc import Mapping
from typing import Literal

import pyarrow as pa

from forensics.errors import ForensicsError

FORMAT_VERSION = 1
FORMAT_KEY = "forensics.format"  # in every file's key-value metadata

Table = Literal["logs", "events", "objects", "jobs", "coverage"]

_TIME = pa.timestamp("us")
_TEXT = pa.string()
_ORIGIN = [
    ("cluster", _TEXT),
    ("capture", _TEXT),  # one connection or one file
    ("source", _TEXT),  # a file's path, namespace/pod/container, or the object
    ("line", pa.int64()),  # rises within a capture; in a file, the physical line where the record starts
]
_CONTAINER = [("namespace", _TEXT), ("pod", _TEXT), ("pod_uid", _TEXT), ("container", _TEXT), ("restart", pa.int32())]

SCHEMAS: dict[Table, pa.Schema] = {
    "logs": pa.schema(
        [
            *_ORIGIN,
            *_CONTAINER,
            ("time", _TIME),  # the runtime's or the log store's stamp, else logged_at
            ("logged_at", _TIME),  # the time that the text states, else the last one stated in its stream
            ("format", _TEXT),
            ("level", _TEXT),
            ("logger", _TEXT),
            ("message", _TEXT),  # set by the structured formats only
            ("run_id", pa.int64()),  # a lookup index: the run id that the text names
            ("text", _TEXT),
        ]
    ),
    "events": pa.schema(
        [
            *_ORIGIN,
            ("time", _TIME),  # the latest occurrence
            ("first_time", _TIME),
            ("age", _TEXT),  # as a table printed it, where nothing anchors it
            ("uid", _TEXT),
            ("resource_version", _TEXT),
            ("namespace", _TEXT),
            ("kind", _TEXT),  # kind, name and object_uid are those of the involved object
            ("name", _TEXT),
            ("object_uid", _TEXT),
            ("container", _TEXT),
            ("type", _TEXT),
            ("reason", _TEXT),
            ("message", _TEXT),
            ("count", pa.int64()),
            ("reporter", _TEXT),
        ]
    ),
    "objects": pa.schema(
        [
            *_ORIGIN,
            ("time", _TIME),  # when this revision was seen
            ("change", _TEXT),  # ADDED, MODIFIED, DELETED, or LISTED for a snapshot
            ("kind", _TEXT),
            ("namespace", _TEXT),
            ("name", _TEXT),
            ("uid", _TEXT),
            ("resource_version", _TEXT),
            ("scale_set", _TEXT),  # a lookup index: NAMESPACE/NAME from the labels
            ("run_id", pa.int64()),  # a lookup index: status.workflowRunId
            ("body", _TEXT),  # JSON
        ]
    ),
    "jobs": pa.schema(
        [
            *_ORIGIN,
            ("time", _TIME),  # when GitHub answered; null for a file
            ("host", _TEXT),
            ("repository", _TEXT),
            ("run_id", pa.int64()),
            ("attempt", pa.int32()),
            ("job_id", pa.int64()),
            ("name", _TEXT),
            ("workflow", _TEXT),
            ("branch", _TEXT),
            ("status", _TEXT),
            ("conclusion", _TEXT),
            ("created_at", _TIME),
            ("started_at", _TIME),
            ("completed_at", _TIME),
            ("labels", pa.list_(_TEXT)),
            ("runner", _TEXT),
            ("runner_group", _TEXT),
            ("failed_step", _TEXT),
            ("url", _TEXT),
        ]
    ),
    "coverage": pa.schema(
        [
            *_ORIGIN,
            *_CONTAINER,
            ("kind", _TEXT),  # logs, file, or the plural of a watched kind
            ("since", _TIME),
            ("until", _TIME),
            ("gap", pa.bool_()),  # false: the source was live; true: a known hole
            ("reason", _TEXT),
        ]
    ),
}

TABLES = tuple(SCHEMAS)  # in the order of writing: coverage comes after the rows that it vouches for

# The column whose date names a row's folder.
DAY_COLUMN: dict[Table, str] = {
    "logs": "time",
    "events": "time",
    "objects": "time",
    "jobs": "created_at",
    "coverage": "until",
}


def check_version(version: bytes, name: str) -> None:
    """Refuses the store or file `name` unless this release can read its format."""
    if not version.strip().isdigit():
        raise ForensicsError(f"{name} was not written by forensics (it states no format version); move it away")
    if int(version) > FORMAT_VERSION:
        raise ForensicsError(
            f"{name} has format {int(version)}, and this release reads up to {FORMAT_VERSION}; upgrade forensics"
        )


def check_file_format(metadata: Mapping[bytes, bytes] | None, name: str) -> None:
    """Checks one Parquet file, given `pyarrow.parquet.read_metadata(file).metadata`."""
    check_version((metadata or {}).get(FORMAT_KEY.encode(), b""), name)


def conform(table: Table, rows: pa.Table) -> pa.Table:
    """Orders and casts the columns, with nulls for those that are missing."""
    schema = SCHEMAS[table]
    given = dict(zip(rows.column_names, rows.columns, strict=True))
    columns = [given[field.name] if field.name in given else pa.nulls(len(rows), field.type) for field in schema]
    return pa.Table.from_arrays(columns, schema=schema)
