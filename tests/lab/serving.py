"""Runs `serve` as a user would, and delivers webhooks to it as GitHub does."""

import hashlib
import hmac
import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import httpx

from tests.lab.cluster import wait_for

SECRET = "a webhook's secret"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def delivery(job: dict[str, Any]) -> bytes:
    return json.dumps({"action": job["status"], "workflow_job": job}).encode()


def headers_for(body: bytes, secret: str = SECRET, event: str = "workflow_job") -> dict[str, str]:
    signature = hmac.new(secret.encode(), body, hashlib.sha256).hexdigest()
    return {"X-Hub-Signature-256": f"sha256={signature}", "X-GitHub-Event": event, "Content-Type": "application/json"}


class ServeProcess:
    def __init__(self, store: Path | str, *arguments: object, port: int = 0, **variables: str) -> None:
        self._said = (store.parent if isinstance(store, Path) else Path.cwd()) / f"served-{time.monotonic_ns()}.txt"
        command = [sys.executable, "-m", "forensics", "serve", "--store", store, "--port", port, *arguments]
        with self._said.open("w") as said:
            self.process = subprocess.Popen(map(str, command), stdout=said, stderr=said, env=os.environ | variables)
        wait_for(lambda: "Serving" in self.said or self.process.poll() is not None, every=0.05)
        if not (found := re.search(r" at (http\S+)\. ", self.said)):
            raise RuntimeError(self.said)
        self.url = found[1]
        self.http = httpx.Client(base_url=self.url, timeout=200, trust_env=False)

    @property
    def said(self) -> str:
        return self._said.read_text()

    def deliver(self, job: dict[str, Any]) -> httpx.Response:
        body = delivery(job)
        return self.http.post("/webhooks/github", content=body, headers=headers_for(body))

    def stop(self) -> None:
        self.process.send_signal(signal.SIGTERM)
        if self.process.wait(30) or "Traceback" in self.said:
            raise RuntimeError(f"exit {self.process.returncode}: {self.said}")

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()
        self.http.close()
