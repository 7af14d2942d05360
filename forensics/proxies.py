"""Which proxy the environment gives a URL, by the rules of Go, and so of kubectl, helm and gh."""

import os
import re
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

_DEFAULT_PORTS = {"http": 80, "https": 443}
_HOST_AND_PORT = re.compile(r"(?:\[(?P<bracketed>[^\]]*)\]|(?P<plain>[^:\[\]]*)):(?P<port>[^:]*)")


def proxy_for(url: str) -> str | None:
    """The proxy's URL, which has a scheme and may hold a password. ALL_PROXY counts for nothing.

    A ValueError says in one line, fit for the user, that the variable holds no address.
    """
    target = urlsplit(url)
    if target.scheme not in _DEFAULT_PORTS:
        return None
    variable = f"{target.scheme.upper()}_PROXY"
    proxy = _setting(variable)
    if not proxy or _goes_direct(_ascii(target.hostname or ""), str(target.port or _DEFAULT_PORTS[target.scheme])):
        return None
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    with suppress(ValueError):
        parts = urlsplit(proxy)
        if parts.hostname and parts.port != 0 and not re.search(r"\s", proxy):
            return parts.geturl()
    raise ValueError(f"{variable} is not a proxy's address; write it as http://HOST:PORT")


def _setting(variable: str) -> str:
    return (os.environ.get(variable) or os.environ.get(variable.lower(), "")).strip()


def _goes_direct(host: str, port: str) -> bool:
    address = _address(host)
    if host == "localhost" or (address and address.is_loopback):
        return True
    entries = (entry.strip() for entry in _setting("NO_PROXY").lower().split(","))
    return any(_exempts(entry, host, port) for entry in entries)


def _exempts(entry: str, host: str, port: str) -> bool:
    address = _address(host)
    if entry == "*":
        return True
    if re.fullmatch(r".+/[0-9]+", entry):
        with suppress(ValueError):
            return address is not None and address in ip_network(entry, strict=False)
    if parts := _HOST_AND_PORT.fullmatch(entry):
        if parts["port"] not in ("", port):
            return False
        entry = parts["bracketed"] or parts["plain"] or ""
    if address:
        return address == _address(entry)
    only_subdomains = entry.startswith(("*.", "."))
    domain = _ascii(entry.partition(".")[2] if only_subdomains else entry)
    return bool(entry) and (host.endswith(f".{domain}") or (host == domain and not only_subdomains))


def _address(host: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(host.partition("%")[0])
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


def _ascii(name: str) -> str:
    with suppress(UnicodeError):
        return name.encode("idna").decode()
    return name
