"""A delivery is acknowledged once it is on disk, and never before."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import pytest

from forensics.errors import ForensicsError
from forensics.github.deliveries import row_of
from forensics.serving.inbox import Inbox
from forensics.serving.settings import Settings
from forensics.serving.webhooks import Webhooks
from forensics.times import now
from tests.lab.cluster import wait_for
from tests.lab.collecting import StoreReader
from tests.lab.serving import SECRET, delivery, headers_for


def job(number, **more):
    known = {"id": number, "run_id": 7, "name": "test", "status": "queued", "created_at": "2026-03-02T10:00:00Z"}
    return known | {"html_url": f"https://github.com/acme/shop/actions/runs/7/job/{number}"} | more


class Tray:
    spooled_rows = 0

    def __init__(self, failure=None):
        self.rows, self.failure = [], failure

    async def keep(self, row):
        self.rows += [] if self.failure else [row]
        return not self.failure


BODY, HUGE = delivery(job(1)), delivery(job(1, name="x" * (2 << 20)))


@pytest.mark.parametrize(
    ("body", "headers", "status", "result"),
    [
        (BODY, headers_for(BODY) | {"Host": "tunnel.example.test"}, 200, "stored"),
        (b'{"zen": "x"}', headers_for(b'{"zen": "x"}', event="ping"), 200, "ignored"),
        (BODY, {}, 401, "refused"),
        (BODY, headers_for(BODY, "another secret"), 401, "refused"),
        (BODY + b" ", headers_for(BODY), 401, "refused"),
        (BODY, headers_for(b"", event="ping"), 401, "refused"),
        (b"[", headers_for(b"["), 400, "refused"),
        (HUGE, headers_for(HUGE), 413, "refused"),
    ],
    ids=["sound", "ping", "unsigned", "other secret", "changed", "unsigned ping", "no JSON", "huge"],
)
def test_only_a_signed_job_is_stored_and_each_delivery_is_counted(visitor, body, headers, status, result):
    client = visitor(Settings(), Webhooks(SECRET, tray := Tray()))
    assert client.post("/webhooks/github", content=body, headers=headers).status_code == status
    assert len(tray.rows) == (result == "stored")
    assert f'forensics_webhook_deliveries_total{{result="{result}"}} 1.0' in client.get("/metrics").text


def test_with_no_secret_the_route_is_off(visitor):
    assert visitor(Settings()).post("/webhooks/github", content=BODY, headers=headers_for(BODY, "")).status_code == 404


def test_a_store_that_takes_nothing_fails_the_delivery_and_the_probe(visitor):
    client = visitor(Settings(), Webhooks(SECRET, Tray(failure="the disk is full")))
    assert client.post("/webhooks/github", content=BODY, headers=headers_for(BODY)).status_code == 503
    assert client.get("/healthz").status_code == 503
    assert 'forensics_webhook_deliveries_total{result="failed"} 1.0' in client.get("/metrics").text


def test_deliveries_are_refused_while_the_disk_is_full_and_taken_again_afterwards(monkeypatch, capsys):
    class Disk:
        is_full, held = True, 0

        def add(self, table, rows):
            self.held += len(rows)

        def flush(self):
            if self.is_full:
                raise ForensicsError("the disk is full")

    async def story(disk):
        inbox, row = Inbox(disk), row_of(BODY, "", now())
        writing = asyncio.create_task(inbox.keep_writing())
        assert [await inbox.keep(row) for _ in range(3)] == [False] * 3
        assert disk.held == 1
        disk.is_full = False
        while inbox.failure:
            await asyncio.sleep(0.01)
        assert await inbox.keep(row)
        writing.cancel()

    monkeypatch.setattr("forensics.serving.inbox._RETRY_SECONDS", 0.01)
    asyncio.run(asyncio.wait_for(story(Disk()), 30))
    assert len(capsys.readouterr().err.splitlines()) == 2


def test_no_acknowledged_delivery_is_lost_to_a_kill_and_none_keeps_a_secret(serve, tmp_path):
    stored, token = StoreReader(tmp_path / "store"), "ghp_" + "a1B2c3D4e5F6" * 3
    server, acknowledged = serve(stored.path, FORENSICS_WEBHOOK_SECRET=SECRET), []

    def deliver_from(first):
        with suppress(httpx.TransportError):
            for number in range(first, first + 10_000):
                server.deliver(job(number, name=f"push with {token}")).raise_for_status()
                acknowledged.append(number)

    with ThreadPoolExecutor() as pool:
        senders = [pool.submit(deliver_from, first) for first in (10_000, 20_000, 30_000, 40_000)]
        wait_for(lambda: len(acknowledged) > 60, every=0.01)
        server.process.kill()
        assert [sender.result() for sender in senders] == [None] * 4
    rows = stored.rows("jobs")
    assert {row["job_id"] for row in rows} >= set(acknowledged)
    assert token not in str(rows)
