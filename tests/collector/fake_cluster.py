"""A Kubernetes API on loopback, for the faults that a real cluster can't be made to produce on demand."""

import copy
import json
import re
import threading
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, urlsplit

from forensics.times import now
from tests.collector.witnesses import AUTHORITY, LoopbackServer, client_of, encoded, server_tls

_PATH = re.compile(r"(?:/api/v1|/apis/[^/]+/[^/]+)?(?:/namespaces/([^/]+))?/(\w+)(?:/([^/]+))?(/log)?")
_TICK = 0.02


def stamp(moment=None):
    return f"{(moment or now()).isoformat(timespec='microseconds')}000Z"


def whole_second(moment=None):
    return f"{(moment or now()).isoformat(timespec='seconds')}Z"


@dataclass
class Log:
    lines: list = field(default_factory=list)
    first_served: int = 0
    ended: bool = False

    def write(self, *texts, at=None, end=b"\n"):
        self.lines += [
            f"{stamp(at)} ".encode() + (one.encode() if isinstance(one, str) else one) + end for one in texts
        ]

    def rotate(self):
        self.first_served = len(self.lines)


@dataclass
class Request:
    kind: str  # list, watch, get, log or follow
    plural: str
    namespace: str | None
    name: str | None
    query: dict
    token: str
    at: float
    certificate: str | None


class FakeCluster:
    def __init__(self):
        self.objects = {}
        self.logs = {}
        self.requests = []
        self.token = ""
        self.page_size = 500
        self.faults = []  # each is given the request and its reply, and returns true if it has answered
        self.history = []
        self.oldest = 0
        self.generation = 0
        self.silenced = -1
        self.down = False
        self.lock = threading.RLock()
        self._server = LoopbackServer(("127.0.0.1", 0), _Reply)
        self._server.cluster = self
        self._server.start()

    def kubeconfig(self, path, user=None):
        cluster = {
            "server": f"{'https' if self._server.tls else 'http'}://127.0.0.1:{self._server.server_port}",
            "certificate-authority-data": encoded(AUTHORITY.cert_pem.bytes().decode()),
        }
        config = {
            "current-context": "fake",
            "clusters": [{"name": "fake", "cluster": cluster}],
            "users": [{"name": "user", "user": user}],
            "contexts": [{"name": "fake", "context": {"cluster": "fake", "user": "user"}}],
        }
        path.write_text(json.dumps(config))
        return path

    def encrypt(self, kubeconfig, user):
        """From now on it speaks TLS, without which no credentials are sent, and wants a token."""
        self._server.tls = self._server.tls or server_tls()
        self.token = self.token or "first"
        self.kubeconfig(kubeconfig, user)

    def close(self):
        self.cut()
        self.silenced, self.down = -1, True
        self._server.stop()

    def put(self, obj, change=None):
        with self.lock:
            metadata = obj["metadata"]
            key = (f"{obj['kind'].lower()}s", metadata.get("namespace"), metadata["name"])
            metadata.setdefault("uid", str(uuid.uuid4()))
            metadata.setdefault("creationTimestamp", whole_second())
            metadata["resourceVersion"] = str(len(self.history) + 1)
            self.history.append((key, change or ("MODIFIED" if key in self.objects else "ADDED"), copy.deepcopy(obj)))
            self.objects[key] = self.history[-1][2]
            if change == "DELETED":
                del self.objects[key]
        return obj

    def delete(self, obj):
        self.put(obj, "DELETED")

    def start(self, pod, *texts, at=None):
        """Runs the pod's one container, and returns its log."""
        log = self.logs[pod["metadata"]["namespace"], pod["metadata"]["name"]] = Log()
        log.write(*texts, at=at)
        state = {"running": {"startedAt": whole_second(at)}}
        status = {"name": pod["spec"]["containers"][0]["name"], "restartCount": 0, "ready": True, "state": state}
        pod["status"] = {"phase": "Running", "startTime": whole_second(at), "containerStatuses": [status]}
        self.put(pod)
        return log

    def exit(self, pod):
        status = pod["status"]["containerStatuses"][0]
        status["state"] = {"terminated": {**status["state"]["running"], "finishedAt": whole_second(), "exitCode": 1}}
        pod["status"]["phase"] = "Failed"
        self.logs[pod["metadata"]["namespace"], pod["metadata"]["name"]].ended = True
        self.put(pod)

    def cut(self):
        """Ends every open stream cleanly."""
        self.generation += 1

    def silence(self):
        """Every open stream stays open, and never sends again."""
        self.silenced = self.generation
        self.generation += 1

    def forget_history(self):
        self.oldest = len(self.history)

    def seen(self, kind, plural="pods"):
        return [one for one in self.requests if (one.kind, one.plural) == (kind, plural)]


class _Reply(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_GET(self):
        self.cluster, url = self.server.cluster, urlsplit(self.path)
        self.generation, query = self.cluster.generation, dict(parse_qsl(url.query))
        namespace, plural, name, log = _PATH.fullmatch(url.path).groups()
        kind = ("follow" if "follow" in query else "log") if log else "get" if name else "list"
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        kind = "watch" if "watch" in query else kind
        request = Request(kind, plural, namespace, name, query, token, time.monotonic(), client_of(self.connection))
        self.cluster.requests.append(request)
        if self.cluster.down:
            self.close_connection = True
        elif token != self.cluster.token:
            self.refuse(401, "Unauthorized")
        elif not any(fault(request, self) for fault in self.cluster.faults):
            getattr(self, f"_{request.kind}")(request)

    def answer(self, code, body, headers=()):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(code)
        for header in (*headers, ("Content-Length", len(body))):
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)
        return True

    def refuse(self, code, message):
        return self.answer(code, {"kind": "Status", "code": code, "message": message})

    def served_lines(self, request):
        log = self.cluster.logs[request.namespace, request.name]
        since = request.query.get("sinceTime", "").removesuffix("Z").encode()
        lines = [line for line in log.lines[log.first_served :] if line >= since]
        return b"".join(lines[-int(request.query.get("tailLines", 0)) :])

    def _get(self, request):
        found = self.cluster.objects.get((request.plural, request.namespace, request.name))
        return self.answer(200, found) if found else self.refuse(404, "not found")

    def _list(self, request):
        with self.cluster.lock:
            items = [one for key, one in self.cluster.objects.items() if _matches(request, key, one)]
            metadata = {"resourceVersion": str(len(self.cluster.history) or "0")}
        start = int(request.query.get("continue", 0))
        end = start + min(self.cluster.page_size, int(request.query.get("limit", 1)))
        metadata |= {"continue": str(end)} if end < len(items) else {}
        bare = [{key: one[key] for key in one.keys() - {"kind", "apiVersion"}} for one in items[start:end]]
        self.answer(200, {"metadata": metadata, "items": bare})

    def _watch(self, request):
        version, deadline = int(request.query["resourceVersion"]), request.at + int(request.query["timeoutSeconds"])
        if version < self.cluster.oldest:
            expired = {"type": "ERROR", "object": {"kind": "Status", "code": 410, "reason": "Expired"}}
            self.answer(200, json.dumps(expired).encode() + b"\n")
            return
        for _ in self._ticks(lambda: time.monotonic() > deadline):
            for key, change, obj in self.cluster.history[version:]:
                version += 1
                if _matches(request, key, obj):
                    self._send(json.dumps({"type": change, "object": obj}).encode() + b"\n")

    def _log(self, request):
        if ("pods", request.namespace, request.name) not in self.cluster.objects:
            return self.refuse(404, "not found")
        return self.answer(200, self.served_lines(request))

    def _follow(self, request):
        if ("pods", request.namespace, request.name) not in self.cluster.objects:
            self.refuse(404, "not found")
            return
        log = self.cluster.logs[request.namespace, request.name]
        since, place = request.query.get("sinceTime", "").removesuffix("Z").encode(), log.first_served

        def is_over():
            return log.ended and place == len(log.lines)

        for _ in self._ticks(is_over):
            lines = log.lines[place:]
            place += len(lines)
            self._send(b"".join(line for line in lines if line >= since))

    def _ticks(self, is_over):
        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        while self.generation == self.cluster.generation and not is_over():
            yield
            time.sleep(_TICK)
        while self.generation == self.cluster.silenced:
            time.sleep(_TICK)
        if self.cluster.down:
            self.close_connection = True
        else:
            with suppress(OSError):
                self.wfile.write(b"0\r\n\r\n")

    def _send(self, data):
        if data:
            self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))


def _matches(request, key, obj):
    if key[0] != request.plural or request.namespace not in (None, key[1]):
        return False
    labels = obj["metadata"].get("labels", {})
    terms = re.findall(r"(!?)([\w./-]+)(?: in \((.*?)\))?", request.query.get("labelSelector", ""))
    return all(
        (labels.get(name) in values.split(",") if values else name in labels) != bool(negated)
        for negated, name, values in terms
    )
