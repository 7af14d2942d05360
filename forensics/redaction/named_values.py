"""The value of a key that names a secret, in any syntax that puts the two on one line."""

import re
from dataclasses import dataclass

from forensics.redaction.keys import HINTS, KEY_END, SHORT_KEYS, is_secret, names_a_secret
from forensics.redaction.markers import MARKER, MARKER_PATTERN, hide
from forensics.redaction.rule import BARE, MARGIN, QUOTE, QUOTED, Match, Rule, before, secret_of
from forensics.redaction.shapes import is_made_up, is_placeholder, is_word, opens_like_an_error, tells_of_trouble
from forensics.redaction.url_rules import AUTH_SCHEME

_KEY_START = re.compile(r"(?:\\[nt])?([A-Za-z0-9_.-]*)$")
_ONLY_MARGIN = re.compile(MARGIN)
# What may stand between a key and its value: a scheme, a YAML anchor or tag, a string's prefix, a type's name.
_DECORATION = re.compile(
    rf"(?:(?:{AUTH_SCHEME}|&[\w-]+|![!\w/.-]+) +(?=\S)|(?:[bru]|(?:\[\])?[A-Za-z_.]+[({{])(?={QUOTE}))*"
)
_QUOTED = re.compile(f"{QUOTED}|`([^`]*)")
_CHANGED_TO = re.compile(f'" [-=]> (?:{QUOTED}|{BARE})')
_LIST = re.compile(
    rf"""(?:\[\][a-z0-9]+\{{[^{{}}]*\}}?|\({QUOTE}[^()]*\)"""
    rf"""|\[(?:{MARKER_PATTERN}|"(?:[^"\\]|\\.)*+"|\\.|[^\[\]])*+\])(?![A-Za-z0-9])"""
)
_LIST_ITEM = re.compile(rf"""{MARKER_PATTERN}|[^\s"'\\,\[\]{{}}()]+""")
_NUMBER = re.compile(r"-?[0-9][0-9.eE+-]*(?=[\s,}\]]|$)")
_BARE = re.compile(
    r"\$?\{\{[^{}]*\}\}|\{[^{}\s]*\}|\((?:sensitive|known)[a-z ]*\)|<set to the key .*|[0-9]+ bytes$|" + BARE
)
_NEXT_FIELD = re.compile(r"[,;&][A-Za-z][a-z]{2}[A-Za-z_.\[\]-]{0,40}[=:](?!=|$)|[,;.)\]}]+$|[;&]$")
_TO_NEXT_FIELD = re.compile(
    r"""(?:[^"\\\n]|\\[^"n]){0,200}?(?=,? [A-Za-z_][\w.-]*[:=]|, \\*["']| ?[})\]]+(?:[\s,"\\]|$))"""
)
_TO_SEMICOLON = re.compile(r"""[^;"\\\n]{0,200}(?=;|\\*"|$)""")
_ONLY_OPENS_A_BLOCK = re.compile(r"(?:[&!]\S+ +)*(?:[|>][0-9+-]{0,2}|[{\[])(?: +#.*)?\s*")
_LOOK_AHEAD = 200

_Span = tuple[int, int]


@dataclass(frozen=True)
class _Field:
    """A key in its line, up to where the value starts."""

    text: str
    lead: str  # what comes before the key
    key: str
    key_quote: str
    separator: str
    start: int

    def ahead(self, place: int) -> str:
        """The text that follows, up to a comment."""
        return self.text[place : place + _LOOK_AHEAD].partition(" #")[0]

    @property
    def may_be_prose(self) -> bool:
        is_json = self.key_quote and re.match(rf"{QUOTE}|[\[{{]", self.ahead(self.start))
        return self.separator.startswith(": ") and not is_json

    @property
    def is_password(self) -> bool:
        """People choose these, so they may be words and hold spaces. Tokens and keys do not."""
        return bool(re.search("(?i)pass|pw", self.key))


class NamedValueRule(Rule):
    def apply(self, text: str) -> str:
        parts, done = [], 0
        for head in self.regex.finditer(text):
            if head.start() < done or _is_no_field(field := _field(head)):
                continue
            start = next(_DECORATION.finditer(text, field.start)).end()
            if quoted := _QUOTED.match(text, start):
                span, quote = _quoted_secret(field, quoted), ""
            elif literal := _list_or_number(field, start):
                span, quote = _literal_secret(field, literal), field.key_quote  # so that JSON stays JSON
            else:
                span, quote = _bare_secret(field, start), ""
            if span:
                parts += [text[done : span[0]], quote, hide(text[slice(*span)], self.name), quote]
                done = span[1]
        return "".join([*parts, text[done:]])


def _field(head: Match) -> _Field:
    earlier = before(head)
    start = _KEY_START.findall(earlier)[0]
    return _Field(head.string, earlier.removesuffix(start), start + head[1], head[2] or "", head[3], head.end())


def _is_no_field(field: _Field) -> bool:
    value = field.ahead(field.start)
    is_marker = field.lead.endswith("[redacted:")
    is_scheme_or_scope = field.separator == ":" and value.startswith(("/", ":", "="))
    is_package = re.match(r"=[0-9]+\.", value) or (field.separator == ":" and re.match(r"[\w.:-]+:[0-9]+\.", value))
    is_task = field.separator == ":" and field.lead.endswith(":") and is_word(value.partition(" ")[0])
    ends_an_address = field.separator.startswith(": ") and re.search(r"://\S*/$", field.lead)
    return bool(is_marker or is_scheme_or_scope or is_package or is_task or ends_an_address)


def _quoted_secret(field: _Field, quoted: Match) -> _Span | None:
    value = secret_of(quoted)
    is_error = field.may_be_prose and " " in value and all(map(is_word, value.split()[:2])) and tells_of_trouble(value)
    if is_error or not _is_secret_here(field, value):
        return None
    return quoted.start(quoted.lastindex or 0), (_CHANGED_TO.match(field.text, quoted.end()) or quoted).end()


def _list_or_number(field: _Field, start: int) -> Match | None:
    if MARKER.match(field.text, start):
        return None
    is_json = field.key_quote and field.lead.endswith(("'", '"'))
    return _LIST.match(field.text, start) or (_NUMBER.match(field.text, start) if is_json else None)


def _literal_secret(field: _Field, literal: Match) -> _Span | None:
    items = _LIST_ITEM.findall(literal[0].removeprefix("[]string"))
    is_hidden = any(_is_secret_here(field, item) for item in items) and not _is_error(field, literal.start())
    return literal.span() if is_hidden else None


def _bare_secret(field: _Field, start: int) -> _Span | None:
    """Judged by its start, since a line may hold many keys and no space."""
    sample = _BARE.match(field.text, start, start + _LOOK_AHEAD)
    opens_mapping = re.match(r"""\{\s*(?:\\*["']|$)""" + r"|[{\[]" * bool(field.key_quote), field.ahead(start))
    if not sample or opens_mapping or _is_error(field, start):
        return None
    if not _is_secret_here(field, field.text[start : _end_of_word(sample)]):
        return None
    return start, _end_of_bare(field, _BARE.match(field.text, start) or sample)


def _is_secret_here(field: _Field, value: str) -> bool:
    key = field.key.lower()
    if MARKER.fullmatch(value):  # the rest of the value may stand beside it
        return names_a_secret(field.key)
    if re.fullmatch(SHORT_KEYS, key) and not field.may_be_prose:
        return not is_placeholder(value) and not re.fullmatch(r"v?[0-9]{1,3}(?:\.[0-9]+)*|basic|oauth2?", value)
    is_namespace_and_name = key == "secret" and "/" in value and not is_made_up(value)
    is_directory = key in ("pwd", "oldpwd") and re.match(r"/(?:[a-z_.]+(?:/|$)|$)", value)
    is_test_result = field.key == "PASS" and field.may_be_prose
    return not (is_namespace_and_name or is_directory or is_test_result) and is_secret(field.key, value)


def _end_of_bare(field: _Field, word: Match) -> int:
    """A password may hold spaces. They are taken where the syntax shows how far the value goes."""
    text, start, end = field.text, word.start(), _end_of_word(word)
    if not names_a_secret(field.key):
        return end
    if _ONLY_MARGIN.fullmatch(field.lead) and not field.key.startswith("-"):  # password: two words
        if _ONLY_OPENS_A_BLOCK.fullmatch(text, field.start):
            return start
        has_more_fields = "=" in field.separator and re.search(r"[\s;,&][\w.-]+=", field.ahead(end))
        if not has_more_fields and not tells_of_trouble(field.ahead(word.end())):
            return len(text.rstrip().removesuffix("\\").rstrip())
    in_connection_string = field.separator == "=" and field.lead.rstrip().endswith(";") and word[0][0] != "{"
    if in_connection_string and (value := _TO_SEMICOLON.match(text, start)):  # Uid=ci;Pwd=two words;
        return value.end()
    in_braces = field.lead.count("{") + field.lead.count("map[") > field.lead.count("}") and ":" in field.separator
    if in_braces and end == word.end() and (value := _TO_NEXT_FIELD.match(text, end)):  # {Pass:two words Host:db}
        return value.end()
    return end


def _end_of_word(word: Match) -> int:
    if is_placeholder(word[0]) or (word[0][0], word[0][-1]) == ("{", "}"):
        return word.end()
    hidden = MARKER.match(word[0])
    following = _NEXT_FIELD.search(word[0], hidden.end() if hidden else 1)
    return word.start() + following.start() if following else word.end()


def _is_error(field: _Field, start: int) -> bool:
    """Programs join errors with colons, so what follows `token: ` may be the next of them."""
    rest = re.split(r'(?<=[a-z])\\*"[,}]', field.ahead(start))[0]
    if not field.may_be_prose or not opens_like_an_error(rest):
        return False
    first, *others = rest.split()
    if first.strip(".,:;\"'").isalnum() and tells_of_trouble(first):  # token: expired
        return True
    if not others:  # failed to renew token: Whatever, but not: failed with token: whatever
        is_given = field.is_password or re.search(r"(?i)\b(?:with|using|and) $", field.lead)
        return first.endswith("...") or (not is_given and tells_of_trouble(field.lead))
    if first.endswith(":"):  # credentials: exec: "helper"
        return True
    if is_made_up(others[0]) and not re.search("[:/=]", others[0]):  # password: two Xk29dLq0
        return False
    is_sentence = not field.is_password and is_word(others[0]) and not field.lead.endswith(("'", '"'))
    return is_sentence or tells_of_trouble(f"{field.lead} {' '.join(others)}")


NAMED_VALUE_RULE = NamedValueRule("named-secret", HINTS, rf"({KEY_END})({QUOTE})?\]?([ \t]*(?:=>|:=|\?=|[:=])[ \t]*)")
