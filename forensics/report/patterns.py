"""The pieces that the anonymizer's regular expressions share."""

import json
import re
from collections.abc import Callable, Iterable
from itertools import groupby
from os.path import commonprefix
from urllib.parse import quote

import polars as pl

from forensics.redaction.markers import MARKER_PATTERN
from forensics.report.hosts import PUBLIC_HOST

NAME = r"[A-Za-z0-9](?:[A-Za-z0-9_.-]*[A-Za-z0-9])?"
SUFFIX = "[bcdfghjklmnpqrstvwxz2456789]{5}"  # that Kubernetes generates
IS = r"""\\*["']?(?:: *|=)\\*["']?"""  # between a key and its value, in JSON, quoted JSON, YAML or logfmt
# A word also starts after an escape or a colour, which a replacement must put back.
WORD_START = r"(?P<lead>\\[nrt]|\\u00[0-9a-f]{2}|\[[0-9;]{1,20}m|%[2-5][0-9A-F]|(?<![A-Za-z0-9]))"
# A word in these is not a team's, even if the team has a name like it.
NOBODYS = rf"{MARKER_PATTERN}|(?:(?:api|docs|app|www)\.)?{PUBLIC_HOST}|(?:github|host)-[0-9]+\.(?:example|ghe\.com)"
# Nor, as a rule, is one that follows these.
PUBLIC_PREFIX = r"(?:github\.com/actions|kubernetes\.io|k8s\.io|actions\.github\.com)/"


def matches_in(texts: pl.Series, pattern: str) -> list[str]:
    """Each distinct match."""
    holds = texts.str.contains(pattern)
    return texts.filter(holds).str.extract_all(pattern).explode().drop_nulls().unique().to_list() if holds.any() else []


def _in_any_spelling(name: str) -> str:
    return "".join(map(_spellings, name))


def _spellings(character: str) -> str:
    if character == "-":
        return "[-_]"
    if not character.isascii():  # ignoring case does not reach into an escape
        return f"(?:{re.escape(character)}|{_escapes(character)}|{_escapes(character.upper())})"
    if character.isalnum() or character == ".":
        return re.escape(character)
    code = f"{ord(character):02x}"
    return rf"(?:{re.escape(character)}|%{code}|\\+u00{code}{'|[+]|%2b' if character == ' ' else ''})"


def _escapes(character: str) -> str:
    """As a URL and as JSON spell it."""
    return quote(character) + "|" + json.dumps(character)[1:-1].replace("\\", r"\\+")


def any_of(words: Iterable[str], spelled: Callable[[str], str] = _in_any_spelling) -> str:
    """The longest that matches. Words share their common start, which keeps the search quick with thousands."""
    branches = []
    distinct = sorted(set(words))
    for _, group in groupby(filter(None, distinct), key=lambda word: word[0]):
        alike = list(group)
        start = commonprefix(alike)  # noqa: RUF071 (these are words, not paths)
        rests = [word[len(start) :] for word in alike]
        branches.append(spelled(start) + (any_of(rests, spelled) if len(alike) > 1 else ""))
    return f"(?:{'|'.join(branches)}{'|' if '' in distinct else ''})" if branches else "(?!)"
