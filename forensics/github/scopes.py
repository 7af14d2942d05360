"""What `collect --github` names: one repository, or all of an owner's."""

import re
from contextlib import suppress
from dataclasses import dataclass

from forensics.github.app import named_host
from forensics.github.reference import parse_repository, parse_scope

_OWNER = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_-]*")


@dataclass(frozen=True)
class Scope:
    named_host: str | None
    owner: str
    repository: str | None = None  # OWNER/REPO

    @property
    def host(self) -> str:
        return self.named_host or named_host() or "github.com"

    def __str__(self) -> str:
        return self.repository or self.owner


def parse_polled(text: str) -> Scope:
    """[HOST/]OWNER[/REPO], or a URL as in githubConfigUrl."""
    given = text.strip().rstrip("/")
    host, path = None, given
    # An owner's name has no dot or colon, so one that has is a host's.
    if re.search("[.:]", given.partition("/")[0]) or given.count("/") > 1:
        host, path = parse_scope(given) or (None, "")
    owner, _, name = path.partition("/")
    if owner == "enterprises":
        raise ValueError("GitHub lists no enterprise's runs; give --github once for each of its organizations")
    if _OWNER.fullmatch(owner):
        with suppress(ValueError):
            return Scope(host, owner, parse_repository(f"https://github.com/{path}")[1] if name else None)
    raise ValueError("write it as OWNER, OWNER/REPO, HOST/OWNER/REPO or a URL such as https://github.com/OWNER")
