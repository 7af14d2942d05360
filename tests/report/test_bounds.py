"""What keeps a report's memory bounded must not show in the report."""

import json
import re
import shutil
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import duckdb
import pytest

from forensics.analysis.case import open_case
from forensics.analysis.sql.engine import Result
from forensics.errors import ForensicsError
from forensics.report.scratch import relation
from forensics.report.trimming import TRIMMED_REASON
from forensics.store.schema import TABLES
from tests.conftest import SAMPLES
from tests.report.building import built, opened, run_of
from tests.sweeps import only_with_everything

KEY_LINES = [f"MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC{number:013d}" for number in range(20)]


def contents(bundle):
    """Without the time of writing, the random names of the store's files, and the order of rows within them."""
    files = defaultdict(list)
    for name, text in bundle.files.items():
        if name.startswith("store/"):
            files[name.split("/")[1]] = sorted([*files[name.split("/")[1]], *text.splitlines()])
        elif name.startswith("report."):  # the story's lines of one moment come in any order
            files[name] = sorted(text.splitlines()) if name == "report.md" else None
        else:
            files[name] = re.sub(r'.*(?:"created_at": |\.parquet").*', "", text)
    return files, bundle.key


def in_parts(case, count):
    """The same case, whose rows are dealt out to parts that can be walked only once."""

    def parts():
        kept = {f"{kind}_{table}" for kind in ("scoped", "stored") for table in TABLES}
        whole = defaultdict(list)
        for part in case.parts():
            for name in ("signals", *kept):
                whole[name].append(relation(part, f"FROM {name}").to_arrow_table())
        for number in range(count):
            with duckdb.connect() as connection:
                for name, tables in whole.items():
                    for index, rows in enumerate(tables):
                        share = f"WHERE hash(source, line) % {count} = {number}" if name in kept else ""
                        connection.register("dealt", rows)
                        verb = f"INSERT INTO {name}" if index else f"CREATE TABLE {name} AS"
                        connection.execute(f"{verb} FROM dealt {share}")
                yield SimpleNamespace(
                    connection=connection, query=lambda sql, values: Result.of(connection.execute(sql, values))
                )

    once = parts()
    same = {name: getattr(case, name) for name in ("question", "reading", "explain", "query")}
    return SimpleNamespace(**same, parts=lambda: once)


@pytest.mark.parametrize("most_rows", [100, only_with_everything(10_000)])
def test_neither_batches_nor_parts_change_a_report(sample_store, monkeypatch, most_rows):
    monkeypatch.setattr("forensics.report.store_slice.MOST_ROWS", most_rows)
    with opened(store=sample_store("backoff"), run=run_of("backoff")) as case:
        whole = built(case, anonymize=True)
        pieced = built(in_parts(case, 3), anonymize=True, batch_rows=37)
    assert contents(pieced) == contents(whole)


def test_a_secret_is_followed_across_batches_and_parts(monkeypatch):
    folder = Path(shutil.copytree(SAMPLES / "backoff", "input"))
    (controller,) = folder.glob("pods/*/manager/0.log")
    stamp = controller.read_text().splitlines()[-1].split()[0]
    with controller.open("a") as log:
        key = ["-----BEGIN PRIVATE KEY-----", *KEY_LINES, "-----END PRIVATE KEY-----"]
        log.writelines(f"{stamp} stderr F {line}\n" for line in key)
    # As if the rows had been stored before the rule was written.
    monkeypatch.setattr("forensics.intake.RowRedactor", lambda patterns: lambda rows: rows)
    with opened(folder) as case:
        files = built(in_parts(case, 2), batch_rows=7).files
    assert not any(line in text for line in KEY_LINES for text in files.values())
    assert json.loads(files["manifest.json"])["redactions"]["pem"] == len(KEY_LINES)


def test_rows_beyond_a_tables_cap_are_counted_and_leave_gaps_but_are_never_cited_ones(sample_store, monkeypatch):
    with opened(store=sample_store("backoff")) as case:
        cited = [one for finding in case.explain().findings for one in finding.evidence if one.source.endswith(".log")]
        whole = json.loads(built(case, whole_controller_log=True).files["manifest.json"])
        monkeypatch.setattr("forensics.report.store_slice.MOST_ROWS", 1)
        files = built(case, whole_controller_log=True).files
    cut = json.loads(files["manifest.json"])
    assert cut["trimmed"] == {table: whole["rows"][table] - cut["rows"][table] for table in cut["trimmed"]}
    coverage = [json.loads(row) for name in files if "/coverage/" in name for row in files[name].splitlines()]
    assert {"logs", "events", "pods"} <= {row["kind"] for row in coverage if row["reason"] == TRIMMED_REASON}
    assert cited
    assert all(any(one.text in files[name] for name in files if name.startswith("logs/")) for one in cited)


def test_a_page_says_that_it_is_cut_and_the_zip_holds_no_cache(sample_store, monkeypatch):
    @contextmanager
    def leaving_a_cache(store, question):
        with open_case(store, question) as case:
            yield case
        shutil.copytree(Path(store.root, "logs"), Path(store.root, "cache/copies/logs"))

    monkeypatch.setattr("forensics.report.bundle.open_case", leaving_a_cache)
    monkeypatch.setattr("forensics.report.bundle.PAGE_LINES", 50)
    with opened(store=sample_store("backoff")) as case:
        files = built(case).files
    assert [name for name, text in files.items() if "log is cut to 50 lines" in text] == ["report.html"]
    assert {name.split("/")[1] for name in files if name.startswith("store/")} == set(TABLES)


def test_a_full_disk_is_one_clear_line(sample_store, monkeypatch):
    def full(*arguments, **options):
        raise OSError("No space left on device")

    with opened(store=sample_store("healthy")) as case:
        monkeypatch.setattr("forensics.report.scratch.pq", SimpleNamespace(ParquetWriter=full))
        with pytest.raises(ForensicsError, match="No space left on device; free some space there, or set TMPDIR"):
            built(case)
