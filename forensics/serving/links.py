"""Addresses of pages. A signed one opens a single run's page for whoever has it, until it expires."""

import hashlib
import time

from itsdangerous import BadData, URLSafeSerializer

from forensics.serving.settings import Settings


class Links:
    def __init__(self, settings: Settings, key: str) -> None:
        self._settings = settings
        self._tokens = URLSafeSerializer(key, salt="run-link", signer_kwargs={"digest_method": hashlib.sha256})

    def to(self, run_id: int | None, signed: bool) -> str | None:
        """The fleet's page has no signed address. One on loopback is given only to this machine's own messages."""
        settings = self._settings
        if not (signed or settings.public_url):
            return None
        base = settings.public_url or settings.own_url
        if run_id is None:
            return f"{base}/"
        return f"{base}/runs/{run_id}" + (f"?token={self._token(run_id)}" if signed else "")

    def opens(self, token: str, run_id: int) -> bool:
        try:
            signed_run, expires_at = self._tokens.loads(bytes.fromhex(token))
        except (BadData, ValueError):
            return False
        return bool(signed_run == run_id and time.time() < expires_at)

    def _token(self, run_id: int) -> str:
        """In hex, since a chat takes `_` for markup, and a last `-` for the end of the sentence."""
        expires_at = round(time.time() + self._settings.link_lifetime.total_seconds())
        return self._tokens.dumps([run_id, expires_at]).encode().hex()
