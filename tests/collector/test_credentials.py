"""Credentials over time: renewal, prompts, and what is left behind."""

import asyncio
import json
import os
import pty
import select
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from forensics.cli.options import KubeOptions
from forensics.collector.cluster.api import ApiError, connect
from forensics.collector.cluster.tls import TlsSettings, expiry_of, tls_context
from forensics.collector.notices import Notices
from forensics.collector.settings import Pace
from forensics.errors import ForensicsError
from tests.collector.kubeconfigs import CERTIFICATE, INLINE_PAIR, KEY, LIVE_TOKEN, credential, id_token, oidc, plugin
from tests.collector.witnesses import pair
from tests.lab.cluster import wait_for

QUICK = Pace(credentials=0.4, renewal=0.05)
COUNTED = plugin("echo >>runs; cat answer")


@pytest.fixture
def log_in(api, kubeconfig):
    """Runs `use` with a client that is this user, and that keeps its credentials fresh."""

    def run(user, use=None, **pace):
        async def main():
            async with connect(KubeOptions(kubeconfig), Notices(), replace(QUICK, **pace)) as client:
                renewing = asyncio.create_task(client.login.keep_fresh())
                await (use or ask)(client)
                renewing.cancel()

        api.encrypt(kubeconfig, user)
        asyncio.run(main())

    return run


async def ask(client):
    await client.get_page("/api/v1/pods", {"limit": 1})


def write(name, text):
    Path("draft").write_text(text)
    Path("draft").replace(name)


def runs():
    return len(Path("runs").read_text())


def soon(seconds):
    return datetime.now(UTC) + timedelta(seconds=seconds)


def certified(name, expiry=None, **options):
    certificate, key = pair(name, **options)
    stated = {"expirationTimestamp": expiry.isoformat()} if expiry else {}
    return credential(token="first", clientCertificateData=certificate, clientKeyData=key, **stated)


@pytest.mark.parametrize("source", ["token-file", "plugin", "kubeconfig"])
def test_refused_credentials_are_loaded_again(api, pod, following, stored, kubeconfig, source):
    def issue(token):
        write("token", f"{token}\n")
        write("answer", credential(token=token))
        users = {"token-file": {"tokenFile": "token"}, "plugin": COUNTED, "kubeconfig": {"token": token}}
        api.encrypt(kubeconfig, users[source])
        api.token = token

    issue("first")
    log = api.start(pod, "before")
    with following():
        stored.wait_for_text("before")
        issue("second")
        api.cut()
        log.write("after")
        stored.wait_for_text("after")
    assert stored.texts() == ["before", "after"]
    assert not stored.gaps()
    assert source != "plugin" or runs() == 2


@pytest.mark.parametrize("told_by", ["the plugin", "the certificate"])
def test_a_plugins_certificate_is_renewed_before_it_expires(api, log_in, told_by):
    async def use(client):
        await ask(client)
        old = client.login.credentials
        write("answer", certified("new"))
        await asyncio.to_thread(wait_for, lambda: client.login.credentials != old, 10, 0.02)
        assert time.time() < old.expires_at
        await ask(client)

    write("answer", certified("old", soon(4)) if told_by == "the plugin" else certified("old", not_after=soon(4)))
    log_in(COUNTED, use, credentials=3)
    assert [(one.certificate, one.token) for one in api.requests] == [("old", "first"), ("new", "first")]


def test_a_token_that_expired_unseen_is_not_sent(api, log_in):
    async def use(client):
        write("answer", credential(token="first"))
        await ask(client)

    write("answer", credential(token="stale", expirationTimestamp=soon(-1).isoformat()))
    log_in(COUNTED, use)
    assert [one.token for one in api.requests] == ["first"]


def test_files_are_read_again_with_no_refusal_and_a_lasting_plugin_is_not_run_again(api, log_in):
    async def rotate(client):
        old = client.login.credentials
        write("both", "".join(pair("new")))
        await asyncio.to_thread(wait_for, lambda: client.login.credentials != old, 10, 0.02)
        await ask(client)

    write("both", CERTIFICATE + KEY)
    log_in({"token": "first", "client-certificate": "both", "client-key": "both"}, rotate, credentials=0.05)
    assert [one.certificate for one in api.requests] == ["new"]
    write("answer", credential(token="first", expirationTimestamp=soon(3600).isoformat()))
    log_in(COUNTED, lambda _: asyncio.sleep(0.2), credentials=0.02)
    assert runs() == 1


def test_a_plugin_that_does_not_help_is_run_ever_less_often_and_its_failure_is_the_reason(log_in):
    async def insist(client):
        Path("answer").unlink()
        end = time.monotonic() + 1
        while time.monotonic() < end:
            with pytest.raises(ApiError, match="credential plugin sh failed with exit code 1"):
                await ask(client)
            await asyncio.sleep(0.02)

    write("answer", credential(token="revoked"))
    log_in(COUNTED, insist, credentials=60)
    assert 2 <= runs() <= 6


def test_a_renewal_never_moves_to_another_cluster(api, log_in, kubeconfig):
    async def use(client):
        api.token = "other"
        moved = kubeconfig.read_text().replace("127.0.0.1", "localhost").replace("first", "other")
        kubeconfig.write_text(moved)
        with pytest.raises(ApiError, match="refused"):
            await ask(client)

    log_in({"token": "first"}, use)
    assert {one.token for one in api.requests} == {"first"}


def test_kubectl_is_asked_to_renew_an_id_token(api, log_in, kubeconfig, tmp_path, monkeypatch):
    api.token = LIVE_TOKEN
    api.encrypt(tmp_path / "renewed", oidc(LIVE_TOKEN))
    write("kubectl", f'#!/bin/sh\necho "$@" >asked; cp renewed {kubeconfig}')
    Path("kubectl").chmod(0o700)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    log_in(oidc(id_token(1)))
    assert Path("asked").read_text() == f"--kubeconfig={kubeconfig} --context=fake version\n"


def test_a_plugins_own_words_reach_the_user(log_in, capfd):
    with pytest.raises(ForensicsError, match="credential plugin sh failed"):
        log_in(plugin("echo session expired >&2; exit 1"))
    assert capfd.readouterr().err == "session expired\n"


def test_a_plugin_that_hangs_is_ended(log_in):
    with pytest.raises(ForensicsError, match=r"did not answer within 0\.3 s"):
        log_in(plugin("echo $$ >pid; exec sleep 60"), plugin=0.3)
    wait_for(lambda: subprocess.run(["sh", "-c", "kill -0 $(cat pid)"], capture_output=True).returncode, 10)


def test_a_plugin_may_prompt_and_no_bar_is_drawn_over_it(api, kubeconfig, monkeypatch):
    script = (
        f"printenv KUBERNETES_EXEC_INFO >told; printf 'Code: ' >&2; read code; printf '{credential(token='%s')}' $code"
    )
    api.encrypt(kubeconfig, plugin(script, interactiveMode="IfAvailable"))
    monkeypatch.setenv("FORENSICS_PROGRESS_AFTER", "0s")
    monkeypatch.setenv("TERM", "xterm")
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "forensics", "explain", "--live", "--offline", "--kubeconfig", kubeconfig]
    with subprocess.Popen(command, stdin=terminal, stdout=terminal, stderr=terminal) as process:
        try:
            shown = b""
            while b"Code: " not in shown and select.select([screen], [], [], 60)[0]:
                shown += os.read(screen, 10_000)
            assert shown.endswith(b"Code: ") and not select.select([screen], [], [], 0.4)[0]
            os.write(screen, b"first\n")
            assert wait_for(lambda: api.requests)[0].token == "first"
        finally:
            process.kill()
    assert json.loads(Path("told").read_text())["spec"] == {"interactive": True}


def test_no_key_is_on_disk_after_a_kill(api, kubeconfig, spawn, tmp_path, monkeypatch):
    api.encrypt(kubeconfig, INLINE_PAIR | {"token": "first"})
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    spawn().wait_until_following().kill()
    assert api.requests[0].certificate == "ada"
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and b"PRIVATE KEY" in path.read_bytes()]


def test_without_files_in_memory_the_keys_file_is_gone_at_once(tmp_path, monkeypatch):
    monkeypatch.delattr(os, "memfd_create", raising=False)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    tls_context(TlsSettings(b"", True, CERTIFICATE.encode(), KEY.encode()))
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("year", [2031, 2120])
def test_a_certificates_expiry_is_read_in_both_of_its_forms(year):
    end = datetime(year, 2, 3, 4, 5, 6, tzinfo=UTC)
    assert expiry_of(pair("ada", not_after=end)[0].encode()) == end.timestamp()


def test_a_login_asked_for_over_http_is_explained(api, once):
    api.token = "first"
    with pytest.raises(ForensicsError, match="sent only to an https address"):
        once()


def test_a_socks_proxy_is_refused_with_the_way_out(once, kubeconfig):
    kubeconfig.write_text(kubeconfig.read_text().replace('"server"', '"proxy-url": "socks5://127.0.0.1:1", "server"'))
    with pytest.raises(ForensicsError, match=r"proxy-url names a SOCKS proxy.*kubectl proxy"):
        once()
