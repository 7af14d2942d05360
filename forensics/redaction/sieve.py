"""Picks the few texts that may hold a secret, in polars, so that Python need not read the rest."""

import re
from collections.abc import Iterable
from functools import lru_cache

import polars as pl

from forensics.redaction.blocks import TRIGGERS, Stream
from forensics.redaction.keys import KEY_END
from forensics.redaction.mentions import MENTION_RULE
from forensics.redaction.rule import LINE_PREFIX
from forensics.redaction.spelling import COLOUR
from forensics.redaction.token_rules import LAST_TOKEN_RULES, TOKEN_RULES

_CLOCK = r"T[0-9]{2}:[0-9:.]{5,15}Z"
# What differs from one repeat of a line to the next, and one example of each. No rule tells two of a kind apart.
_VARYING = {
    _CLOCK: "T10:00:16Z",
    r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}": "5f0c9e1a-b7d4-4c1e-9a55-0123456789ab",
    r"-runner-[b-df-hj-np-tv-xz24-9]{5}": "-runner-9qz4m",
}
_UNSEEN = rf"{COLOUR}|\r"
_REMEMBERED_LINES = 4096
_LONGEST_REMEMBERED = 4096


def _any_of(triggers: Iterable[str]) -> str:
    """Upper bounds keep Python linear, but make the automaton too large for polars' fast engine."""
    union = "|".join(f"(?:{trigger})" for trigger in dict.fromkeys(triggers))
    return re.sub(r"\{(\d+),\d+\}", r"{\1,}", union).replace("(?i:", "(?i-u:")


_AT_START = f"{LINE_PREFIX}(?:{_any_of(trigger[1:] for trigger in TRIGGERS if trigger.startswith('^'))})"
_INSIDE = [trigger for trigger in TRIGGERS if not trigger.startswith("^")]
_OF_TOKENS = {rule.trigger or rule.pattern for rule in (*TOKEN_RULES, *LAST_TOKEN_RULES, MENTION_RULE)}
_OF_WORDS = [trigger for trigger in _INSIDE if KEY_END in trigger or trigger in _OF_TOKENS]
# In one pattern, these would outgrow that engine's cache, and run twenty times as long.
_SIEVES = (
    f"^{_AT_START}",
    _any_of(_OF_WORDS),
    _any_of([*(trigger for trigger in _INSIDE if trigger not in _OF_WORDS), _UNSEEN, r"\n"]),
)


def suspects(texts: pl.Series) -> pl.Series:
    """True for every text that would change, or open a block. Most of a log repeats but for its time."""
    timeless = texts.str.replace(_CLOCK, _VARYING[_CLOCK])
    distinct = timeless.unique()
    picked = _confirmed(distinct.filter(_sieved(distinct)))
    if picked.is_empty():
        return pl.repeat(False, len(texts), eager=True)
    return timeless.is_in(picked.implode()).fill_null(False)


def _confirmed(texts: pl.Series) -> pl.Series:
    """An error that names a token may fill a log, so each of its wordings is tried once."""
    if texts.is_empty():
        return texts
    if texts.str.contains(rf"{_UNSEEN}|\n").any():
        lines = pl.DataFrame({"whole": texts, "line": texts.str.replace_all(_UNSEEN, "").str.split("\n")}).explode(
            "line"
        )
        texts = lines.filter(_sieved(lines["line"]))["whole"].unique()
    wordings = texts
    for pattern, example in _VARYING.items():
        wordings = wordings.str.replace_all(pattern, example)
    harmless = [text for text in wordings.unique() if len(text) <= _LONGEST_REMEMBERED and _is_harmless(text)]
    return texts.filter(~wordings.is_in(harmless))


def _sieved(texts: pl.Series) -> pl.Series:
    matches = (pl.col("text").str.contains(sieve) for sieve in _SIEVES)
    return texts.to_frame("text").select(pl.any_horizontal(matches).fill_null(False)).to_series()


@lru_cache(_REMEMBERED_LINES)
def _is_harmless(text: str) -> bool:
    stream = Stream()
    return stream.rewrite(text) == text and not stream.in_block
