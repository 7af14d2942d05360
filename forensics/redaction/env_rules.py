"""Literal env values, in each way that JSON, YAML, Go, Docker and a shell print them on one line."""

import re

from forensics.redaction.allowed import ENV_NAMES, env_value
from forensics.redaction.rule import BARE, LINE_PREFIX, QUOTE, QUOTED, Match, Rule, secret_of

_NAME = r"[A-Za-z0-9_.-]+"
_IS = rf"(?:{QUOTE})?: ?"
_NEXT_KEY = rf"(?:{QUOTE})?,? ?(?:{QUOTE})?"
# Go quotes nothing inside brackets, so a bracket ends the value only where the dump can go on.
_UNTIL_BRACKET = r"""(?:\[[^\[\]\n]{0,200}\]|[^\]\n]|\]+[^\s\]"'\\,:})])+"""
# "NAME=value" in a list. The backslashes before its first quote tell how the quotes inside it are escaped.
_ASSIGNMENT = re.compile(rf"""(?:^|(?<=[\[{{,])) ?(\\*)(["'])({_NAME})=((?:\1\\(?:\1\\|\1\2|.)|(?!\1\2).)*)""")


def _is_allowed_env(match: Match) -> bool:
    return match[1] in ENV_NAMES


def _is_allowed_or_quoted(match: Match) -> bool:
    return _is_allowed_env(match) or bool(re.match(QUOTE, secret_of(match)))


def _ends_in_allowed_env(match: Match) -> bool:
    return re.split(r"""["' :]""", match[0])[-1] in ENV_NAMES


def _hide_assignments(text: str, rule: str) -> str:
    return _ASSIGNMENT.sub(lambda item: item[0].removesuffix(item[4]) + env_value(item[3], item[4]), text)


ENV_RULES = (
    Rule(
        "env-value",
        ("value",),
        rf"[Nn]ame{_IS}(?:{QUOTE})?({_NAME}){_NEXT_KEY}[Vv]alue{_IS}{QUOTED}",
        _is_allowed_env,
    ),
    Rule(
        "env-value",
        ("value",),
        rf"""\{{ ?(?:{QUOTE})?[Vv]alue{_IS}(?:{QUOTED}|([^\s"'\\,][^,\n]{{0,1000}}),)"""
        rf"{_NEXT_KEY}[Nn]ame{_IS}(?:{QUOTE})?{_NAME}",
        _ends_in_allowed_env,
    ),
    Rule("env-value", ("valuefrom:",), r"Name:([A-Za-z0-9_.-]+),? ?Value:(.{0,4000}?),? ?ValueFrom:", _is_allowed_env),
    Rule(
        "env-value",
        ("value:",),
        rf"""\{{ ?[Nn]ame: ?["']?({_NAME})["']?,? ?[Vv]alue:(?: ValueFrom:| ?(.{{0,4000}}?)(?:,? ?ValueFrom:|\}}))""",
        lambda match: match[2] is None or _is_allowed_or_quoted(match),
    ),
    Rule("env-value", ("map[name:",), rf"map\[name:({_NAME}) value:({_UNTIL_BRACKET})", _is_allowed_or_quoted),
    Rule(
        "env-value",
        ("env",),
        rf"[Ee]nv{_IS}(?:\[\]string\{{|\[) ?({QUOTE}{_NAME}=.*)",
        conceal=_hide_assignments,
    ),
    Rule("env-value", ("env:[",), rf"Env:\[({_NAME}={_UNTIL_BRACKET})"),
    Rule(
        "env-value",
        ("=",),
        rf"(?m:^{LINE_PREFIX}[ \t]*(?:\++ )?(?:export |declare -x )?([A-Z_][A-Z0-9_]+|[a-z]+_proxy)=(.+))",
        _is_allowed_env,
    ),
    Rule("env-value", (" -e ", " --env"), rf""" (?:-e |--env[ =])["']?([A-Z_][A-Z0-9_]*)=(?:{QUOTED}|{BARE})"""),
)
