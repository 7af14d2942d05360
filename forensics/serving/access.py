"""Who may see what."""

from collections.abc import Awaitable, Callable
from urllib.parse import urlencode

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from forensics.serving.links import Links
from forensics.serving.settings import Settings, host_of, is_loopback

Endpoint = Callable[[Request], Awaitable[Response]]

MEMBER = "member"  # the session's key, which is set once a login has been checked


class Access:
    """Each check raises an HTTPException that says what to do."""

    def __init__(self, settings: Settings, links: Links) -> None:
        self._settings, self._links = settings, links

    def check_host(self, request: Request) -> None:
        """A web page can point a name of its own at 127.0.0.1, and a tunnel can bring the world there."""
        settings, host = self._settings, _host_of(request)
        if is_loopback(settings.address) and not (is_loopback(host) or (host and host == settings.public_host)):
            raise HTTPException(400, "This server does not go by that name. Use localhost, or give it --public-url.")
        if not settings.asks_who and _came_by_proxy(request):
            raise HTTPException(
                403, "This server has no login, so it answers no proxy. Give it --login or --proxy-header."
            )

    def check_member(self, request: Request) -> None:
        self.check_host(request)
        if not self._settings.asks_who or self._is_signed_in(request):
            return
        if self._settings.proxy_header:
            raise HTTPException(401, "This request did not come through the proxy that signs people in.")
        if request.url.path.startswith("/api/"):
            raise HTTPException(401, "Sign in at /login first.")
        wanted = request.url.remove_query_params("token")
        back = f"{wanted.path}?{wanted.query}".rstrip("?")
        raise HTTPException(303, headers={"Location": f"/login?{urlencode({'next': back})}"})

    def check_scraper(self, request: Request) -> None:
        """Prometheus asks the pod itself. The metrics name scale sets, so from outside they need the login."""
        self.check_host(request)
        host = _host_of(request)
        if _came_by_proxy(request) or (host == self._settings.public_host and not is_loopback(host)):
            self.check_member(request)

    def is_guest(self, request: Request, run_id: int | None) -> bool:
        """Whether a signed link is all that lets this request in."""
        self.check_host(request)
        token = request.query_params.get("token")
        if token is None or run_id is None or self._is_signed_in(request):
            self.check_member(request)
            return False
        if not self._links.opens(token, run_id):
            way_out = "Leave out the part from ?token= to see the page" + ", once signed in" * self._settings.asks_who
            raise HTTPException(403, f"This link has expired, or is not for this run. {way_out}.")
        return True

    def _is_signed_in(self, request: Request) -> bool:
        if header := self._settings.proxy_header:
            return bool(request.headers.get(header))
        return self._settings.login is not None and MEMBER in request.session


def _host_of(request: Request) -> str | None:
    return host_of(f"//{request.headers.get('host', '')}")


def _came_by_proxy(request: Request) -> bool:
    return "x-forwarded-for" in request.headers or "forwarded" in request.headers
