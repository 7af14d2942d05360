"""Prose and tables, which name a secret without a key's syntax: `invalid token Xk29dLq0zP`."""

import re

from forensics.redaction.rule import QUOTE, WORD, Match, Rule, secret_of
from forensics.redaction.shapes import is_made_up, is_place_or_label, opens_like_an_error

_MENTION = (
    rf"((?i:token|passw(?:or)?d|passphrase|secret|key|credentials?))(?:{QUOTE},)?"
    r"(?: (?:is|was|of|to|now|set|provided|supplied|generated|used|value|[0-9]|for [^\s:]{1,40})){0,4}"
    r":?(?:[ \t]{1,80}(?:\| {1,80})?|\(|\.{4,80})"
)
_GPG_KEY_ID = "[0-9A-F]{16}"


def _is_no_secret(match: Match) -> bool:
    noun, value = match[1].lower(), secret_of(match).rstrip(".,:;)")
    if re.fullmatch("[0-9]{6,}", value):
        return noun in ("secret", "key")
    is_next_field = (
        "=" in value.rstrip("=") or re.match("[A-Za-z]+[:(]", value) or opens_like_an_error(secret_of(match))
    )
    is_name = noun in ("secret", "key") and re.fullmatch(f"[a-z0-9]*[-./][a-z0-9./-]*|{_GPG_KEY_ID}", value)
    return bool(is_next_field or is_name) or is_place_or_label(value) or not is_made_up(value)


MENTION_RULE = Rule(
    "named-secret",
    ("token", "pass", "secret", "key", "credential"),
    _MENTION + WORD,
    _is_no_secret,
    trigger=rf"""{_MENTION}(?:{QUOTE})?(?:[^\s"']*(?:[a-z][A-Z]|[A-Z0-9][A-Z0-9]|[!@#$%^&*_])|[A-Za-z]*[0-9])""",
)
