"""One host's REST API: its pages, its downloads, and the time allowed for them."""

import math
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import httpx

from forensics import __version__
from forensics.github.hosts import api_url
from forensics.github.refusals import GitHubError, NotFound, number_in, reason_in, refusal
from forensics.github.tokens import how_to_sign_in, token_for
from forensics.github.transport import Transport, UnusableProxy

TIMEOUT = httpx.Timeout(8.0, connect=3.0)
_LONGEST_PAUSE = 3  # seconds that someone in a hurry would rather wait than go without the answer
_MOST_PAGES = 100


class Client:
    def __init__(self, host: str, *, host_chosen: bool, most_seconds: float = math.inf) -> None:
        """After `most_seconds`, no request begins and no download goes on."""
        self._deadline = time.monotonic() + most_seconds
        headers = {
            "Accept": "application/vnd.github+json",
            "User-Agent": f"forensics/{__version__}",
            "X-GitHub-Api-Version": "2022-11-28",
        }
        self.host = host
        token = token_for(host, chosen=host_chosen)
        if token and not (token.isascii() and token.isprintable()):
            raise GitHubError(f"the token for {host} has stray characters; {how_to_sign_in(host)}")
        try:
            self._http = httpx.Client(
                base_url=api_url(host),
                # httpx drops this header when a redirect leaves the origin.
                headers=headers | ({"Authorization": f"Bearer {token}"} if token else {}),
                follow_redirects=True,
                max_redirects=5,
                timeout=TIMEOUT,
                transport=Transport(),
            )
        except (httpx.InvalidURL, ValueError):
            raise GitHubError("GITHUB_API_URL or the host is no http(s) URL; correct it") from None
        self.signed_in = token is not None

    def close(self) -> None:
        self._http.close()

    def get(self, path: str) -> dict[str, Any]:
        return self._body(self._request(path, httpx.QueryParams()))

    def first_page(self, path: str) -> list[dict[str, Any]]:
        """Of an answer that is a bare list."""
        page = self._json(self._request(path, httpx.QueryParams(per_page=100)))
        if not isinstance(page, list):
            raise self._not_the_api()
        return [item for item in page if isinstance(item, dict)]

    def download(self, path: str) -> Iterator[bytes]:
        """The file that GitHub redirects to. Nothing, if it never arrived there or has expired."""
        with self._reaching(), closing(self._http.send(self._http.build_request("GET", path), stream=True)) as response:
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
            page = self._body(response).get(key)
            if not isinstance(page, list):
                raise self._not_the_api()
            yield from (item for item in page if isinstance(item, dict))
            link = response.links.get("next", {}).get("url", "")
            # Only the link's query is used, so that no link can lead the token to another host.
            following = parameters.merge(link.partition("?")[2])
            if not page or following == parameters:
                return
            parameters = following
        raise GitHubError(f"its list ran past {_MOST_PAGES} pages; narrow the question")

    def _request(self, path: str, parameters: httpx.QueryParams) -> httpx.Response:
        response = self._send(path, parameters)
        pause = number_in(response, "retry-after", default=0 if response.is_server_error else None)
        if response.is_error and pause is not None and pause <= _LONGEST_PAUSE:
            time.sleep(pause)
            response = self._send(path, parameters)
        if response.status_code == httpx.codes.NOT_FOUND:
            raise NotFound("it answered 404")
        if not response.is_success:
            raise self._refusal(response)
        return response

    def _send(self, path: str, parameters: httpx.QueryParams) -> httpx.Response:
        with self._reaching():
            return self._http.get(path, params=parameters)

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

    def _not_the_api(self) -> GitHubError:
        address = self._http.base_url.netloc.decode()
        return GitHubError(f"{address} did not answer as GitHub's API does; check the host, proxy and GITHUB_API_URL")

    def _refusal(self, response: httpx.Response) -> GitHubError:
        if response.url.netloc == self._http.base_url.netloc:
            return refusal(response, self.host, signed_in=self.signed_in)
        said = f" ({reason})" if (reason := reason_in(response)) else ""
        return GitHubError(f"{_origin(response.url)} answered {response.status_code}{said}; check HTTPS_PROXY")


def _origin(url: httpx.URL) -> str:
    """Without the path and the query, which hold a download's signature."""
    return f"{url.scheme}://{url.netloc.decode()}"
