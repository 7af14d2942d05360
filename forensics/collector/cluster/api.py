"""The Kubernetes API as raw bytes. It can only GET."""

import asyncio
import asyncio.sslproto
import json
import os
import socket
import ssl
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from typing import Any

import aiohttp

from forensics import __version__
from forensics.collector.cluster.credentials import Credentials, load_credentials
from forensics.collector.settings import Pace, Target
from forensics.collector.threads import in_background
from forensics.errors import ForensicsError

Json = dict[str, Any]
Query = Mapping[str, str | int]

_PLUGIN_SECONDS = 120  # time for a login in a browser
_LONGEST_RETRY_AFTER = 60
_RELOAD_SECONDS = 2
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


class Api:
    def __init__(self, session: aiohttp.ClientSession, target: Target, credentials: Credentials, pace: Pace) -> None:
        self.credentials = credentials
        self._session = session
        self._target = target
        self._pace = pace
        self._reload: asyncio.Task[None] | None = None
        self._reloaded_at = float("-inf")
        self._refusal: str | None = None

    async def get(self, path: str, query: Query | None = None) -> Json:
        async with self.stream(path, query or {}, silence=self._pace.answer) as response:
            return parse_json(await response.read())

    async def get_page(self, path: str, query: Query) -> Json:
        page = await self.get(path, query)
        if not isinstance(page.get("metadata"), dict) or "resourceVersion" not in page["metadata"]:
            raise ApiError(None, _NOT_KUBERNETES)
        return page

    @asynccontextmanager
    async def stream(self, path: str, query: Query, silence: float | None) -> AsyncIterator[aiohttp.ClientResponse]:
        """A successful response. Every failure, in the body too, is an ApiError."""
        try:
            response = await self._send(path, query, silence)
            if response.status == 401:
                response.release()
                await self._reload_credentials()
                response = await self._send(path, query, silence)
            async with response:
                if response.status != 200:
                    raise await self._explain(response)
                yield response
        except (aiohttp.ClientError, OSError) as error:
            raise ApiError(None, _describe(error)) from error

    async def keep_credentials_fresh(self) -> None:
        """Renews ahead of time, so that no dying pod's log waits for a plugin."""
        while True:
            await asyncio.sleep(self._pace.credentials)
            with suppress(Exception):  # the old token serves until it is refused, and that is reported
                await in_background(self.credentials.renew)

    async def _send(self, path: str, query: Query, silence: float | None) -> aiohttp.ClientResponse:
        credentials = self.credentials
        async with asyncio.timeout(self._pace.answer):
            return await self._session.get(
                credentials.server + path,
                params=query,
                headers={"Authorization": credentials.authorization} if credentials.authorization else None,
                ssl=credentials.tls,
                server_hostname=credentials.server_name,
                proxy=credentials.proxy,
                allow_redirects=False,
                timeout=aiohttp.ClientTimeout(sock_read=silence),
            )

    async def _reload_credentials(self) -> None:
        """Hundreds of streams may be refused at once; they share one reload."""
        if not self._reload or (self._reload.done() and time.monotonic() - self._reloaded_at > _RELOAD_SECONDS):
            self._reload = asyncio.create_task(self._load_again())
        await asyncio.shield(self._reload)

    async def _load_again(self) -> None:
        try:
            # By name: the user may have switched the current context since.
            self.credentials, self._refusal = await _load(self._target, self.credentials.context), None
        except ForensicsError as error:
            self._refusal = str(error)
        self._reloaded_at = time.monotonic()

    async def _explain(self, response: aiohttp.ClientResponse) -> ApiError:
        async with asyncio.timeout(self._pace.answer):
            message = (await response.read()).decode(errors="replace").strip()
        with suppress(ValueError, KeyError, TypeError):
            message = str(json.loads(message)["message"])
        if response.status == 401:
            message = self._refusal or "the credentials were refused"
        wait = response.headers.get("Retry-After", "")
        retry_after = min(int(wait), _LONGEST_RETRY_AFTER) if wait.isdecimal() else 0
        return ApiError(response.status, " ".join(message.split())[:300] or f"HTTP {response.status}", retry_after)


@asynccontextmanager
async def connect(target: Target, pace: Pace) -> AsyncIterator[Api]:
    credentials = await _load(target, target.context)
    _allow_many_connections()
    connector = aiohttp.TCPConnector(limit=0, socket_factory=_probing_socket)
    async with aiohttp.ClientSession(
        connector=connector, headers={"User-Agent": f"forensics/{__version__}"}
    ) as session:
        yield Api(session, target, credentials, pace)


def parse_json(data: bytes) -> Json:
    with suppress(ValueError):
        if isinstance(parsed := json.loads(data.decode(errors="replace")), dict):
            return parsed
    raise ApiError(None, _NOT_KUBERNETES)


async def _load(target: Target, context: str | None) -> Credentials:
    try:
        async with asyncio.timeout(_PLUGIN_SECONDS):
            return await in_background(lambda: load_credentials(target.kubeconfig, context))
    except TimeoutError:
        raise ForensicsError("the kubeconfig's credential plugin does not answer; log in again with kubectl") from None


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
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return "its name does not resolve"
    if isinstance(error, aiohttp.ClientHttpProxyError):
        return f"the proxy answered {error.status}"
    if isinstance(error, aiohttp.InvalidURL | aiohttp.NonHttpUrlClientError):
        return "its address is not an http or https URL"
    if isinstance(error, TimeoutError):
        return "no answer in time"
    if isinstance(error, OSError) and error.errno:
        return os.strerror(error.errno).lower()
    return "the connection broke"
