"""The routes put together, with what every response has in common."""

import asyncio
import hashlib
import json

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, ProcessCollector, generate_latest
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.sessions import SessionMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from forensics.render.fleet_page import to_refusal_html
from forensics.serving.access import Access
from forensics.serving.metrics import Figures
from forensics.serving.pages import Pages
from forensics.serving.settings import Login, Settings
from forensics.serving.webhooks import Webhooks

# A page's own policy is in the page. A signed link must not travel on as a referrer, nor a page stay in a cache.
HEADERS = [
    ("Cache-Control", "no-store"),
    ("Content-Security-Policy", "frame-ancestors 'none'"),
    ("Referrer-Policy", "no-referrer"),
    ("X-Content-Type-Options", "nosniff"),
    ("X-Robots-Tag", "noindex"),
]
_SESSION_SECONDS = 8 * 3600


def web_app(
    settings: Settings, key: str, access: Access, pages: Pages, webhooks: Webhooks | None, figures: Figures
) -> Starlette:
    registry = CollectorRegistry()
    registry.register(figures)
    ProcessCollector(registry=registry)

    async def metrics(request: Request) -> Response:
        access.check_scraper(request)
        return Response(generate_latest(registry), headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})

    async def health(request: Request) -> Response:
        """A store that cannot be read, or a bucket that is down, is nothing that a restart would mend."""
        access.check_host(request)
        if webhooks and webhooks.inbox.failure:
            return PlainTextResponse("deliveries cannot be stored\n", 503)
        return PlainTextResponse("ok\n")

    routes = [*pages.routes, Route("/metrics", metrics), Route("/healthz", health)]
    middleware = [Middleware(_excusing_a_stop)]
    if webhooks:  # its signature is its check, so it may come by a tunnel under any name
        routes.append(Route("/webhooks/github", webhooks.receive, methods=["POST"]))
    if settings.login and settings.public_url:
        from forensics.serving.login import SignIn

        routes += SignIn(settings.login, settings.public_url, access).routes
        middleware.append(_sessions(settings.login, settings.public_url, key))
    app = Starlette(routes=routes, middleware=middleware, exception_handlers={HTTPException: _refuse})
    app.router.redirect_slashes = False  # its redirect would trust the Host header
    return app


def _excusing_a_stop(app: ASGIApp) -> ASGIApp:
    """A server that stops cancels the requests that take too long, which would be a 500 and a traceback."""

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await app(scope, receive, send)
        except asyncio.CancelledError:
            refusal = HTTPException(503, "The server is stopping. Ask again soon.", {"Retry-After": "10"})
            await (await _refuse(Request(scope), refusal))(scope, receive, send)

    return answer


def _sessions(login: Login, public_url: str, key: str) -> Middleware:
    """A change to who is allowed signs everyone out."""
    terms = json.dumps([key, login.provider, login.client_id, login.groups_claim, sorted(login.allowed)])
    return Middleware(
        SessionMiddleware,
        secret_key=hashlib.sha256(terms.encode()).hexdigest(),
        session_cookie="forensics",
        max_age=_SESSION_SECONDS,
        https_only=public_url.startswith("https:"),
    )


async def _refuse(request: Request, refusal: Exception) -> Response:
    assert isinstance(refusal, HTTPException)
    if request.url.path.startswith("/api/"):
        return JSONResponse({"error": refusal.detail}, refusal.status_code, refusal.headers)
    if "text/html" in request.headers.get("accept", "") and refusal.status_code >= 400:
        return HTMLResponse(to_refusal_html(refusal.detail), refusal.status_code, refusal.headers)
    return PlainTextResponse(f"{refusal.detail}\n", refusal.status_code, refusal.headers)
