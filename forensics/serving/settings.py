"""What `serve` was told, and the combinations that would leave the fleet's page open to anyone."""

import ipaddress
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from urllib.parse import urlsplit

from forensics.errors import ForensicsError

GITHUB = "github"

_HEADER_NAME = re.compile(r"[\w-]+", re.ASCII)
_ANYONES_HEADERS = re.compile(
    r"host|cookie|user-agent|forwarded|x-real-ip|x-forwarded-(for|host|port|proto)", re.IGNORECASE
)


@dataclass(frozen=True)
class Login:
    provider: str  # GITHUB, or an OIDC issuer's URL
    client_id: str
    client_secret: str = field(repr=False)
    allowed: Sequence[str]
    groups_claim: str = "groups"
    scopes: Sequence[str] = ()

    def __post_init__(self) -> None:
        if self.provider != GITHUB and not _is_safe_url(self.provider):
            raise ForensicsError(f"--login {self.provider} is neither `github` nor an OIDC issuer's https URL")
        if not self.client_id or not self.client_secret:
            raise ForensicsError("--login needs --client-id, and the client's secret in FORENSICS_CLIENT_SECRET")
        if not self.allowed or not all(self.allowed):
            raise ForensicsError("--login would let in anyone with an account; name who may look with --allow")


@dataclass(frozen=True)
class Settings:
    address: str = "127.0.0.1"
    port: int = 8080
    public_url: str | None = None  # with no slash at its end
    login: Login | None = None
    proxy_header: str | None = None
    link_lifetime: timedelta = timedelta(days=1)
    webhook_secret: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.public_url and not _is_origin(self.public_url):
            raise ForensicsError(
                f"--public-url {self.public_url} must be like https://forensics.example.com, with no path"
            )
        if self.proxy_header and (
            not _HEADER_NAME.fullmatch(self.proxy_header) or _ANYONES_HEADERS.fullmatch(self.proxy_header)
        ):
            raise ForensicsError(
                f"--proxy-header {self.proxy_header} must name a header that only those who are signed in get, "
                "such as X-Forwarded-User"
            )
        if self.login and self.proxy_header:
            raise ForensicsError("--login and --proxy-header are two ways to the same end; pass one of them")
        if self.login and not self.public_url:
            raise ForensicsError("--login needs --public-url, to which people come back once they are signed in")
        is_published = self.public_host and not is_loopback(self.public_host)
        if (is_published or not is_loopback(self.address)) and not self.asks_who:
            where = self.public_url if is_published else self.address or "this machine"
            raise ForensicsError(
                f"anyone who reaches {where} could read the fleet's logs; pass --login, or --proxy-header behind "
                "a proxy that authenticates"
            )

    @property
    def asks_who(self) -> bool:
        return bool(self.login or self.proxy_header)

    @property
    def public_host(self) -> str | None:
        return host_of(self.public_url) if self.public_url else None

    @property
    def own_url(self) -> str:
        return f"http://[{self.address}]:{self.port}" if ":" in self.address else f"http://{self.address}:{self.port}"


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def host_of(url: str) -> str | None:
    try:
        return urlsplit(url).hostname
    except ValueError:
        return None


def _is_origin(url: str) -> bool:
    return bool(re.fullmatch(r"https?://(\[[^]]+]|[^/?#@:\s]+)(:[0-9]{1,5})?", url) and host_of(url))


def _is_safe_url(url: str) -> bool:
    host = host_of(url)
    return bool(host) and (url.startswith("https://") or (url.startswith("http://") and is_loopback(host)))
