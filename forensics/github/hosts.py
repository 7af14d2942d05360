"""Which GitHub a host or a setting means, and where its API is."""

import os

from forensics.github.reference import parse_scope

_PUBLIC = ("github.com", "github.localhost")
_LOOPBACK = ("localhost", "127.0.0.1")


def is_tenant(host: str) -> bool:
    """Of GitHub Enterprise Cloud. Anyone can have one."""
    return host.endswith(".ghe.com")


def is_cloud(host: str) -> bool:
    return host in _PUBLIC or is_tenant(host)


def host_in(variable: str) -> str | None:
    scope = parse_scope(os.environ.get(variable, ""))
    return scope[0] if scope else None


def host_of_override() -> str | None:
    """The GitHub that GITHUB_API_URL belongs to. None for a gateway, which stands in for whichever host is asked."""
    host, path = parse_scope(os.environ.get("GITHUB_API_URL", "")) or ("", "")
    is_own_address = is_cloud(host) or (path == "api/v3" and host.partition(":")[0] not in _LOOPBACK)
    return host if is_own_address else host_in("GITHUB_SERVER_URL")


def override_for(host: str) -> str | None:
    """Every workflow has GITHUB_API_URL, which says nothing about a run on another GitHub."""
    override = os.environ.get("GITHUB_API_URL", "").strip()
    return override if override and host_of_override() in (None, host) else None


def api_url(host: str) -> str:
    return (override_for(host) or (f"https://api.{host}" if is_cloud(host) else f"https://{host}/api/v3")).rstrip("/")
