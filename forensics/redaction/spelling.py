"""Other spellings of the same text, behind which a rule would not know a secret."""

import json
import re
from collections.abc import Callable
from urllib.parse import unquote

from forensics.redaction.keys import KEY_END
from forensics.redaction.markers import MARKER
from forensics.redaction.outline import KEY
from forensics.redaction.rule import MARGIN

COLOUR = r"(?:\x1b|\\{1,8}u001[bB])(?:\[[0-9;]*[mK])?|(?:\\{1,8}(?:x1[bB]|e|033)|\^\[)\[[0-9;]*[mK]"
_LOOKALIKES = {"&quot;": '"', "&#34;": '"', "&#39;": "'", "&lt;": "<", "&gt;": ">", "“": '"', "”": '"', "\xa0": " "}
_ESCAPED_PUNCTUATION = r"(\\{1,8})u00(22|27|2[Bb]|3[C-Ec-e]|40)"
_PERCENT = "%(?:25)?(?:3[AaDd]|22|40|20)"
_DOCUMENT_IN_A_STRING = rf"""\\n{MARGIN}(?:\\+"[^"]+":|{KEY}|[A-Z_]+=)|[a-z]:\\+n"""
_FLAG_IN_A_LIST = r"""["'](?:, ?| )\\*["']--?[A-Za-z]"""
TRIGGER = "|".join((_ESCAPED_PUNCTUATION, *_LOOKALIKES, _PERCENT, _FLAG_IN_A_LIST, _DOCUMENT_IN_A_STRING))

_DISGUISE = re.compile("|".join((_ESCAPED_PUNCTUATION, COLOUR, *_LOOKALIKES)))
_STRING = re.compile(r'("(?:[^"\\]|\\.)*)("?)')  # a cut line lacks the last quote
_HOLDS_LINES = re.compile(rf'\\[n"]|^"{MARGIN}[A-Za-z_.-]{{0,40}}{KEY_END} ?[:=]')
_ARGUMENT_LIST = re.compile(r"""(["'])[\w./-]+\1(?:(?:, ?| )\1[^"']*\1){2,}""")
_URL_PART = re.compile(r"""[^\s"'=&?]+""")


def plainly(text: str) -> str:
    """Without colours, and with escaped punctuation written out."""
    return _DISGUISE.sub(_plain_form, text)


def _plain_form(found: re.Match[str]) -> str:
    if found[2] == "22":  # a quote needs a backslash for each string that it is in, and each of those needs its own
        return (found[1] * 2)[1:] + '"'
    return chr(int(found[2], 16)) if found[2] else _LOOKALIKES.get(found[0], "")


def within_strings(text: str, redact: Callable[[str], str]) -> str:
    """Redacts the documents that a line holds in JSON strings."""

    def replace(string: re.Match[str]) -> str:
        if not _HOLDS_LINES.search(string[1]):
            return string[0]
        try:
            inner = json.loads(f'{string[1]}"', strict=False)
        except ValueError:
            return string[0]
        shown = redact(inner)
        return string[0] if shown == inner else json.dumps(shown)[:-1] + string[2]

    return _STRING.sub(replace, text)


def within_lists(text: str, redact: Callable[[str], str]) -> str:
    """Redacts a list of arguments as the command line that it stands for."""

    def replace(arguments: re.Match[str]) -> str:
        parts = re.split(r"""(["'][^"']*["'])""", arguments[0])
        words = [part[1:-1].replace(" ", "\0") for part in parts[1::2]]
        shown = [word.replace("\0", " ") for word in redact(" ".join(words)).split(" ")]
        if len(shown) == len(words):
            parts[1::2] = [old[0] + new + old[-1] for old, new in zip(parts[1::2], shown, strict=True)]
        return "".join(parts)

    return _ARGUMENT_LIST.sub(replace, text) if re.search(_FLAG_IN_A_LIST, text) else text


def within_urls(text: str, redact: Callable[[str], str]) -> str:
    """A percent-encoded value goes whole if it holds a secret, since a decoded space would seem to end the secret."""

    def replace(part: re.Match[str]) -> str:
        inner = unquote(part[0])
        if inner == part[0] or MARKER.search(inner):
            return part[0]
        found = MARKER.search(redact(inner))
        return found[0] if found else part[0]

    return _URL_PART.sub(replace, text) if re.search(_PERCENT, text) else text
