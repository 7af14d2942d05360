"""GitHub's refusals in plain words. The server's own reason is kept, and a way out is given only if it fits."""

import re
import time
from datetime import UTC, datetime

import httpx

from forensics.github.tokens import how_to_sign_in
from forensics.parsers.base.stamps import parse_stamp
from forensics.times import format_time, now

_LONGEST_REASON = 400
_LACKS_PERMISSION = re.compile(r"(?i)^$|^forbidden$|not accessible by|must (?:have|be an?)\b.*(?:admin|access)|scope")
_PAGE_REASON = re.compile(r"(?is)<(?:title|code)>([^<]*)<")  # a gateway's page, or a storage service's error
_PERMISSION = re.compile(r"([a-z_]{1,50})=(read|write|admin)")
_OFFLINE_ADVICE = re.compile(r"(?:, or|; to go on without it,|;) pass --offline$")
_CHECK_APP = "check that its id and key belong together and to {host} (else set GH_HOST), and this machine's clock"


class GitHubError(Exception):
    """Its message says what happened and what to do about it."""


class NotFound(GitHubError):
    pass


class RateLimited(GitHubError):
    def __init__(self, ends_at: float, way_out: str) -> None:
        moment = format_time(datetime.fromtimestamp(ends_at, UTC).replace(tzinfo=None))
        super().__init__(f"its rate limit is used up until {moment}; {way_out}")
        self.ends_at = ends_at  # in seconds since 1970


class Forbidden(GitHubError):
    """The token lacks a permission."""

    def __init__(self, answer: str, way_out: str) -> None:
        super().__init__(f"it refused access ({answer}); {way_out}")
        self.answer = answer


def refusal(response: httpx.Response, host: str, *, signed_in: bool, is_app: bool = False) -> GitHubError:
    status, reason = response.status_code, reason_in(response)
    sign_in = _CHECK_APP.format(host=host) if is_app else how_to_sign_in(host)
    answer = f"{status}: {reason}" if reason else str(status)
    if status == httpx.codes.UNAUTHORIZED:
        what = "rejected the GitHub App" if is_app else "rejected the token" if signed_in else "needs a token"
        return GitHubError(f"it {what} ({answer}); {sign_in}")
    if resumes := _rate_limit_end(response):
        return RateLimited(resumes, "try again then" if signed_in else f"for a higher one, {sign_in}")
    if status != httpx.codes.FORBIDDEN:
        said, way_out = f" ({reason})" if reason else "", "try again later, or " if response.is_server_error else ""
        return GitHubError(f"it answered {status} {response.reason_phrase}{said}; {way_out}pass --offline")
    if "x-github-sso" in response.headers:
        return GitHubError(f"the organization needs single sign-on ({answer}); authorize the token for it")
    if "allow list" in reason.lower():
        way_out = "ask from an address on that list, or pass --offline"
    elif _json_of(response) is None:
        way_out = "that is not how GitHub's API answers, so check the proxy or firewall"
    elif _LACKS_PERMISSION.search(reason):
        return Forbidden(answer, _needed_permission(response, is_app=is_app) if signed_in else sign_in)
    else:
        way_out = "to go on without it, pass --offline"
    return GitHubError(f"it refused access ({answer}); {way_out}")


def _needed_permission(response: httpx.Response, *, is_app: bool) -> str:
    accepted = response.headers.get("x-accepted-github-permissions", "").partition(";")[0]
    stated = [f"{name.replace('_', ' ').capitalize()}: {level}" for name, level in _PERMISSION.findall(accepted)]
    is_check = response.request.method != "GET" and "/check-runs" in response.request.url.path
    needed = " and ".join(stated) or ("Checks: write" if is_check else "Actions: read")
    if is_app:
        return f"the GitHub App needs {needed}"
    if is_check:
        return f"this takes a GitHub App with {needed}"
    return f"the token needs {needed}, or the repo scope"


def without_offline(error: GitHubError) -> str:
    """Its message, for work that --offline is no way around."""
    return _OFFLINE_ADVICE.sub("", str(error))


def server_time(response: httpx.Response) -> datetime:
    return parse_stamp(response.headers.get("date")) or now()


def reason_in(response: httpx.Response) -> str:
    """One line, without the token or a download's signature, which a server may echo."""
    if (body := _json_of(response)) is not None:
        reason = str(body.get("message") or "")
    elif response.text.lstrip("\ufeff \r\n").startswith("<"):
        reason = found[1] if (found := _PAGE_REASON.search(response.text)) else ""
    else:
        reason = response.text
    if token := response.request.headers.get("Authorization", "").partition(" ")[2]:
        reason = re.sub(rf"(?<!\w){re.escape(token)}(?!\w)", "[the token]", reason)
    return re.sub(r"\?\S+=\S+", "", " ".join(reason.split())[:_LONGEST_REASON]).rstrip(".")


def number_in(response: httpx.Response, header: str, default: int | None = None) -> int | None:
    value = response.headers.get(header, "")
    return int(value) if value.isascii() and value.isdigit() and len(value) <= 10 else default


def _json_of(response: httpx.Response) -> dict[str, object] | None:
    try:
        body = response.json()
    except (ValueError, RecursionError):
        return None
    return body if isinstance(body, dict) else None


def _rate_limit_end(response: httpx.Response) -> int | None:
    if response.status_code not in (httpx.codes.FORBIDDEN, httpx.codes.TOO_MANY_REQUESTS):
        return None
    if (pause := number_in(response, "retry-after")) is not None:
        return int(time.time()) + pause
    if number_in(response, "x-ratelimit-remaining") == 0:
        return number_in(response, "x-ratelimit-reset") or int(time.time()) + 60
    if response.status_code == httpx.codes.TOO_MANY_REQUESTS or "rate limit" in response.text.lower():
        return int(time.time()) + 60
    return None
