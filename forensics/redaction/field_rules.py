"""Fields of objects and of settings, on one line."""

import re
from collections.abc import Callable

from forensics.redaction.allowed import annotation_value, data_value, env_value
from forensics.redaction.keys import HINTS, KEY_END, is_secret, names_a_secret
from forensics.redaction.markers import MARKER_PATTERN, hide
from forensics.redaction.outline import KEY, inside_quotes
from forensics.redaction.rule import MARGIN, QUOTE, QUOTED, WORD, Match, Rule, before, secret_of
from forensics.redaction.shapes import is_made_up, is_place_or_label, is_placeholder, tells_of_trouble

_GAP = r"(?:[ \t]|\\+[nt])+"
_STRING = r""""(?:[^"\\]|\\.)*"?|'[^']*'"""
_FLAT_MAPPING = (
    rf"""["']?[:=] ?(?:(?:map\[string\][a-z\[\]]+)?\{{((?:{_STRING}|[^{{}}"'])+)|map\[((?:\[[^\[\]]*\]|[^\[\]])+))"""
)
_MAPPING_START = rf"(?:{QUOTE})?[:=] ?(?:map\[|\{{)"
_PAIR = re.compile(
    rf"""((?:^|[, ]) {{0,9}}["']?([\w./-]+)["']? ?(?:=>|[:=]) ?)"""
    rf"""({_STRING}|{MARKER_PATTERN}|.{{1,500}}?(?=,? ["']?[\w./-]{{1,80}}["']?[:=]|,? ?$)|.+)"""
)
# Their values identify something, and may look as made up as a secret does.
_IDENTIFYING_KEY = re.compile(
    r"(?i)(?:names?|ids?|uid|images?|tag|hash|sha[0-9]*|digest|checksum|commit|revision|ref|branch|version|reason|type"
    r"|kind|message|path|dir|url|uri|host|node|ip|address|time|stamp|date|started|finished|by|label|selector|zone|pod"
    r"|namespace|container|runner|volume|arn|error|code|status|fingerprint|etag|group|class|pool|key|file|created"
    r"|repository|repo|package|integrity|resolved|job|set|cluster|context|server|endpoint|account|user|at)$"
)


def _mapping_rule(
    name: str,
    hints: tuple[str, ...],
    key: str,
    value_of: Callable[[str, str], str],
    harmless: Callable[[Match], object] | None = None,
) -> Rule:
    def conceal(mapping: str, rule: str) -> str:
        return _PAIR.sub(lambda pair: pair[1] + inside_quotes(pair[3], lambda one: value_of(pair[2], one)), mapping)

    return Rule(name, hints, f"({key}){_FLAT_MAPPING}", harmless, conceal, trigger=f"(?:{key}){_MAPPING_START}")


def _hide_if_made_up(key: str, value: str) -> str:
    return _hide_unless_identifying(key, value) if is_made_up(value) and not is_place_or_label(value) else value


def _hide_unless_identifying(key: str, value: str) -> str:
    return value if _IDENTIFYING_KEY.search(key) or is_placeholder(value) else hide(value, "named-secret")


def _is_other_data(match: Match) -> bool:
    """Many APIs call their answer `data`."""
    if re.search("[A-Za-z_]$", before(match)):
        return not before(match).lower().endswith(("string", "binary"))
    return not re.search(
        "Secret|ConfigMap|metadata|Opaque", before(match) + match.string[match.end() : match.end() + 200]
    )


def _is_no_secrets_mapping(match: Match) -> bool:
    return not names_a_secret(match[1])


def _is_known_safe(match: Match) -> bool:
    margin, key, value = match[1], match[2].strip(" \t:=>\"'"), secret_of(match)
    is_field = margin or key[0].islower()
    is_named = _IDENTIFYING_KEY.search(key) or is_place_or_label(value)
    return not is_field or bool(is_named) or "/" in key or not is_made_up(value)


def _is_no_secret_under_its_name(match: Match) -> bool:
    return not is_secret(match[1], secret_of(match))


def _is_plain_value(match: Match) -> bool:
    is_quoted_number = match[0][-1].isdigit() and re.search(r"""["'][0-9]{6,}$""", match[0])
    is_refused = re.search("(?:Invalid|Unsupported) $", before(match))
    return bool(is_refused) or not (is_quoted_number or is_made_up(secret_of(match)))


def _is_plain_item(match: Match) -> bool:
    """An image or a package has a tag or a version, and a file an ending."""
    value = secret_of(match)
    return not is_made_up(value) or is_place_or_label(value) or bool(re.search(r":|@[v0-9]|\.[a-z]+$", value))


# An item of a list whose key is not shown, as in a diff of `args`.
_ITEM = rf"""{MARGIN}[-+] ["']?(?:--?[a-z-]+=)?([^\s"']{{8,}})["']?[ \t]*"""
_FIELD = rf"""({MARGIN})({KEY})[ \t]*(?:[&!][^\s]+ +)*["']?([^\s"']{{8,}}?)["']?,?(?: +#.*)?[ \t]*"""

FIELD_RULES = (
    Rule(
        "last-applied",
        ("last-applied-configuration",),
        rf"last-applied-configuration(?:{QUOTE})?[:=][ \t]*(?:{QUOTED}|(\{{.*))",
    ),
    Rule("misplaced-value", ("strconv.",), rf"strconv\.(?:ParseInt|Atoi): parsing {QUOTED}"),
    _mapping_rule("env-value", ("env",), "[Ee]nv|[Ee]nvironment", env_value),
    _mapping_rule("annotation", ("annotations",), "[Aa]nnotations", annotation_value),
    _mapping_rule("named-secret", ("data",), "[Dd]ata", data_value, _is_other_data),
    _mapping_rule("named-secret", ("data",), '"data', _hide_if_made_up),
    _mapping_rule("named-secret", HINTS, KEY_END, _hide_unless_identifying, _is_no_secrets_mapping),
    Rule("named-secret", ("byte{", "uint8{"), r"(?:byte|uint8)\{((?:0x[0-9a-f]{1,2},? ?){6,})"),
    Rule(
        "named-secret",
        ("value", '">'),
        rf"([A-Za-z_]{{0,30}}{KEY_END})"
        rf"(?:{QUOTE},? ?(?:{QUOTE})?[Vv]alue(?:{QUOTE})? ?[:=] ?{QUOTED}|(?:</[a-z]+><value>|\">)([^<]+)<)",
        _is_no_secret_under_its_name,
        trigger=rf"{KEY_END}(?:{QUOTE},? ?(?:{QUOTE})?[Vv]alue|</[a-z]+><value>|{QUOTE}>)",
    ),
    Rule(
        "named-secret",
        ("<",),
        rf"<([A-Za-z:_.-]{{0,40}}{KEY_END})(?: [^<>\n]{{0,200}})?>"
        r"(?:<!\[CDATA\[(.*?)(?:\]\]>|(?m:$))|([^<\n]+)</|([^\s<:][^<\n]*))",
        _is_no_secret_under_its_name,
        trigger=rf"{KEY_END}(?:>| [A-Za-z:]+=\\*[\"'])",
    ),
    Rule(
        "named-secret",
        ("password",),  # .netrc, on one line and with a line for each key
        rf"(?:(?:machine{_GAP}[^\s\\]+|default){_GAP}login|machine){_GAP}[^\s\\]+{_GAP}password{_GAP}{WORD}",
        trigger=rf"(?:[ \t]|\\[nt])password{_GAP}",
    ),
    Rule(
        "named-secret",
        ("password",),
        rf"^{MARGIN}(?:login \S+ +)?password[ \t]+(\S+)[ \t]*$",
        lambda match: (
            tells_of_trouble(secret_of(match)) or secret_of(match) in ("changed", "updated", "accepted", "set")
        ),
    ),
)

# Whatever their key, these go by their look, so they come after the rules that know the key.
LAST_FIELD_RULES = (
    Rule(
        "field-value",
        ("value",),
        rf"[Vv]alue(?:{QUOTE})? ?[:=] ?{WORD}",
        _is_plain_value,
    ),
    Rule("field-value", ("- ", "+ "), f"^{_ITEM}$", _is_plain_item),
    Rule("field-value", (":", "="), f"^{_FIELD}$", _is_known_safe),
)
