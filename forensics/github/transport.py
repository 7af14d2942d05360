"""Sends each request, a redirected one too, through the proxy that `gh` would use for its URL."""

import ssl

import httpx
import truststore

from forensics.proxies import proxy_for


class UnusableProxy(Exception):
    """Its message names the variable and the way out."""


class Transport(httpx.BaseTransport):
    def __init__(self) -> None:
        self._by_proxy: dict[str | None, httpx.HTTPTransport] = {}

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        try:
            proxy = proxy_for(str(request.url))
        except ValueError as error:
            raise UnusableProxy(error) from None
        if proxy and not proxy.startswith(("http://", "https://")):
            variable, kind = f"{request.url.scheme.upper()}_PROXY", proxy.partition(":")[0]
            raise UnusableProxy(f"{variable} names a {kind} proxy, which is not supported; use an HTTP proxy")
        transport = self._by_proxy.get(proxy) or self._by_proxy.setdefault(proxy, _through(proxy))
        return transport.handle_request(request)

    def close(self) -> None:
        for transport in self._by_proxy.values():
            transport.close()


def _through(proxy: str | None) -> httpx.HTTPTransport:
    via = httpx.Proxy(proxy, ssl_context=_trust() if proxy.startswith("https:") else None) if proxy else None
    return httpx.HTTPTransport(verify=_trust(), proxy=via)


def _trust() -> ssl.SSLContext:
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
