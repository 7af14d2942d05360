"""POST /webhooks/github."""

import asyncio
from collections import Counter

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response

from forensics.github.deliveries import is_signed, row_of
from forensics.serving.inbox import Inbox
from forensics.times import now

RESULTS = ("stored", "ignored", "refused", "failed")

_LARGEST_BODY = 2 << 20  # a job of a thousand steps takes an eighth of this
_MOST_BYTES_AT_ONCE = 64 << 20  # anyone can send a body, and its signature is checked only at its end
_LONGEST_UPLOAD_SECONDS = 10  # GitHub has given up by then


class Webhooks:
    def __init__(self, secret: str, inbox: Inbox) -> None:
        self.results: Counter[str] = Counter(dict.fromkeys(RESULTS, 0))
        self.inbox = inbox
        self._secret = secret
        self._bytes_held = 0

    async def receive(self, request: Request) -> Response:
        try:
            result = await self._take(request)
        except HTTPException as refusal:
            self.results["failed" if refusal.status_code >= 500 else "refused"] += 1
            raise
        self.results[result] += 1
        return PlainTextResponse(f"{result}\n")

    async def _take(self, request: Request) -> str:
        body = await self._body_of(request)
        if not is_signed(body, request.headers.get("x-hub-signature-256"), self._secret):
            raise HTTPException(401, "The signature is wrong. Give the webhook the secret in FORENSICS_WEBHOOK_SECRET.")
        if request.headers.get("x-github-event", "workflow_job") != "workflow_job":
            return "ignored"
        try:
            row = row_of(body, request.headers.get("content-type", ""), now(), request.headers.get("x-github-delivery"))
        except ValueError as error:
            raise HTTPException(400, str(error)) from None
        if not await self.inbox.keep(row):
            raise HTTPException(
                503, "The store cannot be written to. Redeliver this once the server's log says it can."
            )
        return "stored"

    async def _body_of(self, request: Request) -> bytes:
        body = bytearray()
        try:
            async with asyncio.timeout(_LONGEST_UPLOAD_SECONDS):
                async for chunk in request.stream():
                    body += chunk
                    self._bytes_held += len(chunk)
                    if len(body) > _LARGEST_BODY:
                        raise HTTPException(413, "The body is over 2 MiB. Subscribe to workflow jobs alone.")
                    if self._bytes_held > _MOST_BYTES_AT_ONCE:
                        raise HTTPException(503, "Too many large bodies are arriving at once. Redeliver this.")
        except (TimeoutError, ClientDisconnect):
            raise HTTPException(408, "The body did not arrive in time.") from None
        finally:
            self._bytes_held -= len(body)
        return bytes(body)
