"""A sample as a template: its rows, replayed many times under new times, names and ids, in column operations."""

import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from datetime import datetime

import polars as pl

from benchmarks.fleet.plan import SAMPLES
from forensics.store.location import Store
from forensics.store.schema import Table

REPLAYED: tuple[Table, ...] = ("logs", "events", "objects", "jobs")

Rows = dict[Table, pl.DataFrame]

_LETTERS = "bcdfghjklmnpqrstvwxz2456789"  # those of Kubernetes' generated names
_VARIABLE = (
    r"(?P<time>\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d)"
    r"|(?P<uid>[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"
    rf"|(?P<runner>(?<=-runner-)[{_LETTERS}]{{5}}\b)"
    r"|(?P<id>\b[25]\d{10}\b)"
    r'|(?P<revision>(?<="resourceVersion":")\d+|^\d+$)'
    r"|(?P<scale_set>\bbuild(?![a-z]))"
    r"|(?P<namespace>\bci\b(?!\.yml))"
    r"|(?P<system>\barc-systems\b)"
)
_ID_STEP = 1_000


@dataclass(frozen=True)
class Recording:
    """Times up to `installed` belong to the installation, which happens once however often the jobs are replayed."""

    tables: Rows
    installed: datetime

    @classmethod
    def load(cls, sample: str) -> "Recording":
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.executable, "-m", "forensics", "import", "--store", folder, str(SAMPLES / sample)]
            subprocess.run(command, check=True, capture_output=True)
            store = Store.at(folder)
            tables = {
                table: pl.read_parquet([file.path for file in store.files(table)], hive_partitioning=False)
                for table in REPLAYED
            }
        tables = {
            table: rows.drop("cluster", "capture", "source").sort("time", "line") for table, rows in tables.items()
        }
        return cls(tables, tables["jobs"].select(pl.min("created_at")).item())

    def lasting(self) -> pl.DataFrame:
        """The last revision of each object that the installation made."""
        objects = self.tables["objects"]
        return objects.filter(pl.min("time").over("uid") < self.installed).unique(
            "uid", keep="last", maintain_order=True
        )

    def shared_uids(self) -> list[str]:
        """The controller's and the node's, which all scale sets have in common."""
        return self.lasting().filter(pl.col("scale_set").is_null())["uid"].to_list()


class Template:
    """Takes `plays`: a row per replay, with play (a number), shift, install_shift, scale_set, namespace and system."""

    def __init__(self, recording: Recording, rows: pl.DataFrame) -> None:
        self._recording = recording
        self._rows = rows
        self._tokens: dict[tuple[str, str], int] = {("blank", ""): 0}
        texts = [name for name, kind in rows.schema.items() if kind == pl.String]
        self._pieces = {name: pieces for name in texts if (pieces := self._cut(rows[name])).width > 1}
        known = "".join(rows.write_json() for rows in recording.tables.values())
        self._ids = {text: index for index, text in enumerate(sorted(set(re.findall(r"\b[25]\d{10}\b", known))))}
        self._runners = {text: index for index, text in enumerate(sorted(set(re.findall(r"-runner-(\w{5})\b", known))))}
        self._lasting = set(recording.lasting()["uid"])
        self._shared = set(recording.shared_uids())
        self._values = [self._value(*token).alias(str(number)) for token, number in self._tokens.items()]

    def replay(self, plays: pl.DataFrame) -> pl.DataFrame:
        values = pl.concat(plays.select(self._values))
        order = pl.int_range(len(plays) * len(self._rows), eager=True)
        play, row = order // max(1, len(self._rows)), order % max(1, len(self._rows))
        columns = {}
        for name, pieces in self._pieces.items():
            parts = [
                part.gather(row) if part.dtype == pl.String else values.gather(part.gather(row) * len(plays) + play)
                for part in pieces
            ]
            columns[name] = pl.select(pl.concat_str(parts)).to_series()
        rows = self._rows[row].with_columns(**columns)
        if "labels" in rows.columns:
            rows = rows.with_columns(labels=pl.concat_list(plays["scale_set"].gather(play)))
        numbers = [pl.col(name).cast(pl.Int64) for name in ("run_id", "job_id") if name in rows.columns]
        ids = {int(text): index for text, index in self._ids.items()}
        return rows.with_columns(
            pl.col(pl.Datetime) + plays["shift"].gather(play),
            *(_new_id(old, old.replace(ids), pl.lit(plays["play"].gather(play))) for old in numbers),
        )

    def _cut(self, texts: pl.Series) -> pl.DataFrame:
        """Each text as literal, token number, literal, and so on, padded to the longest."""
        rows: list[list[str | int | None]] = []
        for text in texts:
            pieces: list[str | int | None] = []
            position = 0
            for match in re.finditer(_VARIABLE, text or ""):
                token = self._tokens.setdefault((str(match.lastgroup), match[0]), len(self._tokens))
                pieces += [text[position : match.start()], token]
                position = match.end()
            rows.append([*pieces, text and text[position:]])
        width = max(map(len, rows), default=1)
        schema = {str(index): pl.Int64 if index % 2 else pl.String for index in range(width)}
        return pl.DataFrame([row + [0, ""] * ((width - len(row)) // 2) for row in rows], schema, orient="row")

    def _value(self, kind: str, text: str) -> pl.Expr:
        play = pl.col("play")
        match kind:
            case "time":
                layout = f"%Y{text[4]}%m{text[4]}%d{text[10]}%H:%M:%S"
                moment = datetime.strptime(text, layout)
                shift = "install_shift" if moment < self._recording.installed else "shift"
                return (pl.lit(moment) + pl.col(shift)).dt.strftime(layout)
            case "uid" if text not in self._shared:
                return _uid(pl.format(text + "{}", "scale_set" if text in self._lasting else "play"))
            case "runner":
                return _name_suffix(play * len(self._runners) + self._runners[text])
            case "id":
                return _new_id(pl.lit(int(text)), pl.lit(self._ids[text]), play).cast(pl.String)
            case "revision":
                return (play * 10_000 + int(text)).cast(pl.String)
            case "scale_set" | "namespace" | "system":
                return pl.col(kind)
        return pl.repeat(text, pl.len())


def _new_id(old: pl.Expr, index: pl.Expr, play: pl.Expr) -> pl.Expr:
    """Rises with time, as GitHub's ids do."""
    return old // 10**10 * 10**10 + play * _ID_STEP + index


def _name_suffix(number: pl.Expr) -> pl.Expr:
    base = len(_LETTERS)
    scrambled = number * 7_368_787 % base**5  # one-to-one, so no two runners share a name
    return pl.concat_str(pl.lit(_LETTERS).str.slice(scrambled // base**place % base, 1) for place in range(5))


def _uid(seed: pl.Expr) -> pl.Expr:
    digits = pl.concat_str(
        seed.hash(half).reinterpret(signed=True).abs().cast(pl.String).str.zfill(19) for half in (1, 2)
    )
    return pl.concat_str(
        (digits.str.slice(*part) for part in ((2, 8), (10, 4), (14, 4), (21, 4), (25, 12))), separator="-"
    )
