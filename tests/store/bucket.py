"""A real S3 server (SeaweedFS) on loopback, with a read-write and a read-only key."""

import json
import random
import signal
import socket
import subprocess
from contextlib import ExitStack
from pathlib import Path

from pyarrow import fs

from tests.store.rows import eventually

_SERVICES = ("master", "volume", "filer", "s3")
_ACTIONS = {"test": ["Admin", "Read", "List", "Write"], "reader": ["Read", "List"]}


def free_ports(count):
    """Below the range that outgoing connections draw from, so that they stay free while the server restarts."""
    with ExitStack() as stack:
        ports = []
        while len(ports) < count:
            try:
                ports.append(stack.enter_context(socket.create_server(("127.0.0.1", random.randrange(20_000, 30_000)))))
            except OSError:
                continue
        return [port.getsockname()[1] for port in ports]


class Server:
    def __init__(self, folder: Path):
        flags = [f"{service}.{port}" for service in _SERVICES for port in ("port", "port.grpc")]
        self._ports = dict(zip(flags, free_ports(len(flags)), strict=True))
        self._folder = folder
        self.url = f"http://127.0.0.1:{self._ports['s3.port']}"
        identities = [
            {"name": key, "credentials": [{"accessKey": key, "secretKey": key}], "actions": actions}
            for key, actions in _ACTIONS.items()
        ]
        (folder / "s3.json").write_text(json.dumps({"identities": identities}))

    def start(self):
        command = [
            *("weed", "server", "-s3", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false"),
            *(f"-dir={self._folder}", f"-s3.config={self._folder}/s3.json", "-s3.port.iceberg=0"),
            *("-master.volumeSizeLimitMB=64", "-volume.max=100", "-volume.preStopSeconds=0"),
            *(f"-{flag}={port}" for flag, port in self._ports.items()),
        ]
        with (self._folder / "log").open("ab") as log:
            self._process = subprocess.Popen(command, cwd=self._folder, stdout=log, stderr=log)
        try:
            eventually(self._takes_writes, seconds=90)
        except BaseException:
            self.stop()
            raise

    def stop(self):
        self._process.kill()
        self._process.wait()

    def freeze(self):
        """Connections are then accepted and never answered."""
        self._process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self._process.send_signal(signal.SIGCONT)

    def _takes_writes(self):
        filesystem = fs.S3FileSystem(
            access_key="test",
            secret_key="test",
            endpoint_override=self.url,
            region="us-east-1",
            allow_bucket_creation=True,
        )
        try:
            filesystem.create_dir("bucket")
            for _ in range(3):  # a new server takes one write, then holds the next until it has warmed up
                with filesystem.open_output_stream("bucket/ready") as stream:
                    stream.write(b"yes")
        except OSError:
            return False
        return True
