"""`serve`, from start to stop."""

import asyncio
import logging
import os
import secrets
import socket
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial

import uvicorn

from forensics.errors import ForensicsError
from forensics.gathering.sources import Sources
from forensics.gathering.stores import open_store
from forensics.intake import Intake
from forensics.question import Question
from forensics.render.terminal import warn
from forensics.serving.access import Access
from forensics.serving.app import HEADERS, web_app
from forensics.serving.inbox import Inbox
from forensics.serving.links import Links
from forensics.serving.lookout import Lookout
from forensics.serving.metrics import Figures
from forensics.serving.pages import Pages
from forensics.serving.questions import Questions
from forensics.serving.settings import Settings
from forensics.serving.state import signing_key, telling_alone
from forensics.serving.webhooks import Webhooks
from forensics.store.location import Store
from forensics.store.s3_failures import BucketUnreachable
from forensics.store.spool import Undelivered
from forensics.telling.teller import Settings as Telling
from forensics.telling.teller import Teller
from forensics.threads import in_background

_TELLING_SECONDS = 2
_FAREWELL_SECONDS = 5
_AFTER_A_BUG_SECONDS = 30
_BACKLOG = 2048


def run(settings: Settings, sources: Sources, question: Question, telling: Telling | None) -> None:
    try:
        with ExitStack() as stack:
            listener = stack.enter_context(_listen(settings))
            settings = replace(settings, port=listener.getsockname()[1])
            store = stack.enter_context(open_store(sources)) if sources.paths else Store.at(sources.store)
            with suppress(BucketUnreachable):  # deliveries wait on local disk until it is back
                store.check_format()
            key = signing_key(store) if telling or settings.asks_who else secrets.token_hex()
            links, webhooks, teller = Links(settings, key), None, None
            if telling:
                teller = Teller(telling, stack.enter_context(telling_alone(store, question.cluster)), links.to, warn)
            if settings.webhook_secret:
                inbox = Inbox(stack.enter_context(Intake(store, redact=sources.redact)))
                webhooks = Webhooks(settings.webhook_secret, inbox)
            # A visitor chooses which run GitHub is asked about, so its answer must not become the fleet's.
            sources = replace(sources, store=store.address, paths=(), keeps_answers=False)
            lookout, access = Lookout(store, sources, question), Access(settings, links)
            pages = Pages(access, lookout, Questions(store, sources), question)
            app = web_app(settings, key, access, pages, webhooks, Figures(lookout, webhooks, teller))
            config = uvicorn.Config(
                app,
                headers=HEADERS,
                lifespan="off",
                ws="none",
                log_level="error",
                access_log=False,  # it would hold the signed links
                proxy_headers=False,
                server_header=False,
                timeout_graceful_shutdown=_FAREWELL_SECONDS,
            )
            warn(_greeting(settings, store))
            asyncio.run(_serve(uvicorn.Server(config), listener, lookout, webhooks, teller))
    except Undelivered as error:
        warn(f"warning: {error}")


async def _serve(
    server: uvicorn.Server, listener: socket.socket, lookout: Lookout, webhooks: Webhooks | None, teller: Teller | None
) -> None:
    async with asyncio.TaskGroup() as group:
        chores = [group.create_task(_despite_bugs(lookout.keep_looking))]
        if webhooks:
            chores.append(group.create_task(webhooks.inbox.keep_writing()))
        if teller:
            chores.append(group.create_task(_despite_bugs(partial(_keep_telling, teller, lookout))))
        with suppress(SystemExit):  # uvicorn raises the signal again once it has stopped
            await server.serve([listener])
        for chore in chores:
            chore.cancel()


async def _despite_bugs(chore: Callable[[], Awaitable[None]]) -> None:
    """A bug that some stored row brings out would end every restart too, and with it the taking of deliveries."""
    while True:
        try:
            await chore()
        except Exception:
            logging.getLogger(__name__).exception("forensics: this is a bug; please report it")
            await asyncio.sleep(_AFTER_A_BUG_SECONDS)


async def _keep_telling(teller: Teller, lookout: Lookout) -> None:
    while True:
        await asyncio.sleep(_TELLING_SECONDS)
        if lookout.fleet:
            await in_background(partial(teller.tell, lookout.fleet))


def _listen(settings: Settings) -> socket.socket:
    address, port = settings.address, settings.port
    is_everywhere = address == "::"
    has_both = is_everywhere and socket.has_dualstack_ipv6()
    if is_everywhere and not has_both:
        address = "0.0.0.0"
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    try:
        return socket.create_server((address, port), family=family, backlog=_BACKLOG, dualstack_ipv6=has_both)
    except (OSError, TypeError) as error:
        number = getattr(error, "errno", None) or 0
        reason = os.strerror(number) if number > 0 else "no such address"
        raise ForensicsError(f"cannot serve on {address}:{port}: {reason}; pass another --port or --address") from error


def _greeting(settings: Settings, store: Store) -> str:
    webhooks = "on" if settings.webhook_secret else "off, since FORENSICS_WEBHOOK_SECRET is not set"
    return f"Serving {store.address} at {settings.public_url or settings.own_url}. Webhooks are {webhooks}."
