"""A chat, a mail server and GitHub's check runs on loopback. Each is a context manager."""

import email
import email.policy
import json
import re
import socketserver
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


class _Running:
    daemon_threads = True

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _JsonServer(_Running, ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _JsonHandler)
        self.address = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.address}"


class _JsonHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, sent = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, body, *headers = self.server.answer(
            self.command, url.path, dict(parse_qsl(url.query)), json.loads(sent or "null")
        )
        self.send_response(status)
        for name, value in headers:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    do_POST = do_PATCH = do_GET

    def log_message(self, *_):
        pass


class Chat(_JsonServer):
    """Give `notify_url` to --notify. Each of `messages` then has a title, a message and a type."""

    def __init__(self):
        super().__init__()
        self.notify_url = f"json://{self.address}/hook-s3cret"
        self.messages = []
        self.status = 200
        self.attempts = 0
        self.answering = threading.Event()  # clear it, and the chat hangs
        self.answering.set()

    @property
    def titles(self):
        return [message["title"] for message in self.messages]

    def answer(self, method, path, query, body):
        self.attempts += 1
        self.answering.wait(30)
        if self.status == 200:
            self.messages.append(body)
        return self.status, b"ok"


class Mailbox(_Running, socketserver.ThreadingTCPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _SmtpHandler)
        self.notify_url = (
            f"mailto://127.0.0.1:{self.server_address[1]}?from=forensics@example.com&to=oncall@example.com"
        )
        self.messages = []


class _SmtpHandler(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        for line in self.rfile:
            if line.upper().startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                text = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.messages.append(email.message_from_bytes(text, policy=email.policy.default))
            self.wfile.write(b"250 ok\r\n")


class CheckHub(_JsonServer):
    """Set GITHUB_API_URL to `url`. `jobs` holds job objects by id, and `checks` the check runs as they are now."""

    def __init__(self):
        super().__init__()
        self.jobs = {}
        self.checks = []
        self.writes = []  # (method, body)
        self.reads = []
        self.refusals = {}  # a repository's answer to a write: (status, body, *headers)
        self.loses_answers = False  # it acts on a write, and then answers 502

    def queue(self, job_id, run_id, sha="a" * 40, **fields):
        self.jobs[job_id] = {"id": job_id, "run_id": run_id, "head_sha": sha, "status": "queued", **fields}

    @property
    def titles(self):
        return [check["output"]["title"] for check in self.checks]

    def answer(self, method, path, query, body):
        repository, rest = found.groups() if (found := re.fullmatch(r"/repos/([^/]+/[^/]+)/(.*)", path)) else ("", "")
        if method == "GET":
            self.reads.append(path)
            return self._read(repository, rest, query)
        if repository in self.refusals:
            return self.refusals[repository]
        if (method, rest) == ("POST", "check-runs"):
            self.checks.append(check := {"id": len(self.writes) + 1, "repository": repository})
        elif not (check := next((one for one in self.checks if rest == f"check-runs/{one['id']}"), None)):
            return 404, {"message": "Not Found"}
        self.writes.append((method, body))
        check.update(body)
        return (502, {}) if self.loses_answers else (201 if method == "POST" else 200, check)

    def _read(self, repository, rest, query):
        run = re.fullmatch(r"actions/runs/(\d+)/jobs", rest)
        if run and (jobs := [job for job in self.jobs.values() if job["run_id"] == int(run[1])]):
            return 200, {"total_count": len(jobs), "jobs": jobs}
        if commit := re.fullmatch(r"commits/(\w+)/check-runs", rest):
            wanted = repository, commit[1], query.get("check_name")
            checks = [one for one in self.checks if (one["repository"], one["head_sha"], one["name"]) == wanted]
            return 200, {"total_count": len(checks), "check_runs": checks}
        return 404, {"message": "Not Found"}
