"""The Kubernetes API as raw bytes. It can only GET."""

import asyncio
import asyncio.sslproto
import json
import os
import re
import socket
import ssl
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, closing, suppress
from typing import Any

import aiohttp

from forensics import __version__
from forensics.collector.cluster.credentials import Credentials, Login
from forensics.collector.notices import Notices
from forensics.collector.settings import Pace, Target

Json = dict[str, Any]
Query = Mapping[str, str | int]

_LONGEST_RETRY_AFTER = 60
# How the API server ends a refusal that it passes on from a kubelet, and how a kubelet words its own.
_FROM_KUBELET = re.compile(r"\( ?pods/log \S+\)$|\(user=.*, resource=nodes")
_NO_ANSWER = "no answer in time"
_NOT_KUBERNETES = "its answer is not that of a Kubernetes API server"


class ApiError(Exception):
    """A refusal or, with no status, a connection that failed."""

    def __init__(self, status: int | None, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.status = status
        self.retry_after = retry_after

    @property
    def passing(self) -> bool:
        """Whether the fault lies on the way, and not in what was asked for."""
        return self.status is None or self.status in (401, 429) or self.status >= 500


class KubeletRefusal(ApiError):
    """A node's 401 or 403 to the API server. It says nothing about the user's credentials or rights."""


class Api:
    def __init__(self, session: aiohttp.ClientSession, login: Login, pace: Pace) -> None:
        self.login = login
        self._session = session
        self._pace = pace

    async def get(self, path: str) -> Json:
        return await self._read(path, {}, self._pace.answer)

    async def get_page(self, path: str, query: Query) -> Json:
        """A large cluster may take a minute over it. A server that answers nothing at all is given up on sooner."""
        reading = asyncio.create_task(self._read(path, query, self._pace.listing))
        dying = asyncio.create_task(self._wait_until_dead())
        try:
            await asyncio.wait((reading, dying), return_when=asyncio.FIRST_COMPLETED)
            if not reading.done():
                raise ApiError(None, _NO_ANSWER)
        finally:
            reading.cancel()
            dying.cancel()
        page = reading.result()
        if not isinstance(page.get("metadata"), dict) or "resourceVersion" not in page["metadata"]:
            raise ApiError(None, _NOT_KUBERNETES)
        return page

    @asynccontextmanager
    async def stream(
        self, path: str, query: Query, silence: float | None, head: float | None = None
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        """A successful response. Every failure, in the body too, is an ApiError."""
        try:
            async with await self._open(path, query, silence, head or self._pace.answer) as response:
                yield response
        except (aiohttp.ClientError, OSError) as error:
            raise ApiError(None, _describe(error)) from error

    async def _read(self, path: str, query: Query, patience: float) -> Json:
        async with self.stream(path, query, silence=patience, head=patience) as response:
            return parse_json(await response.read())

    async def _open(self, path: str, query: Query, silence: float | None, head: float) -> aiohttp.ClientResponse:
        credentials, may_renew = await self.login.current(), True
        while (response := await self._send(credentials, path, query, silence, head)).status != 200:
            refusal = await self._explain(response)
            if path.endswith("/log") and await self._is_kubelets(refusal, credentials, path):
                raise KubeletRefusal(refusal.status, str(refusal))
            if refusal.status != 401:
                raise refusal
            if may_renew:
                await self.login.replace(credentials)
            if not may_renew or self.login.credentials == credentials:
                raise ApiError(401, self._why_refused(refusal))
            credentials, may_renew = self.login.credentials, False
        self.login.note_accepted()
        return response

    async def _send(
        self, credentials: Credentials, path: str, query: Query, silence: float | None, head: float
    ) -> aiohttp.ClientResponse:
        access = self.login.access
        async with asyncio.timeout(head):
            return await self._session.get(
                access.server + path,
                params=query,
                headers=credentials.headers,
                ssl=credentials.tls,
                server_hostname=access.cluster.get("tls-server-name") if access.is_encrypted else None,
                proxy=access.proxy,
                allow_redirects=False,
                timeout=aiohttp.ClientTimeout(connect=self._pace.answer, sock_read=silence),
            )

    async def _status_of(self, credentials: Credentials, path: str) -> int:
        async with await self._send(credentials, path, {}, None, self._pace.answer) as response:
            return response.status

    async def _wait_until_dead(self) -> None:
        """Any answer shows life, a refusal too. A broken connection is for the request that we wait on to find."""
        with suppress(TimeoutError):
            while True:
                await asyncio.sleep(self._pace.doubt)
                with suppress(aiohttp.ClientError):
                    await self._status_of(self.login.credentials, "/version")

    async def _is_kubelets(self, refusal: ApiError, credentials: Credentials, log_path: str) -> bool:
        """A gateway may have reworded a 401. Then it is not the user's if the same credentials get the log's pod."""
        if refusal.status in (401, 403) and _FROM_KUBELET.search(str(refusal)):
            return True
        return refusal.status == 401 and await self._status_of(credentials, log_path.removesuffix("/log")) == 200

    def _why_refused(self, refusal: ApiError) -> str:
        if not self.login.access.is_encrypted:
            return "its server asks for credentials, which are sent only to an https address"
        reason = "" if str(refusal) in ("Unauthorized", "HTTP 401") else f" ({refusal})"
        return self.login.failure or f"the credentials were refused{reason}"

    async def _explain(self, response: aiohttp.ClientResponse) -> ApiError:
        async with response, asyncio.timeout(self._pace.answer):
            message = (await response.read()).decode(errors="replace").strip()
        with suppress(ValueError, KeyError, TypeError):
            message = str(json.loads(message)["message"])
        wait = response.headers.get("Retry-After", "")
        retry_after = min(int(wait), _LONGEST_RETRY_AFTER) if wait.isdecimal() else 0
        return ApiError(response.status, " ".join(message.split())[:400] or f"HTTP {response.status}", retry_after)


@asynccontextmanager
async def connect(target: Target, notices: Notices, pace: Pace) -> AsyncIterator[Api]:
    with closing(await Login.start(target, notices, pace)) as login:
        _allow_many_connections()
        async with aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, socket_factory=_probing_socket),
            headers={"User-Agent": f"forensics/{__version__}"},
            cookie_jar=aiohttp.DummyCookieJar(),
        ) as session:
            yield Api(session, login, pace)


def parse_json(data: bytes) -> Json:
    with suppress(ValueError):
        if isinstance(parsed := json.loads(data.decode(errors="replace")), dict):
            return parsed
    raise ApiError(None, _NOT_KUBERNETES)


def _allow_many_connections() -> None:
    """Each container takes one. A shell may allow as few as 256, and asyncio gives each a buffer of 256 KiB."""
    asyncio.sslproto.SSLProtocol.max_size = 32 << 10
    with suppress(ImportError, ValueError, OSError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        most = 10_240 if hard == resource.RLIM_INFINITY else hard
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, most), hard))


def _probing_socket(address: aiohttp.AddrInfoType) -> socket.socket:
    """Keeps an idle connection known to load balancers, and finds out within 30 s when its peer is gone."""
    made = socket.socket(*address[:3])
    made.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name, value in (("TCP_KEEPIDLE", 15), ("TCP_KEEPINTVL", 5), ("TCP_KEEPCNT", 3)):
        with suppress(AttributeError, OSError):
            made.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
    return made


def _describe(error: Exception) -> str:
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        return f"its certificate is not trusted ({getattr(error.certificate_error, 'verify_message', 'invalid')})"
    if isinstance(error, aiohttp.ClientSSLError | ssl.SSLError):
        return "the TLS connection failed"
    if isinstance(error, aiohttp.ClientProxyConnectionError):
        return f"the proxy at {error.host}:{error.port} cannot be reached"
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return "its name does not resolve"
    if isinstance(error, aiohttp.ClientHttpProxyError):
        return f"the proxy answered {error.status}"
    if isinstance(error, aiohttp.InvalidURL | aiohttp.NonHttpUrlClientError):
        return "its address is not an http or https URL"
    if isinstance(error, TimeoutError):
        return _NO_ANSWER
    if isinstance(error, OSError) and error.errno:
        return os.strerror(error.errno).lower()
    return "the connection broke"
