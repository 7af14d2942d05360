import duckdb
import pytest

from forensics.analysis.sql import known_references
from forensics.analysis.sql.references import names_used


@pytest.mark.parametrize(
    ("sql", "names"),
    [
        ("SELECT jobs, 'FROM logs' FROM Events -- JOIN gaps", {"events"}),
        ('FROM a, "b" JOIN c USING (d) WHERE x IN (FROM e)', {"a", "b", "c", "e"}),
        ("WITH jobs AS (FROM logs) FROM jobs", {"logs"}),
        ("WITH jobs AS (FROM jobs) FROM jobs", {"jobs"}),
        ("FROM (WITH jobs AS (SELECT 1) FROM jobs), jobs", {"jobs"}),
        ("WITH RECURSIVE up AS (FROM chains UNION FROM up) FROM up", {"chains"}),
        (
            "WITH own AS (FROM a) FROM with_stretch(own, 1), with_subject(logs)",
            {"a", "with_stretch", "with_subject", "logs"},
        ),
        ("DESCRIBE incidents", {"incidents"}),
        ("EXPLAIN ANALYZE SELECT shape(text) FROM lines;", {"shape", "lines"}),
        ("EXPLAIN (FORMAT json) FROM lines", {"lines"}),
        ("-- é\nCREATE MACRO a(x) AS gist(x); CREATE MACRO b() AS TABLE FROM runners", {"gist", "runners"}),
        ("CREATE VIEW v AS FROM holes", {"holes"}),
    ],
)
def test_the_parser_finds_what_sql_reads(sql, names):
    assert names_used(duckdb.connect(), sql) == names


def test_what_is_kept_of_our_own_sql_may_be_damaged_or_have_nowhere_to_go(monkeypatch, tmp_path):
    def ask(sql="FROM lines"):
        return known_references.names_used_by_ours(duckdb.connect(), sql)

    monkeypatch.setattr("sys.dont_write_bytecode", False)
    monkeypatch.setattr(known_references, "_FOLDER", tmp_path / "kept")
    assert ask() == {"lines"}
    (tmp_path / "kept").mkdir()
    assert ask() == {"lines"}
    (kept,) = tmp_path.glob("kept/*")
    kept.write_text('["lines", "as kept"]')
    assert (ask(), ask("FROM jobs")) == ({"lines", "as kept"}, {"jobs"})
    kept.write_text('["li')
    assert ask() == {"lines"}
