"""A GitHub App's settings, the one host that they belong to, and the JWT by which it asks for tokens."""

import os
import re
import time
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from forensics.github.hosts import host_in, host_of_override, override_for

if TYPE_CHECKING:
    from joserfc.jwk import RSAKey

ID_VARIABLE = "FORENSICS_GITHUB_APP_ID"
KEY_VARIABLE = "FORENSICS_GITHUB_APP_KEY_FILE"
INSTALLATION_VARIABLE = "FORENSICS_GITHUB_APP_INSTALLATION_ID"

_LARGEST_KEY_BYTES = 1 << 16
_CLOCK_DRIFT_SECONDS = 60
_JWT_SECONDS = 480  # GitHub refuses one that ends over ten minutes ahead of its own clock


class UnusableApp(Exception):
    """Its message names the setting and the way out, and never quotes a value, which may be the key itself."""


@dataclass(frozen=True)
class App:
    id: str
    key_file: Path
    installation_id: int | None

    def jwt(self) -> str:
        """The key is read each time, since its file may have been rotated."""
        from joserfc import jwt

        moment = int(time.time())
        claims = {"iss": self.id, "iat": moment - _CLOCK_DRIFT_SECONDS, "exp": moment + _JWT_SECONDS}
        return jwt.encode({"alg": "RS256"}, claims, self._key())

    def _key(self) -> "RSAKey":
        from joserfc.errors import JoseError
        from joserfc.jwk import RSAKey

        try:
            with self.key_file.open("rb") as file:
                content = file.read(_LARGEST_KEY_BYTES)
        except OSError as error:
            raise UnusableApp(
                f"cannot read the GitHub App's key file: {error.strerror}; "
                f"give the path of its .pem file in --github-app-key or {KEY_VARIABLE}"
            ) from None
        try:
            with warnings.catch_warnings(action="ignore"):
                key = RSAKey.import_key(content)
        except (JoseError, ValueError, TypeError):
            key = None
        if not (key and key.is_private):
            raise UnusableApp(
                f"{self.key_file} is not an RSA private key without a password; "
                "give the .pem file that GitHub made under the App's 'Private keys'"
            )
        return key


def configured_app() -> App | None:
    app_id, key_file, installation = (
        os.environ.get(name, "").strip() for name in (ID_VARIABLE, KEY_VARIABLE, INSTALLATION_VARIABLE)
    )
    if not (app_id or key_file or installation):
        return None
    if not app_id:
        raise UnusableApp(f"the GitHub App's id is missing; pass --github-app-id, or set {ID_VARIABLE}")
    if not key_file:
        raise UnusableApp(f"the GitHub App's key is missing; pass --github-app-key FILE, or set {KEY_VARIABLE}")
    if not re.fullmatch(r"[A-Za-z0-9._-]{1,64}", app_id):
        raise UnusableApp("the GitHub App's id is not valid; give the App ID or the Client ID from its settings")
    if not re.fullmatch(r"[0-9]{0,18}", installation):
        raise UnusableApp("the GitHub App's installation id is not a number; leave it out, and it is looked up")
    return App(app_id, Path(key_file), int(installation) if installation else None)


def named_host() -> str | None:
    """The GitHub that the settings name."""
    return host_in("GH_HOST") or host_in("GITHUB_SERVER_URL") or host_of_override()


def app_for(host: str) -> App | None:
    """Whoever gets a JWT can act as the App, so not even a host in a URL that the user pasted gets one."""
    if named := named_host():
        return configured_app() if host == named else None
    return configured_app() if host == "github.com" or override_for(host) else None
