"""The rows that a report carries, ranked so that the least useful can be left out."""

from collections.abc import Callable
from dataclasses import dataclass

import duckdb
import polars as pl

from forensics.analysis.case import Case
from forensics.explanation import Explanation
from forensics.store.schema import SCHEMAS, TABLES, Table

Tables = dict[Table, pl.DataFrame]

TRIMMED_REASON = "left out of the report to fit its size limit"
# About as many rows of one table as can fit. The rest are not even read, which bounds the memory.
MOST_ROWS = 500_000

_CITED = "(source, coalesce(line, 0)) IN (SELECT (source, line) FROM report_citations)"
_STATES_FACT = "(source, line) IN (SELECT (source, line) FROM signals)"
# Rank 0 is never trimmed. Within a higher rank, the oldest rows go first.
_RANKS: dict[Table, str] = {
    "logs": f"""CASE
        WHEN {_CITED} THEN 0
        WHEN {_STATES_FACT} OR run_id IS NOT NULL THEN 1
        WHEN component IN ('controller', 'listener') OR format IS DISTINCT FROM 'runner' OR level != 'INFO' THEN 3
        ELSE 4 END""",
    "events": f"CASE WHEN {_CITED} THEN 0 WHEN {_STATES_FACT} THEN 1 ELSE 3 END",
    "objects": f"""CASE
        WHEN {_CITED} THEN 0
        WHEN {_STATES_FACT} OR kind NOT IN ('Pod', 'EphemeralRunner') THEN 1
        ELSE 2 END""",
    "jobs": "0",
    "coverage": "0",
}
# That no scale set serves a job can only be shown beside the one that comes closest.
NEAREST_SCALE_SETS = """
    SELECT job.labels[-1] AS label, known.scale_set, known.labels[1] AS meant,
        damerau_levenshtein(known.labels[1], replace(lower(job.labels[-1]), '_', '-')) AS distance
    FROM job_timeline AS job, scale_sets AS known
    WHERE is_asked AND job.scale_set IS NULL AND NOT has_started AND NOT is_hosted AND is_described
    QUALIFY row_number() OVER (PARTITION BY label ORDER BY distance, known.scale_set) = 1"""
_RANKED: tuple[Table, ...] = ("logs", "events", "objects")
_STREAM = ("cluster", "source", "namespace", "pod", "pod_uid", "container", "restart")
# Readers keep the largest count of equal lines in any one capture, so equal lines must share one.
_ONE_CAPTURE = """REPLACE (if(pod_uid IS NULL, capture,
    min(capture) OVER (PARTITION BY pod_uid, container, restart, time, text)) AS capture)"""


@dataclass(frozen=True)
class Slice:
    tables: Tables  # the store's columns, `rank`, and for logs `component` and `owner` (the scale set)
    unread: dict[Table, int]

    @property
    def trimmable(self) -> int:
        return sum(self.tables[table].filter(pl.col("rank") > 0).height for table in _RANKED)

    def map(self, change: Callable[[pl.DataFrame], pl.DataFrame]) -> "Slice":
        return Slice({table: change(rows) for table, rows in self.tables.items()}, self.unread)

    def keeping(self, count: int) -> Tables:
        """The rows that are never trimmed and the best `count` of the rest, with a gap for what is missing."""
        ranks = pl.concat(
            self.tables[table].select("rank", "time", table=pl.lit(table)).with_row_index() for table in _RANKED
        )
        left_out = ranks.filter(pl.col("rank") > 0).sort("rank", "time", descending=[False, True]).slice(count)
        kept, gaps = dict(self.tables), []
        for table in _RANKED:
            places = left_out.filter(pl.col("table") == table)["index"]
            is_left_out = pl.int_range(pl.len()).is_in(places.implode())
            kept[table] = self.tables[table].filter(~is_left_out)
            gaps.append(_gaps(table, self.tables[table].filter(is_left_out)))
        kept["coverage"] = pl.concat([kept["coverage"], *gaps], how="diagonal_relaxed")
        return kept

    def trimmed(self, kept: Tables) -> dict[str, int]:
        counts = {table: self.unread[table] + self.tables[table].height - kept[table].height for table in _RANKED}
        return {table: count for table, count in counts.items() if count}


def read_slice(case: Case, explanation: Explanation, *, whole_controller_log: bool) -> Slice:
    cited = {(one.source, one.line or 0) for finding in explanation.findings for one in finding.evidence}
    citations = pl.DataFrame(list(cited), {"source": pl.String, "line": pl.Int64}, orient="row")
    case.connection.register("report_citations", citations.to_arrow())
    tables: Tables = {}
    unread = dict.fromkeys(TABLES, 0)
    added_coverage = [_end_of_data(case)]
    for table in TABLES:
        best = _wanted_rows(table, whole_controller_log)
        if table in _RANKED:
            best_first = f"FROM ({best}) ORDER BY rank, time DESC"
            best = f"{best_first} LIMIT {MOST_ROWS}"
        sql = f"SELECT * {_ONE_CAPTURE if table == 'logs' else ''} FROM ({best}) ORDER BY capture, line"
        tables[table] = pl.DataFrame(relation(case, sql).to_arrow_table())
        if table in _RANKED and tables[table].height == MOST_ROWS:
            unread[table], gaps = _unread(case, table, f"{best_first} OFFSET {MOST_ROWS}")
            added_coverage.append(gaps)
    if not whole_controller_log:
        tables["logs"] = _without_mentions_of_others(case, tables["logs"])
    tables["coverage"] = pl.concat([tables["coverage"], *added_coverage], how="diagonal_relaxed")
    return Slice(tables, unread)


def _unread(case: Case, table: Table, rows: str) -> tuple[int, pl.DataFrame]:
    """How many these rows are, and the gaps that they leave."""
    keys = ", ".join(_STREAM) if table == "logs" else "cluster, kind"
    spans = f"SELECT {keys}, count(*) AS total, [min(time), max(time)] AS time FROM ({rows}) GROUP BY {keys}"
    groups = pl.DataFrame(relation(case, spans).to_arrow_table())
    return int(groups["total"].sum()), _gaps(table, groups.explode("time"))


def _without_mentions_of_others(case: Case, logs: pl.DataFrame) -> pl.DataFrame:
    """The controller's GitHub client logs a scale set's name, namespace or URL, but not which object it works for."""
    rows = case.query(
        """SELECT is_everything OR list_contains(scale_set_list, scale_set), name, namespace,
            trim(captured(config_url, '://[^/]+/(.*)'), '/') FROM scale_sets, subject_scope"""
    ).rows
    ours = {word for is_ours, *words in rows if is_ours for word in words if word} | set(logs["namespace"].unique())
    ours |= {word.partition("/")[0] for word in ours if word}
    theirs = {word for _, *words in rows for word in words if word} - ours
    mentions = [mention for word in theirs for mention in (f'"{word}"', f"={word}&", f'/{word}"', f"s/{word}/")]
    if not mentions:
        return logs
    is_unplaced = (pl.col("component") == "controller") & pl.col("owner").is_null() & (pl.col("rank") > 1)
    return logs.remove(is_unplaced & pl.col("text").str.contains_any(mentions))


def _end_of_data(case: Case) -> pl.DataFrame:
    """A job waits until the data ends, and the last row may be another scale set's."""
    sql = """SELECT 'report' AS capture, 'report' AS source, 'report' AS kind, false AS gap,
        observed_until AS since, observed_until AS until FROM extent WHERE observed_until IS NOT NULL"""
    return pl.DataFrame(relation(case, sql).to_arrow_table())


def relation(case: Case, sql: str) -> duckdb.DuckDBPyRelation:
    """A query whose rows can be read in column batches."""
    case.query(f"FROM ({sql}) LIMIT 0")  # builds the views that it names
    return case.connection.sql(sql)


def _wanted_rows(table: Table, whole_controller_log: bool) -> str:
    columns, wanted = [*SCHEMAS[table].names], "in_subject" if table == "coverage" else f"in_subject OR {_CITED}"
    if table == "objects":
        # The view's scale_set is a conclusion, which may name a cluster; the store's is an index.
        columns[columns.index("scale_set")] = "regexp_extract(scale_set, '[^:]*$') AS scale_set"
        wanted += f" OR kind = 'AutoscalingRunnerSet' AND scale_set IN (SELECT scale_set FROM ({NEAREST_SCALE_SETS}))"
    if table == "logs":
        columns += ["component", "scale_set AS owner"]
        wanted += " OR component = 'controller'" if whole_controller_log else ""
    return f"SELECT {', '.join(columns)}, {_RANKS[table]} AS rank FROM scoped_{table} WHERE {wanted}"


def _gaps(table: Table, left_out: pl.DataFrame) -> pl.DataFrame:
    """Without these, a reader would take the missing rows for silence."""
    if table == "logs":
        groups = left_out.with_columns(kind=pl.lit("logs")).group_by(*_STREAM, "kind")
    else:
        kind = pl.lit("events") if table == "events" else pl.col("kind").str.to_lowercase() + "s"
        groups = left_out.with_columns(kind=kind, source=kind).group_by("cluster", "source", "kind")
    gaps = groups.agg(since=pl.col("time").min(), until=pl.col("time").max())
    return gaps.with_columns(capture=pl.lit("report"), gap=True, reason=pl.lit(TRIMMED_REASON))
