"""Who we are to the cluster, kept valid for as long as we run."""

import asyncio
import base64
import math
import re
import ssl
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from urllib.parse import quote

from forensics.collector.cluster.access import WRITTEN_CREDENTIALS, Access, Unusable, content_of, find_access
from forensics.collector.cluster.kubeconfig import Entry
from forensics.collector.cluster.plugins import Grant, check_plugin, provider_grant, refresh_provider, run_plugin
from forensics.collector.cluster.tls import TlsSettings, expiry_of, tls_context
from forensics.collector.notices import Notices
from forensics.collector.settings import Pace, Target
from forensics.errors import ForensicsError
from forensics.threads import in_background

_PROVIDER_MARGIN_SECONDS = 10  # kubectl renews an id-token no earlier than this


@dataclass(frozen=True)
class Credentials:
    headers: tuple[tuple[str, str], ...] = field(repr=False)
    settings: TlsSettings = field(repr=False)
    tls: ssl.SSLContext = field(compare=False)
    expires_at: float | None = field(compare=False)  # seconds since 1970


class Login:
    credentials: Credentials

    def __init__(self, access: Access, target: Target, notices: Notices, pace: Pace) -> None:
        self.access = access
        self.failure: str | None = None  # of the last renewal
        self._kubeconfig = target.kubeconfig
        self._notices = notices
        self._pace = pace
        self._renewal: asyncio.Task[None] | None = None
        self._renewed_at = -math.inf
        self._pause = pace.renewal

    @classmethod
    async def start(cls, target: Target, notices: Notices, pace: Pace) -> "Login":
        login = cls(await in_background(lambda: find_access(target.kubeconfig, target.context)), target, notices, pace)
        login.credentials = await login._obtain(None)
        return login

    async def current(self) -> Credentials:
        """They may have expired unseen, as while a laptop slept."""
        if (self.credentials.expires_at or math.inf) <= time.time():
            await self.replace(self.credentials)
        return self.credentials

    async def replace(self, refused: Credentials) -> None:
        """Hundreds of streams may be refused at once. They share one renewal, and futile ones thin out."""
        is_renewing = self._renewal and not self._renewal.done()
        if refused is self.credentials and (is_renewing or time.monotonic() - self._renewed_at >= self._pause):
            await self._renew()

    def note_accepted(self) -> None:
        self._pause = self._pace.renewal

    async def keep_fresh(self) -> None:
        """Rereads files, and reruns a plugin ahead of time, so that no dying pod's log waits for it."""
        while True:
            expires_at, margin = self.credentials.expires_at, self._pace.credentials
            left = (expires_at or 0) - time.time()
            # A plugin may give what it has cached until that expires, so the time left is halved and not polled.
            await asyncio.sleep(margin if left <= 0 else min(margin, max(left / 2, self._pace.renewal / 2)))
            is_due = 0 < left < 2 * margin and expires_at == self.credentials.expires_at
            if is_due or not _uses_plugin(self.access.user):
                await self._renew()

    def close(self) -> None:
        if self._renewal:
            self._renewal.cancel()

    async def _renew(self) -> None:
        if not self._renewal or self._renewal.done():
            self._renewal = asyncio.create_task(self._try_renewing())
        await asyncio.shield(self._renewal)

    async def _try_renewing(self) -> None:
        """What we have serves until it is refused, and a failure is reported then."""
        try:
            await self._reread()
            self.credentials, self.failure = await self._obtain(self.credentials), None
        except ForensicsError as error:
            self.failure = str(error)
        runs_program = _uses_plugin(self.access.user) or "auth-provider" in self.access.user
        if runs_program and self._renewed_at > -math.inf:  # each run may open a browser
            self._pause = min(2 * self._pause, self._pace.credentials)
        self._renewed_at = time.monotonic()

    async def _reread(self) -> None:
        """Takes up a new login. The context's name may since have passed to another cluster, which is not followed."""
        with suppress(ForensicsError):
            found = await in_background(lambda: find_access(self._kubeconfig, self.access.context))
            if found.server == self.access.server:
                self.access = replace(self.access, user=found.user)

    async def _obtain(self, old: Credentials | None) -> Credentials:
        try:
            grant = await self._grant()
            return await in_background(lambda: _credentials(self.access, grant, old))
        except Unusable as error:
            raise error.of(self.access.context) from None

    async def _grant(self) -> Grant:
        user = self.access.user
        if "exec" in user:
            check_plugin(user["exec"])
        if _uses_plugin(user):
            with self._notices.hushed():
                return await run_plugin(self.access, self._pace.plugin)
        written = await in_background(lambda: _written_grant(user))
        if "auth-provider" not in user:
            return written
        provided = provider_grant(user["auth-provider"])
        if written.token or "username" in user:
            return written
        if (provided.expires_at or 0) < time.time() + _PROVIDER_MARGIN_SECONDS:
            with self._notices.hushed():
                await refresh_provider(self._kubeconfig, self.access.context, self._pace.plugin)
            await self._reread()
            provided = provider_grant(self.access.user.get("auth-provider", {}))
        return written._replace(token=provided.token, expires_at=provided.expires_at)


def _uses_plugin(user: Entry) -> bool:
    """Credentials that are written down take its place."""
    return "exec" in user and user.keys().isdisjoint(WRITTEN_CREDENTIALS)


def _written_grant(user: Entry) -> Grant:
    token = user.get("token", "")
    try:
        token = content_of(user, "tokenFile").decode(errors="replace").strip() or token
    except Unusable:
        if not token:
            raise
    if "tokenFile" in user and not token:
        raise Unusable(f"its tokenFile {user['tokenFile']} is empty; log in again")
    certificate = content_of(user, "client-certificate")
    return Grant(token, certificate, content_of(user, "client-key") if certificate else b"")


def _credentials(access: Access, grant: Grant, old: Credentials | None) -> Credentials:
    headers = tuple(_headers(access, grant.token))
    for name, value in headers:
        if re.search(r"[\x00-\x08\x0a-\x1f\x7f]", value):
            raise Unusable(f"its {name} header would hold a line break or the like; correct the kubeconfig")
    authority = content_of(access.cluster, "certificate-authority")
    insecure = access.cluster.get("insecure-skip-tls-verify", False)
    settings = TlsSettings(authority, insecure, grant.certificate, grant.key)
    # Connections are pooled by context, so a new certificate is never sent over one that the old one opened.
    tls = old.tls if old and old.settings == settings else tls_context(settings)
    ends = [end for end in (grant.expires_at, expiry_of(grant.certificate)) if end is not None]
    return Credentials(headers, settings, tls, min(ends, default=None))


def _headers(access: Access, token: str) -> Iterator[tuple[str, str]]:
    user = access.user
    login = access.server_login or ("username" in user and f"{user['username']}:{user.get('password', '')}")
    if login:
        yield "Authorization", f"Basic {base64.b64encode(login.encode()).decode()}"
    elif token:
        yield "Authorization", f"Bearer {token}"
    for name, header in (("as", "Impersonate-User"), ("as-uid", "Impersonate-Uid")):
        if name in user:
            yield header, user[name]
    for group in user.get("as-groups", []):
        yield "Impersonate-Group", group
    for name, values in user.get("as-user-extra", {}).items():
        escaped = quote(name, safe="!#$&'*+^`|")
        yield from ((f"Impersonate-Extra-{escaped}", value) for value in values)
