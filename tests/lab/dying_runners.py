"""Plays runners that print, exit 1, and are deleted and created again the moment that their status shows it."""

import json
import ssl
import urllib.request
from collections.abc import Callable
from http.client import HTTPResponse

from tests.lab.cluster import Cluster
from tests.lab.manifests import Manifest, runner_pod


def play(cluster: Cluster, namespace: str, *, runners: int, attempts: int, lines: int = 5) -> list[str]:
    """Returns every line that was printed."""
    call = _caller(cluster, namespace)
    attempt = {f"build-x7k2p-runner-{number:05}": 1 for number in range(runners)}
    printed = [
        f"{name} attempt {one + 1} line {line + 1}"
        for name in attempt
        for one in range(attempts)
        for line in range(lines)
    ]

    def create(name: str) -> None:
        script = f'for line in $(seq {lines}); do echo "{name} attempt {attempt[name]} line $line"; done; exit 1'
        call("POST", "", runner_pod(namespace, name, script)).close()

    deleted = set()
    with call("GET", "?watch=true", None) as watch:
        for name in attempt:
            create(name)
        for change in map(json.loads, watch):
            metadata, statuses = change["object"]["metadata"], change["object"]["status"].get("containerStatuses", [])
            name = metadata["name"]
            if change["type"] == "DELETED":
                attempt[name] += 1
                if attempt[name] <= attempts:
                    create(name)
                elif min(attempt.values()) > attempts:
                    return printed
            elif metadata["uid"] not in deleted and any("terminated" in status["state"] for status in statuses):
                deleted.add(metadata["uid"])
                call("DELETE", f"/{name}", None).close()
    raise RuntimeError("the watch ended before the last runner did")


def _caller(cluster: Cluster, namespace: str) -> Callable[[str, str, Manifest | None], HTTPResponse]:
    """kubectl takes a tenth of a second to start, which would give a collector time that ARC does not."""
    config = json.loads(cluster.kubectl("config", "view", "--raw", "--minify", "-o", "json"))
    server, token = config["clusters"][0]["cluster"], config["users"][0]["user"]["token"]
    tls = ssl.create_default_context(cafile=server["certificate-authority"])
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def call(method: str, path: str, body: Manifest | None) -> HTTPResponse:
        url = f"{server['server']}/api/v1/namespaces/{namespace}/pods{path}"
        request = urllib.request.Request(url, json.dumps(body).encode() if body else None, headers, method=method)
        response: HTTPResponse = urllib.request.urlopen(request, timeout=180, context=tls)
        return response

    return call
