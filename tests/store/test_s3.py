import json
import os
import signal
import subprocess
import sys
import uuid
from dataclasses import replace
from datetime import timedelta

import pytest

from forensics.analysis.case import open_case
from forensics.analysis.database import query
from forensics.analysis.digests import periods
from forensics.analysis.digests.period import Period
from forensics.analysis.watch import current_incidents
from forensics.errors import ForensicsError
from forensics.question import Question
from forensics.store.bucket_cache import BucketCache
from forensics.store.location import Store
from forensics.store.prune import prune
from forensics.store.s3_failures import BucketUnreachable
from forensics.store.schema import TABLES
from forensics.store.spool import Undelivered, spool_root
from forensics.store.writer import Writer
from forensics.times import now
from tests.conftest import ROOT, SAMPLES
from tests.github.conftest import hub, new_hub  # noqa: F401
from tests.queries.scenario import SECRET_ERROR, Scenario
from tests.store.bucket import Server
from tests.store.harms import HARMS
from tests.store.rows import NOON, eventually, lines, read, write
from tests.store.test_writer import flush_each

pytestmark = pytest.mark.services

_WRITE_AND_DIE = """
import os, sys
from forensics.store.location import Store
from forensics.store.writer import Writer
from tests.store.rows import lines
writer = Writer(Store.at(sys.argv[1]))
writer.add("logs", lines([100]))
writer.flush()
os.kill(os.getpid(), 9)
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:  # `isolated` has not run yet
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            patch.delenv(name)
        running = Server(tmp_path_factory.mktemp("s3"))
        running.start()
    yield running
    running.stop()


@pytest.fixture
def store(server, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", server.url)
    return Store.at(f"s3://bucket/{uuid.uuid4().hex}/fleet/")


def as_key(monkeypatch, key):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", key)
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", key)


def test_rows_are_visible_after_a_flush_and_sealed_in_the_bucket(store, eager_sealing):
    assert not store.exists()
    writer = Writer(store)
    flush_each(writer, range(16))
    eventually(lambda: len(store.listing("logs")) == 1)
    assert read(store) == list(range(16))
    writer.close()
    assert list(spool_root(store).iterdir()) == []


def test_every_command_reads_two_clusters_with_a_read_only_key(store, forensics, monkeypatch, hub):  # noqa: F811
    monkeypatch.setenv("FORENSICS_STORE", store.address)
    forensics("import", "--cluster", "eu", SAMPLES / "deadlock/pods", SAMPLES / "deadlock/watch")
    forensics("import", "--cluster", "us", SAMPLES / "healthy")
    stored = {info.path for table in TABLES for info in store.listing(table)}
    as_key(monkeypatch, "reader")

    def explain(*arguments):
        return json.loads(forensics("explain", "--format", "json", *arguments).stdout)

    queued = json.loads((SAMPLES / "deadlock/github/20626131682.json").read_text())
    hub.serve_jobs("example-org/shop", 20626131682, queued["jobs"])
    answer = explain("--cluster", "eu", queued["jobs"][0]["html_url"])
    assert answer["findings"][0]["cause"] == "listener-deadlock"
    assert [job["id"] for job in answer["jobs"]] == [queued["jobs"][0]["id"]]
    assert explain("--cluster", "us", "--offline", "20032160623")["verdict"] == "healthy"
    assert "20032160623" in forensics("runs").stdout
    assert "Listening for Jobs" in forensics("logs", "build-pqzdn-runner-m2psd").stdout
    assert forensics("sql", "--format", "csv", "SELECT DISTINCT cluster FROM logs ORDER BY 1").stdout.split()[1:] == [
        "eu",
        "us",
    ]
    for command in (
        ["status"],
        ["stats"],
        ["timeline", "--cluster", "eu"],
        ["report", "--cluster", "eu", "-o", "eu.zip"],
    ):
        forensics(*command)
    assert explain("--from", "eu.zip")["findings"][0]["cause"] == "listener-deadlock"
    assert "access denied" in forensics("import", SAMPLES / "backoff", code=1).stderr
    assert {info.path for table in TABLES for info in store.listing(table)} == stored


def test_prune(store):
    old = now() - timedelta(days=9)
    write(store, logs=lines([1], old), objects=[{"name": "a", "time": old}, {"name": "a", "time": old - timedelta(1)}])
    write(store, logs=lines([2], now()), coverage=[{"since": old, "until": now()}])
    done = prune(store, timedelta(days=7))
    assert (read(store), read(store, "objects", "time"), read(store, "coverage", "since")) == (
        [2],
        [old],
        [done.cutoff],
    )


def test_a_read_only_key_reads_and_is_refused_before_it_writes(store, monkeypatch):
    write(store, logs=lines([1]))
    as_key(monkeypatch, "reader")
    store = Store.at(store.address)
    assert store.exists() and read(store) == [1]
    with pytest.raises(ForensicsError, match=r"cannot write to the store .*: access denied"):
        Writer(store)


def test_a_missing_bucket_and_a_wrong_key_are_named(store, monkeypatch):
    with pytest.raises(ForensicsError, match="bucket does not exist"):
        Store.at("s3://no-such-bucket/prefix").exists()
    as_key(monkeypatch, "stranger")
    with pytest.raises(ForensicsError, match="access denied"):
        Store.at(store.address).exists()


def test_a_bucket_that_stops_answering_holds_up_neither_flush_nor_close(store, server):
    writer = Writer(store)
    server.freeze()
    try:
        flush_each(writer, range(30))
        with pytest.raises(Undelivered, match="The rows wait in"):
            writer.close()
    finally:
        server.thaw()
    write(store)
    assert read(store) == list(range(30))


def test_nothing_is_lost_while_the_bucket_is_down_even_by_a_writer_that_dies(store, server, eager_sealing):
    survivor = Writer(store)
    server.stop()
    try:
        flush_each(survivor, range(20))
        survivor.add("coverage", lines([1], until=NOON))
        survivor.flush()
        with pytest.raises(BucketUnreachable):
            store.exists()
        died = subprocess.run([sys.executable, "-c", _WRITE_AND_DIE, store.address], cwd=ROOT, capture_output=True)
        assert died.returncode == -signal.SIGKILL and b"Rows wait on local disk" in died.stderr
    finally:
        server.start()
    eventually(lambda: store.files("coverage"))
    assert read(store) == list(range(20))
    write(store, logs=lines([101]))
    survivor.close()
    assert read(store) == [*range(20), 100, 101]
    assert list(spool_root(store).iterdir()) == []


def test_a_reader_takes_the_digests_that_a_collector_shared(store, monkeypatch, tmp_path):
    monkeypatch.setattr(periods, "MOST_SHARED_ROWS", 0)
    scenario = Scenario(tmp_path)
    scenario.scale_set().error(0, SECRET_ERROR)
    for hour in (1, 2):
        scenario.last_until(hour * 3600)
    scenario.save(store, cluster="eu")
    expected = scenario.explain().findings[0]
    current_incidents(store, cluster="eu", since=None)

    digested, digest = [], Period.digest
    monkeypatch.setattr(
        Period, "digest", lambda period, *more: digested.append(period.is_last) or digest(period, *more)
    )
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "laptop"))
    as_key(monkeypatch, "reader")
    with open_case(Store.at(store.address), Question()) as case:
        assert case.explain().findings == [expected]
    assert digested == [True]

    as_key(monkeypatch, "test")
    prune(Store.at(store.address), timedelta(days=1))
    assert [name.partition("-")[0] for name in BucketCache(store).names()] == ["census"]


def test_sql_reaches_neither_other_objects_nor_the_keys(store, monkeypatch):
    write(store, logs=lines([1]))
    path = store.files("logs")[0].path
    for other in ("bucket/private.parquet", f"{store.root}/logs/private.parquet"):
        store.filesystem.copy_file(path, other)
        with pytest.raises(ForensicsError):
            query(store, f"FROM 'bucket://{other}'")
    for sql in (f"FROM 's3://{path}'", "FROM duckdb_secrets()", f"EXPLAIN ANALYZE COPY logs TO 'bucket://{path}'"):
        with pytest.raises(ForensicsError):
            query(store, sql)
    assert query(store, "SELECT line FROM logs").rows == [(1,)]


def test_damage_in_the_spool_replaces_no_sound_object_and_is_a_stated_gap(store, caplog):
    write(store, logs=lines([1]))
    (sent,) = store.files("logs")
    with store.filesystem.open_input_file(sent.path) as source:
        content = HARMS["a bit flipped"](source.read())
    unsent = replace(sent.name, first=2, last=2)
    for name in (sent.name, unsent):
        path = spool_root(store) / "orphan" / str(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    write(store)
    assert caplog.text.count("is damaged") == 2
    notes = []
    assert query(store, "SELECT line FROM logs", on_skipped=notes.append).rows == [(1,)]
    assert [str(unsent) in note for note in notes] == [True]
