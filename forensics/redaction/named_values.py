"""The value of a key that names a secret, in any syntax that puts the two on one line."""

import re
from dataclasses import dataclass

from forensics.redaction.keys import HINTS, KEY_END, SHORT_KEYS, is_secret, names_a_secret
from forensics.redaction.markers import MARKER, MARKER_PATTERN, hide
from forensics.redaction.rule import BARE, MARGIN, QUOTE, QUOTED, Match, Rule, before, secret_of
from forensics.redaction.shapes import is_made_up, is_placeholder, is_word, opens_like_an_error, tells_of_trouble
from forensics.redaction.url_rules import AUTH_SCHEME

_KEY_START = re.compile(r"(?:\\[nt])?([A-Za-z0-9_.-]*)$")
_IS_FIRST_IN_LINE = re.compile(MARGIN)
# What may stand between a key and its value: a scheme, a YAML anchor or tag, a string's prefix, a type's name.
_DECORATION = re.compile(
    rf"(?:(?:{AUTH_SCHEME}|&[\w-]+|![!\w/.-]+) +(?=\S)|(?:[bru]|(?:\[\])?[A-Za-z_.]+[({{]|\()(?={QUOTE}))*"
)
_QUOTED = re.compile(f"{QUOTED}|`([^`]*)")
_CHANGED_TO = re.compile(f'" [-=]> {QUOTED}')
_BARE = re.compile(rf"\$?\{{\{{[^{{}}]*\}}\}}|\{{[^{{}}\s]*\}}|\((?:sensitive|known)[a-z ]*\)|{BARE}")
_LIST = re.compile(
    rf"""(?:\[\][a-z0-9]+\{{[^{{}}]*\}}?|\[(?:{MARKER_PATTERN}|"(?:[^"\\]|\\.)*+"|\\.|[^\[\]])*+\])(?![A-Za-z0-9])"""
)
_NUMBER = re.compile(r"-?[0-9][0-9.eE+-]*(?=[\s,}\]]|$)")
_NEXT_FIELD = re.compile(r"[,;&][A-Za-z_][\w.-]{0,40}[=:](?!=|$)|[,;.)\]}]+$|[;&]$")
_TO_NEXT_FIELD = re.compile(
    r"""(?:[^"\\\n]|\\[^"n]){0,200}?(?=,? [A-Za-z_][\w.-]*[:=]|, \\*["']| ?[})\]]+(?:[\s,"\\]|$))"""
)
_TO_SEMICOLON = re.compile(r"""[^;"\\\n]{0,200}(?=;|\\*"|$)""")
_ONLY_OPENS_A_BLOCK = re.compile(r"(?:[&!]\S+ +)*(?:[|>][0-9+-]{0,2}|[{\[])(?: +#.*)?\s*")
_LONGEST_ERROR = 200


@dataclass(frozen=True)
class _Field:
    """A key in its line, up to where the value starts."""

    text: str
    lead: str  # what comes before the key
    key: str
    key_quote: str
    separator: str
    start: int

    @property
    def is_first_in_line(self) -> bool:
        return bool(_IS_FIRST_IN_LINE.fullmatch(self.lead))

    @property
    def may_be_prose(self) -> bool:
        is_json = self.key_quote and re.match(rf"{QUOTE}|[\[{{]", self.text[self.start : self.start + 9])
        return self.separator.startswith(": ") and not is_json


class NamedValueRule(Rule):
    def apply(self, text: str) -> str:
        parts, done = [], 0
        for head in self.regex.finditer(text):
            if head.start() >= done and (found := _secret_at(_field(head))):
                start, end, quote = found
                parts += [text[done:start], quote, hide(text[start:end], self.name), quote]
                done = end
        return "".join([*parts, text[done:]])


def _field(head: Match) -> _Field:
    earlier = before(head)
    start = _KEY_START.findall(earlier)[0]
    lead = earlier.removesuffix(start)
    return _Field(head.string, lead, start + head[1], head[2] or "", head[3], head.end())


def _secret_at(field: _Field) -> tuple[int, int, str] | None:
    """Where the secret starts and ends, and the quote that its marker needs for JSON to stay JSON."""
    text, key = field.text, field.key
    if field.lead.endswith("[redacted:") or (text.startswith(("/", ":", "="), field.start) and field.separator == ":"):
        return None
    if field.separator.startswith(": ") and re.search(r"://\S*/$", field.lead):  # an address that ends in /token
        return None
    start = next(_DECORATION.finditer(text, field.start)).end()
    if quoted := _QUOTED.match(text, start):
        is_kept = not _is_secret_here(field, secret_of(quoted)) or _is_quoted_error(field, secret_of(quoted))
        last = _CHANGED_TO.match(text, quoted.end()) or quoted
        return None if is_kept else (quoted.start(quoted.lastindex or 0), last.end(), "")
    if (listed := _LIST.match(text, start)) and not MARKER.match(text, start):
        items = re.findall(rf"{MARKER_PATTERN}|[^\s\"'\\,\[\]{{}}]+", listed[0].removeprefix("[]string"))
        is_kept = not any(is_secret(key, item) for item in items) or _is_error(field, listed[0])
        return None if is_kept else (*listed.span(), field.key_quote)
    if field.key_quote and field.lead.endswith(("'", '"')) and (number := _NUMBER.match(text, start)):
        return (*number.span(), field.key_quote) if is_secret(key, number[0]) else None
    if text.startswith(("{", "["), start) and (field.key_quote or re.match(r"\{\s*(?:\\*[\"']|$)", text[start:][:9])):
        return None
    word = _BARE.match(text, start)
    if not word or (text[field.start] not in "&!" and _is_error(field, word[0])) or _is_directory(field, word[0]):
        return None
    end = _end_of_bare(field, word)
    return (start, end, "") if _is_secret_here(field, text[start:end]) else None


def _is_secret_here(field: _Field, value: str) -> bool:
    if re.fullmatch(SHORT_KEYS, field.key.lower()) and not field.may_be_prose:
        return not is_placeholder(value) and not re.fullmatch(r"v?[0-9]{1,3}(?:\.[0-9]+)*|basic|token|oauth2?", value)
    if field.key == "secret" and "/" in value and not is_made_up(value):  # a namespace and a name
        return False
    is_test_result = field.key == "PASS" and field.may_be_prose
    return not is_test_result and is_secret(field.key, value)


def _end_of_bare(field: _Field, word: Match) -> int:
    """A password may hold spaces. They are taken where the syntax shows how far the value goes."""
    text, start = field.text, word.start()
    rest = text[word.end() : word.end() + _LONGEST_ERROR]
    if not names_a_secret(field.key) or is_placeholder(word[0]) != bool(MARKER.fullmatch(word[0])):
        return _end_of_word(word)
    if field.is_first_in_line and not field.key.startswith("-"):
        if _ONLY_OPENS_A_BLOCK.fullmatch(text, field.start):
            return start
        has_more_fields = "=" in field.separator and re.search(r"[\s;,&][\w.-]+=", text[start : start + 1000])
        if not has_more_fields and not tells_of_trouble(rest):
            return len(text.rstrip().removesuffix("\\").rstrip())
    in_connection_string = field.separator == "=" and field.lead.rstrip().endswith(";")
    if in_connection_string and word[0][0] != "{" and (value := _TO_SEMICOLON.match(text, start)):
        return value.end()
    in_braces = field.lead.count("{") + field.lead.count("map[") > field.lead.count("}") and ":" in field.separator
    if in_braces and _end_of_word(word) == word.end() and (value := _TO_NEXT_FIELD.match(text, word.end())):
        return value.end()
    return _end_of_word(word)


def _end_of_word(word: Match) -> int:
    if is_placeholder(word[0]) or (word[0][0], word[0][-1]) == ("{", "}"):
        return word.end()
    hidden = MARKER.match(word[0])
    following = _NEXT_FIELD.search(word[0], hidden.end() if hidden else 1)
    return word.start() + following.start() if following else word.end()


def _is_error(field: _Field, first: str) -> bool:
    """Programs join errors with colons: `failed to refresh token: i/o timeout`."""
    rest = field.text[field.start : field.start + _LONGEST_ERROR]
    if not field.may_be_prose or not opens_like_an_error(rest):
        return False
    if tells_of_trouble(first):
        return True
    words = re.split(r'(?<=[a-z])\\*"[,}]', rest)[0].split()
    goes_on = len(words) > 1
    if goes_on and not first.endswith(":") and is_made_up(words[1]) and not re.search("[:/=]", words[1]):
        return False
    is_given = re.search(r"(?i)\b(?:with|using|and) $", field.lead) or "pass" in field.key.lower()
    if is_given and not goes_on:
        return False
    is_sentence = len(words) > 2 and all(map(is_word, words[:3])) and "pass" not in field.key.lower()
    if re.search(r"[A-Za-z] [^\s'\"]*$", field.lead) and (is_sentence or first.endswith(":")):
        return True
    if re.search(r"[A-Za-z] \S*$", field.lead) and tells_of_trouble(field.lead):
        return True
    return tells_of_trouble(rest)


def _is_quoted_error(field: _Field, value: str) -> bool:
    words = value.split()
    return field.may_be_prose and len(words) > 1 and all(map(is_word, words[:2])) and tells_of_trouble(value)


def _is_directory(field: _Field, value: str) -> bool:
    return field.key.lower() in ("pwd", "oldpwd") and bool(re.match(r"/(?:[a-z_.]+(?:/|$)|$)", value))


NAMED_VALUE_RULE = NamedValueRule("named-secret", HINTS, rf"({KEY_END})({QUOTE})?\]?([ \t]*(?:=>|:=|\?=|[:=])[ \t]*)")
