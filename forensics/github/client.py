"""One host's REST API: its pages, its downloads, and the time allowed for them."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any

import httpx

from forensics import __version__
from forensics.github.app import UnusableApp, app_for
from forensics.github.hosts import api_url
from forensics.github.installations import NotInstalled, installations_of, place_in
from forensics.github.refusals import GitHubError, NotFound, number_in, reason_in, refusal, without_offline
from forensics.github.tokens import how_to_sign_in, token_for
from forensics.github.transport import Transport, UnusableProxy

TIMEOUT = httpx.Timeout(8.0, connect=3.0)
_LONGEST_PAUSE = 3  # seconds that someone in a hurry would rather wait than go without the answer
_MOST_PAGES = 100


@dataclass(frozen=True)
class Page:
    items: list[dict[str, Any]]
    etag: str | None
    has_more: bool


class Client:
    def __init__(
        self,
        host: str,
        *,
        host_chosen: bool,
        most_seconds: float = math.inf,
        owner: str | None = None,
        on_answer: Callable[[httpx.Response], object] = lambda response: None,
    ) -> None:
        """After `most_seconds`, no request begins and no download goes on.

        `owner` says which of an App's installations asks for a path that names none. `on_answer` sees every answer
        but those by which an App signs in.
        """
        self._owner, self._on_answer = owner, on_answer
        self._deadline = time.monotonic() + most_seconds
        headers = {
            "Accept": "application/vnd.github+json",
            "User-Agent": f"forensics/{__version__}",
            "X-GitHub-Api-Version": "2022-11-28",
        }
        self.host = host
        try:
            app = app_for(host)
        except UnusableApp as error:
            raise GitHubError(error) from None
        self._installations = installations_of(app, api_url(host)) if app else None
        self._token = token = token_for(host, chosen=host_chosen)
        if token and not (token.isascii() and token.isprintable()):
            raise GitHubError(f"the token for {host} has stray characters; {how_to_sign_in(host)}")
        try:
            self._http = httpx.Client(
                base_url=api_url(host),
                headers=headers,
                follow_redirects=True,
                max_redirects=5,
                timeout=TIMEOUT,
                transport=Transport(),
            )
        except (httpx.InvalidURL, ValueError):
            raise GitHubError("GITHUB_API_URL or the host is no http(s) URL; correct it") from None
        self.is_app = app is not None
        self.signed_in = self.is_app or token is not None

    def close(self) -> None:
        self._http.close()

    def get(self, path: str) -> dict[str, Any]:
        return self._body(self._request(path, httpx.QueryParams()))

    def get_once(self, path: str) -> dict[str, Any]:
        """For a caller that counts its requests, and tries again by itself."""
        return self._body(self._accepted(self._send("GET", path)))

    def post(self, path: str, body: dict[str, Any]) -> dict[str, Any]:
        """Never repeated after an error or a timeout, since GitHub may have acted on it."""
        return self._write("POST", path, body)

    def patch(self, path: str, body: dict[str, Any]) -> dict[str, Any]:
        return self._write("PATCH", path, body)

    def first_page(self, path: str) -> list[dict[str, Any]]:
        """Of an answer that is a bare list."""
        return self._listed(self._request(path, httpx.QueryParams(per_page=100)), None)

    def page_if_changed(self, path: str, key: str | None, query: dict[str, str], etag: str | None) -> Page | None:
        """The list under `key`, or a bare one. None if it still has that ETag. It is asked for only once."""
        response = self._send("GET", path, params=query, headers={"If-None-Match": etag} if etag else {})
        if etag and response.status_code == httpx.codes.NOT_MODIFIED:
            return None
        items, new_etag = self._listed(self._accepted(response), key), response.headers.get("etag", "")
        return Page(items, new_etag if new_etag.isascii() else None, "next" in response.links and bool(items))

    def download(self, path: str) -> Iterator[bytes]:
        """The file that GitHub redirects to. Nothing, if it never arrived there or has expired."""
        with self._reaching(), closing(self._send("GET", path, stream=True)) as response:
            if response.status_code in (httpx.codes.NOT_FOUND, httpx.codes.GONE):
                return
            if not response.is_success:
                response.read()
                raise self._refusal(response)
            for chunk in response.iter_bytes():
                self._mind_deadline()
                yield chunk

    def items(self, path: str, key: str, **query: str) -> Iterator[dict[str, Any]]:
        """The list under `key`, over all its pages."""
        parameters = httpx.QueryParams(per_page=100, **query)
        for _ in range(_MOST_PAGES):
            response = self._request(path, parameters)
            page = self._listed(response, key)
            yield from page
            link = response.links.get("next", {}).get("url", "")
            # Only the link's query is used, so that no link can lead the token to another host.
            following = parameters.merge(link.partition("?")[2])
            if not page or following == parameters:
                return
            parameters = following
        raise GitHubError(f"its list ran past {_MOST_PAGES} pages; narrow the question")

    def _request(self, path: str, parameters: httpx.QueryParams) -> httpx.Response:
        response = self._send("GET", path, params=parameters)
        pause = number_in(response, "retry-after", default=0 if response.is_server_error else None)
        if response.is_error and pause is not None and pause <= _LONGEST_PAUSE:
            time.sleep(pause)
            response = self._send("GET", path, params=parameters)
        return self._accepted(response)

    def _write(self, method: str, path: str, body: dict[str, Any]) -> dict[str, Any]:
        try:
            response = self._accepted(self._send(method, path, json=body))
            if response.request.method != method:
                raise GitHubError("it redirected the request, and so did not act on it; check GITHUB_API_URL")
            return self._body(response)
        except GitHubError as error:
            error.args = (without_offline(error),)
            raise

    def _accepted(self, response: httpx.Response) -> httpx.Response:
        if response.status_code == httpx.codes.NOT_FOUND:
            raise NotFound("it answered 404")
        if not response.is_success:
            raise self._refusal(response)
        return response

    def _send(self, method: str, path: str, **details: Any) -> httpx.Response:
        """GitHub has not acted on what it answers with a 401, so an App may ask again with a new token."""
        token = self._token_for(path)
        response = self._send_with(token, method, path, **details)
        if response.status_code == httpx.codes.UNAUTHORIZED and token != self._token and self._is_own(response):
            response.close()
            response = self._send_with(self._token_for(path, rejected=token), method, path, **details)
        self._on_answer(response)
        return response

    def _send_with(
        self, token: str | None, method: str, path: str, *, stream: bool = False, **details: Any
    ) -> httpx.Response:
        with self._reaching():
            request = self._http.build_request(method, path, **details)
            if token and request.url.netloc == self._http.base_url.netloc:
                request.headers["Authorization"] = f"Bearer {token}"  # httpx drops it when a redirect leaves the origin
            return self._http.send(request, stream=stream)

    def _token_for(self, path: str, rejected: str | None = None) -> str | None:
        """The App's where it is installed, else the user's."""
        if self._installations and (place := place_in(path) or self._owner):
            try:
                return self._installations.token(place, self._ask_as_app, rejected=rejected)
            except NotInstalled:
                if not self._token:
                    raise
        return self._token

    def _ask_as_app(self, method: str, path: str, jwt: str) -> tuple[httpx.Response, dict[str, Any]]:
        response = self._accepted(self._send_with(jwt, method, path))
        return response, self._body(response)

    def _is_own(self, response: httpx.Response) -> bool:
        return response.url.netloc == self._http.base_url.netloc

    def _mind_deadline(self) -> None:
        if time.monotonic() > self._deadline:
            raise GitHubError("the time allowed for it ran out; ask again")

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        self._mind_deadline()
        try:
            yield
        except UnusableProxy as error:
            raise GitHubError(error) from None
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            address = self._address_in(error)
            if isinstance(error, httpx.TimeoutException):
                raise GitHubError(f"{address} did not answer in time; check HTTPS_PROXY, or pass --offline") from None
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                raise GitHubError(
                    f"the certificate of {address} is not trusted; add its CA to the system's, or set SSL_CERT_FILE"
                ) from None
            raise GitHubError(f"cannot reach {address} ({error}); check HTTPS_PROXY, or pass --offline") from None

    def _address_in(self, error: Exception) -> str:
        """A redirect may have led to another host."""
        own = self._http.base_url
        failed = error.request.url if isinstance(error, httpx.RequestError) else own
        return own.netloc.decode() if failed.netloc == own.netloc else _origin(failed)

    def _json(self, response: httpx.Response) -> object:
        try:
            return response.json()
        except (ValueError, RecursionError):
            raise self._not_the_api() from None

    def _body(self, response: httpx.Response) -> dict[str, Any]:
        body = self._json(response)
        if not isinstance(body, dict):
            raise self._not_the_api()
        return body

    def _listed(self, response: httpx.Response, key: str | None) -> list[dict[str, Any]]:
        listed = self._body(response).get(key) if key else self._json(response)
        if not isinstance(listed, list):
            raise self._not_the_api()
        return [item for item in listed if isinstance(item, dict)]

    def _not_the_api(self) -> GitHubError:
        address = self._http.base_url.netloc.decode()
        return GitHubError(f"{address} did not answer as GitHub's API does; check the host, proxy and GITHUB_API_URL")

    def _refusal(self, response: httpx.Response) -> GitHubError:
        if self._is_own(response):
            is_app = self.is_app and response.request.headers.get("Authorization") != f"Bearer {self._token}"
            return refusal(response, self.host, signed_in=self.signed_in, is_app=is_app)
        said = f" ({reason})" if (reason := reason_in(response)) else ""
        return GitHubError(f"{_origin(response.url)} answered {response.status_code}{said}; check HTTPS_PROXY")


def _origin(url: httpx.URL) -> str:
    """Without the path and the query, which hold a download's signature."""
    return f"{url.scheme}://{url.netloc.decode()}"
