"""A GitHub on loopback that has state: repositories, runs and jobs, with ETags, a rate limit and an App."""

import hashlib
import hmac
import itertools
import json
import re
import threading
import time
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from joserfc import jwt
from joserfc.errors import JoseError
from joserfc.jwk import RSAKey

from forensics.times import format_time, now

APP_ID = "4242"
NOT_FOUND = (404, {}, {"message": "Not Found"})


@cache
def app_key(number=0):
    return RSAKey.generate_key(2048)


def ago(seconds):
    return format_time((now() - timedelta(seconds=seconds)).replace(microsecond=0))


def delivery(job, action=None, **more):
    """The body of a workflow_job webhook."""
    return json.dumps({"action": action or job["status"], "workflow_job": job, **more}).encode()


def signature(body, secret):
    return "sha256=" + hmac.new(secret.encode(), body, hashlib.sha256).hexdigest()


@dataclass
class Seen:
    method: str
    path: str
    query: dict
    token: str
    body: object
    status: int = 0


class GitHub(ThreadingHTTPServer):
    """`intercept` may answer a request first, with (status, headers, body). That is how to add a route or a fault."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.intercept = lambda seen: None
        self.repositories, self.runs, self.jobs, self.users = {}, {}, {}, set()
        self.limit, self.used, self.resets_at = 5000, 0, int(time.time()) + 3600
        self.key, self.installations, self.tokens, self.token_seconds = None, {}, {}, 3600
        self._ids = itertools.count(17_000_000_001)
        self.lock = threading.RLock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def install_app(self, key_file, *owners, key=None):
        """From now on, only the App's tokens are taken."""
        self.key = key or app_key()
        key_file.write_bytes(self.key.as_pem(private=True))
        self.installations |= {owner: next(self._ids) for owner in owners}

    def add_repository(self, name, pushed=0, **more):
        return self.repositories.setdefault(name, {"full_name": name, "pushed_at": ago(pushed), **more})

    def add_run(self, repository="acme/shop", status="queued", age=0):
        with self.lock:
            self.add_repository(repository)
            run_id = next(self._ids)
            self.jobs[run_id] = []
            self.runs[run_id] = {
                **{"id": run_id, "run_attempt": 1, "name": "CI", "status": status, "conclusion": None},
                **{"repository": {"full_name": repository}, "head_sha": "c0ffee" * 6 + "c0de", "head_branch": "main"},
                "html_url": f"https://github.com/{repository}/actions/runs/{run_id}",
                **dict.fromkeys(("created_at", "updated_at", "run_started_at"), ago(age)),
            }
            return self.runs[run_id]

    def queue(self, repository="acme/shop", labels=("build",), age=0, run=None, **more):
        """A job, in a new run unless one is given."""
        with self.lock:
            run, job_id = run or self.add_run(repository, age=age), next(self._ids)
            job = {
                **{name: run[name] for name in ("run_attempt", "head_sha", "head_branch")},
                **{"id": job_id, "run_id": run["id"], "name": "compile", "workflow_name": "CI", "labels": list(labels)},
                **{"status": "queued", "conclusion": None, "runner_name": "", "steps": []},
                **{"created_at": ago(age), "started_at": ago(age), "completed_at": None},
                "html_url": f"{run['html_url']}/job/{job_id}",
            }
            self.jobs[run["id"]].append(job)
            return self.change(job, age, **more)

    def start(self, job, runner="build-x7k2p-runner-9qz4m", age=0):
        return self.change(job, age, status="in_progress", runner_name=runner, started_at=ago(age))

    def finish(self, job, conclusion="success", age=0, **more):
        return self.change(job, age, status="completed", conclusion=conclusion, completed_at=ago(age), **more)

    def change(self, job, age=0, **fields):
        with self.lock:
            job.update(fields)
            run, states = self.runs[job["run_id"]], {one["status"] for one in self.jobs[job["run_id"]]}
            status = next(iter(states)) if len(states) == 1 else "in_progress"
            if status != run["status"]:
                run.update(status=status, updated_at=ago(age))
                run["conclusion"] = job["conclusion"] if status == "completed" else None
            return job

    def asked(self, pattern="", status=None):
        return [one for one in self.requests if re.search(pattern, one.path) and status in (None, one.status)]

    def answer(self, seen, etag):
        if re.search(r"/installation$|/access_tokens$", seen.path):
            return self.intercept(seen) or self._answer_app(seen)
        owner, ends_at = self.tokens.get(seen.token, (None, 0))
        if self.key and ends_at < time.time():
            return 401, {}, {"message": "Bad credentials"}
        if time.time() >= self.resets_at:
            self.used, self.resets_at = 0, int(time.time()) + 3600
        if self.used >= self.limit:
            return 403, self._rate_headers(), {"message": "API rate limit exceeded"}
        status, headers, body = self.intercept(seen) or self._route(seen, owner)
        if status == 200 and seen.method == "GET":
            headers = headers | {"ETag": f'W/"{hashlib.sha256(json.dumps(body).encode()).hexdigest()}"'}
            status = 304 if headers["ETag"] == etag else 200
        self.used += status != 304 or not seen.token
        return status, self._rate_headers() | headers, body

    def _rate_headers(self):
        figures = {"limit": self.limit, "used": self.used, "remaining": self.limit - self.used, "reset": self.resets_at}
        return {f"x-ratelimit-{name}": str(value) for name, value in figures.items()}

    def _answer_app(self, seen):
        try:
            claims = jwt.decode(seen.token, self.key, ["RS256"]).claims
        except (JoseError, ValueError):
            return 401, {}, {"message": f"A JSON web token could not be decoded: {seen.token}"}
        if not (claims["iss"] == APP_ID and claims["iat"] <= time.time() < claims["exp"] <= time.time() + 600):
            return 401, {}, {"message": "Bad claims"}
        for owner, number in self.installations.items():
            kind = "users" if owner in self.users else "orgs"
            if re.fullmatch(f"/(repos/{owner}/[^/]+|{kind}/{owner})/installation", seen.path):
                return 200, {}, {"id": number}
            if (seen.method, seen.path) == ("POST", f"/app/installations/{number}/access_tokens"):
                token = f"ghs_{next(self._ids):036}"
                self.tokens[token] = owner, time.time() + self.token_seconds
                return 201, {}, {"token": token, "expires_at": ago(-self.token_seconds)}
        return NOT_FOUND

    def _route(self, seen, installed_on):
        def owned_by(owner):
            return [one for name, one in self.repositories.items() if name.startswith(f"{owner}/")]

        if found := re.fullmatch("/(orgs|users)/([^/]+)/repos", seen.path):
            listed = [one for one in owned_by(found[2]) if found[1] == "orgs" or not one.get("private")]
            is_known = owned_by(found[2]) and (found[1] == "users" or found[2] not in self.users)
            return self._page(seen, listed) if is_known else NOT_FOUND
        if seen.path == "/user/repos":
            return self._page(seen, [one for one in self.repositories.values() if one.get("private")])
        if seen.path == "/installation/repositories":
            return self._page(seen, owned_by(installed_on), "repositories")
        found = re.fullmatch(r"/repos/(([^/]+)/[^/]+)/actions/(runs|jobs)(?:/(\d+)(/jobs)?)?", seen.path)
        if not found or found[1] not in self.repositories or installed_on not in (None, found[2]):
            return NOT_FOUND
        runs = {number: run for number, run in self.runs.items() if run["repository"]["full_name"] == found[1]}
        if not found[4]:
            listed = [run for run in reversed(runs.values()) if seen.query.get("status") in (None, run["status"])]
            return self._page(seen, listed, "workflow_runs")
        things = runs if found[3] == "runs" else {job["id"]: job for number in runs for job in self.jobs[number]}
        if int(found[4]) not in things:
            return NOT_FOUND
        return self._page(seen, self.jobs[int(found[4])], "jobs") if found[5] else (200, {}, things[int(found[4])])

    def _page(self, seen, items, key=None):
        size, number = int(seen.query.get("per_page", 30)), int(seen.query.get("page", 1))
        link = {"Link": f'<{self.url}{seen.path}?page={number + 1}>; rel="next"'} if items[size * number :] else {}
        page = items[size * (number - 1) : size * number]
        return 200, link, {"total_count": len(items), key: page} if key else page


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, sent = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        seen = Seen(self.command, url.path, dict(parse_qsl(url.query)), token, json.loads(sent or "null"))
        with self.server.lock:
            seen.status, headers, body = self.server.answer(seen, self.headers.get("If-None-Match"))
            content = b"" if seen.status == 304 else json.dumps(body).encode()
            self.server.requests.append(seen)
        self.send_response(seen.status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_PATCH = do_GET

    def log_message(self, *_):
        pass
