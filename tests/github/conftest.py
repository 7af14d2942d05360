"""GitHub on loopback."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from tests.github.loopback import GitHub


class Hub(ThreadingHTTPServer):
    """`routes` maps a path to a JSON body, to (status, headers, body), or to a function of the query giving either."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.routes = {}
        self.requests = []

    @property
    def tokens(self):
        return {headers.get("Authorization") for _, headers in self.requests}

    def start(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def stop(self):
        self.shutdown()
        self.server_close()

    def serve_jobs(self, repository, run_id, jobs):
        self.routes[f"/repos/{repository}/actions/runs/{run_id}/jobs"] = {"total_count": len(jobs), "jobs": jobs}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        self.server.requests.append((self.path, self.headers))
        answer = self.server.routes.get(url.path, (404, {}, {"message": "Not Found"}))
        if callable(answer):
            answer = answer(dict(parse_qsl(url.query)))
        status, headers, body = answer if isinstance(answer, tuple) else (200, {}, answer)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    do_CONNECT = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def new_hub():
    hubs = []

    def start(tls=None):
        hubs.append(hub := Hub())
        if tls:
            hub.socket = tls.wrap_socket(hub.socket, server_side=True)
            hub.url = hub.url.replace("http", "https")
        return hub.start()

    yield start
    for hub in hubs:
        hub.stop()


@pytest.fixture
def hub(new_hub, monkeypatch):
    started = new_hub()
    monkeypatch.setenv("GITHUB_API_URL", started.url)
    return started


@pytest.fixture(autouse=True)
def gh(tmp_path, monkeypatch):
    """A `gh` that, like the real one, prefers variables to what it saved. Write a host's token to gh / HOST."""
    folder = tmp_path / "bin"
    folder.mkdir()
    (folder / "gh").write_text(
        f'#!/bin/sh\n[ -n "$GH_ENTERPRISE_TOKEN" ] && exec echo "$GH_ENTERPRISE_TOKEN"\ncat "{folder}/$4"\n'
    )
    (folder / "gh").chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    return folder


@pytest.fixture
def github(monkeypatch):
    with GitHub() as server:
        monkeypatch.setenv("GITHUB_API_URL", server.url)
        yield server
