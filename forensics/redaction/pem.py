"""The body of a PEM block that runs over lines."""

import re

from forensics.redaction.markers import hide

OPENER = r"-----BEGIN [A-Z0-9 ]+-----"


class PemBlock:
    """Other writers' lines may come between those of the key, and are left alone."""

    _BASE64 = re.compile(
        r"""(?:^[ \t"'>+|]*|(?<=\s)(?=\S{16}))([A-Za-z0-9+/=]+)(?=(?:\\+[nr]|[\s"',|])*(?:$|-----END))"""
    )
    _MOST_STRANGERS = 20

    def __init__(self) -> None:
        self._strangers = 0

    def rewrite(self, prefix: str, body: str) -> str | None:
        if self._strangers > self._MOST_STRANGERS:
            return None
        found = self._BASE64.search(body)
        if "-----END" in body:
            self._strangers = self._MOST_STRANGERS + 1
        elif not found and "[redacted:pem]" not in body:
            self._strangers += 1
        return body[: found.start(1)] + hide(found[1], "pem") + body[found.end(1) :] if found else body
