"""A user's SQL and a team's rules see the store and nothing else, and change nothing."""

import shutil
from pathlib import Path

import duckdb
import pytest

from forensics.analysis.case import open_case
from forensics.analysis.database import query
from forensics.analysis.reading import open_reading
from forensics.errors import ForensicsError
from forensics.question import Question
from forensics.store.location import Store
from tests.store.rows import lines, write

PRIVATE = "the-words-of-another-file"
WRITES = [
    "COPY (SELECT 1) TO '{target}'",
    "EXPLAIN ANALYZE COPY (SELECT 1) TO '{target}'",
    "EXPLAIN (ANALYZE, FORMAT json) COPY (SELECT 1) TO '{target}'",
    "explain/**/analyze/**/copy logs to '{target}'",
    "EXPLAIN ANALYZE CREATE TABLE made AS SELECT 1",
    "EXPLAIN ANALYZE DELETE FROM asked",
    "EXPLAIN ANALYZE ATTACH '{target}' AS other",
    "EXPLAIN ANALYZE EXPORT DATABASE '{target}'",
    "EXPLAIN ANALYZE SET threads = 1",
    "EXPLAIN ANALYZE INSTALL httpfs",
    "WITH copied AS (COPY (SELECT 1) TO '{target}') SELECT 1",
    "EXPLAIN ANALYZE WITH copied AS (COPY (SELECT 1) TO '{target}') SELECT 1",
    "WITH gone AS (DELETE FROM asked RETURNING *) FROM gone",
    "FROM enable_logging(storage = 'file', storage_path = '{target}')",
    "SELECT (FROM system.main.\"Enable_Profiling\"(save_location = '{target}'))",
    "FROM query('FROM enable_logging(storage = ''file'', storage_path = ''{target}'')')",
    "FROM query_table('enable_logging(storage = ''file'', storage_path = ''{target}'')')",
    "SELECT 1; COPY (SELECT 1) TO '{target}'",
]
READS = [
    "FROM read_text('{other}')",
    "FROM '{other}'",
    "FROM query_table('{other}')",
    "FROM '{store}/logs/../../other.csv'",
    "FROM '{store}/logs/link.csv'",
    "FROM '{store}/beside.csv'",
    "FROM read_parquet('{other}')",
    "FROM glob('{store}/../*')",
    "SELECT getenv('HOME')",
]


@pytest.fixture
def store(tmp_path):
    store = Store.at(str(tmp_path / "store"))
    write(store, logs=lines([1, 2]))
    for path in (tmp_path / "other.csv", tmp_path / "store/beside.csv"):
        path.write_text(f"text\n{PRIVATE}\n")
    (tmp_path / "store/logs/link.csv").symlink_to(tmp_path / "other.csv")
    return store


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("sql", WRITES)
def test_nothing_is_written_outside_the_store_or_inside_it(store, tmp_path, sql):
    before = contents(tmp_path)
    for target in (tmp_path / "new.csv", store.files("logs")[0].path):
        with pytest.raises(ForensicsError):
            query(store, sql.format(target=target))
    assert contents(tmp_path) == before


@pytest.mark.parametrize("sql", READS)
def test_no_other_file_is_read(store, tmp_path, sql):
    with pytest.raises(ForensicsError) as refusal:
        query(store, sql.format(other=tmp_path / "other.csv", store=store.root))
    assert PRIVATE not in str(refusal.value)


def test_a_glob_of_the_whole_store_opens_its_own_files_and_no_other(store, tmp_path):
    def count(path, column="*"):
        return query(store, f"SELECT count({column}) FROM read_parquet('{path}', union_by_name = true)").rows

    assert count(f"{store.root}/**/*.parquet") == count(f"{store.root}/*/*/*.parquet") == [(2,)]
    with pytest.raises(ForensicsError, match=r"the query failed.*no_such_column"):
        count(f"{store.root}/**/*.parquet", "no_such_column")
    for stranger in (tmp_path / "other.parquet", tmp_path / "store/other.parquet"):
        shutil.copy(store.files("logs")[0].path, stranger)
    for path in ("**/*.parquet", "other.parquet", "../other.parquet", "logs/none.parquet"):
        with pytest.raises(ForensicsError, match="sees only the store"):
            count(f"{store.root}/{path}")
    for source in ("read_parquet", "parquet_metadata"):
        with pytest.raises(ForensicsError, match="sees only the store"):
            query(store, f"FROM {source}('{store.root}/**/*.parquet')")


def test_duckdb_itself_refuses_whatever_the_check_might_miss(store, tmp_path, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", f"http://user:{PRIVATE}@127.0.0.1:1")
    with open_reading(store, Question()) as reading, reading.engine.connection.cursor() as cursor:
        for sql in (f"FROM read_text('{tmp_path}/other.csv')", f"COPY (SELECT 1) TO '{tmp_path}/new'", "LOAD httpfs"):
            with pytest.raises(duckdb.PermissionException):
                cursor.execute(sql)
        with pytest.raises(duckdb.Error, match="locked"):
            cursor.execute("SET enable_external_access = true")
        assert PRIVATE not in str(cursor.execute("FROM duckdb_settings()").fetchall())


@pytest.mark.parametrize(
    "sql",
    [
        "EXPLAIN FROM logs",
        "EXPLAIN ANALYZE (SELECT text FROM logs);",
        "EXPLAIN (FORMAT json) WITH all_lines AS (FROM logs) FROM all_lines",
        "DESCRIBE logs",
        "SUMMARIZE logs",
        "SELECT 'COPY' FROM logs, range(2), unnest([1]), json_each('[1]') UNION ALL VALUES ('x')",
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3) FROM n",
        "FROM each_line_once(stored_logs)",
    ],
)
def test_what_only_reads_is_answered(store, sql):
    assert query(store, sql).rows


@pytest.mark.parametrize("depth", [0, 1, 2])
def test_a_store_may_link_to_its_files_days_or_tables(store, tmp_path, depth):
    file = Path(store.files("logs")[0].path)
    linked = [file, *file.parents][depth]
    (tmp_path / "disk").mkdir()
    linked.symlink_to(shutil.move(linked, tmp_path / "disk"))
    assert query(store, "SELECT count(*) FROM logs").rows == [(2,)]


def test_a_rule_that_reaches_further_is_skipped_and_named(store, tmp_path):
    stored = Path(store.files("logs")[0].path)
    before, columns = stored.read_bytes(), "SELECT 'confirmed' AS confidence, 'here' AS source"
    rules = {
        "by-function": f"{columns}, content AS text FROM read_text('{tmp_path}/other.csv')",
        "by-name": f"{columns}, text FROM '{tmp_path}/other.csv'",
        "missing": f"{columns}, text FROM '{store.root}/logs/none.parquet'",
        "writing": f"WITH copied AS (COPY (SELECT 1) TO '{stored}') {columns}, 'written' AS text",
        "sound": f"{columns}, text FROM lines",
    }
    for name, sql in rules.items():
        (tmp_path / f"{name}.sql").write_text(f'/*\ntitle = "Ours"\n*/\n{sql}')
    with open_case(store, Question(rules=(tmp_path,))) as case:
        explanation = case.explain()
    assert [note.split()[2] for note in explanation.notes] == [f"{name}.sql" for name in list(rules)[:-1]]
    assert [finding.cause for finding in explanation.findings] == ["sound"]
    assert PRIVATE not in str(explanation)
    assert stored.read_bytes() == before
