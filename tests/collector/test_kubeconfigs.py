"""One table, held against both kubectl and our client: the same server, identity and proxy, or no request at all."""

import asyncio
import json
import re
import shutil
import socket
import subprocess
from pathlib import Path
from string import Template

import pytest

from forensics.cli.options import KubeOptions
from forensics.collector.cluster import access
from forensics.collector.cluster.api import ApiError, connect
from forensics.collector.notices import Notices
from forensics.collector.settings import Pace
from forensics.errors import ForensicsError
from tests.collector.kubeconfigs import TABLE
from tests.collector.witnesses import INTERMEDIATE, Witness, server_tls

each_row = pytest.mark.parametrize("row", TABLE.values(), ids=TABLE)
# kubectl looks for a service account in one place, so it gets a /run of its own.
MOUNT = 'mount -t tmpfs none /var/run && mkdir -p "$0" && cp account/* "$0" && "$@"'
AS_IN_A_POD = ["unshare", "--map-root-user", "--mount", "sh", "-c", MOUNT, str(access.SERVICE_ACCOUNT)]


@pytest.fixture(scope="module")
def witnesses():
    seen = {}
    named = server_tls("api.test", issuer=INTERMEDIATE)
    kinds = {"staging": server_tls(), "prod": server_tls(), "named": named, "plain": None, "proxy": None}
    started = [Witness(name, seen, tls).start() for name, tls in kinds.items()]
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        yield seen, {one.name: one.server_port for one in started} | {"closed": closed.getsockname()[1]}
    for one in started:
        one.stop()


@pytest.fixture
def check(row, witnesses, tmp_path, monkeypatch):
    """Sets the row up, and gives the check of what was seen."""
    seen, ports = witnesses
    seen.clear()

    def filled(content):
        text = content if isinstance(content, str) else json.dumps(content)
        return Template(text).safe_substitute(ports, HERE=tmp_path)

    for name, content in row.files.items():
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(filled(content))
        path.chmod(0o700 if path.read_text().startswith("#!") else 0o600)
    # With no cluster named, kubectl asks KUBERNETES_MASTER, or else whatever listens on port 8080.
    usual = {"KUBECONFIG": "config", "HOME": "$HERE/home", "KUBERNETES_MASTER": "http://127.0.0.1:$closed"}
    for name, value in (usual | row.environment).items():
        monkeypatch.setenv(name, filled(value))

    def compare(refusal):
        if isinstance(row.expected, str):
            assert (bool(refusal), seen) == (True, {})
        else:
            told = {"told": json.loads(Path("told").read_text())} if Path("told").exists() else {}
            assert (refusal, seen | told) == (None, json.loads(filled(row.expected)))

    return compare


@pytest.fixture(scope="module")
def kubectl():
    return shutil.which("kubectl") or pytest.fail("put kubectl on PATH", pytrace=False)


@each_row
def test_our_client(row, check, monkeypatch, tmp_path):
    async def ask():
        target = KubeOptions(None if row.kubeconfig is None else Path(row.kubeconfig), row.context)
        async with connect(target, Notices(), Pace()) as api:
            await api.get("/version")

    monkeypatch.setattr(access, "SERVICE_ACCOUNT", tmp_path / "account")
    try:
        refusal = asyncio.run(ask())
    except (ForensicsError, ApiError) as error:
        refusal = str(error)
    check(refusal)
    if refusal:
        assert re.search(row.expected, refusal)
        assert not re.search("\n|hunter2", refusal)


@pytest.mark.services
@each_row
def test_kubectl(row, kubectl, check):
    flags = {"kubeconfig": row.kubeconfig, "context": row.context}
    command = [kubectl, "version", *(f"--{name}={value}" for name, value in flags.items() if value is not None)]
    if "KUBERNETES_SERVICE_HOST" in row.environment:
        if subprocess.run([*AS_IN_A_POD, "true"]).returncode:
            pytest.skip("needs a mount namespace")
        command = AS_IN_A_POD + command
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=60)
    check(done.stderr if done.returncode else None)
