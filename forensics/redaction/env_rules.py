"""Literal env values, in each way that JSON, YAML, Go, Docker and a shell print them on one line."""

import re
from collections.abc import Callable

from forensics.redaction.allowed import ENV_NAMES, env_value
from forensics.redaction.rule import MARGIN, QUOTE, QUOTED, WORD, Match, Rule, secret_of
from forensics.redaction.shapes import is_plain_error

_NAME = r"[A-Za-z0-9_.-]+"
_VARIABLE = "[A-Za-z_][A-Za-z0-9_]*"
_IS = rf"(?:{QUOTE})?: ?"
_NEXT_KEY = rf"(?:{QUOTE})?,? ?(?:{QUOTE})?"
# Go quotes nothing inside brackets, so a bracket ends the value only where the dump can go on.
_UNTIL_BRACKET = r"""(?:\[[^\[\]\n]{0,200}\]|[^\]\n]|\]+[^\s\]"'\\,:})])+"""
# "NAME=value" in a list. The backslashes before its first quote tell how the quotes inside it are escaped.
_ASSIGNMENT = re.compile(rf"""(?:^|(?<=[\[{{,])) ?(\\*)(["'])({_NAME})=((?:\1\\(?:\1\\|\1\2|.)|(?!\1\2).)*)""")
_ASSIGNED = rf"{MARGIN}(?:(?:export|declare -x) ({_VARIABLE})|(?:ENV |\$env:)?([A-Z_][A-Z0-9_]+|[a-z]+_proxy))=(.+)"


def _is_allowed_env(match: Match) -> bool:
    """Or no variable at all, as in `metadata.name: Invalid value: "Build_Large"`."""
    return match[1] in ENV_NAMES or match[1] in ("Invalid", "Duplicate", "Unsupported")


def _assigns_allowed_env(match: Match) -> bool:
    return (match[1] or match[2]) in ENV_NAMES or is_plain_error(match[3])


def _is_allowed_or_quoted(match: Match) -> bool:
    return _is_allowed_env(match) or bool(re.match(QUOTE, secret_of(match)))


def _ends_in_allowed_env(match: Match) -> bool:
    return re.split(r"""["' :]""", match[0])[-1] in ENV_NAMES


def _hide_assignments(text: str, rule: str) -> str:
    return _ASSIGNMENT.sub(lambda item: item[0].removesuffix(item[4]) + env_value(item[3], item[4]), text)


def _pair_rule(pattern: str, harmless: Callable[[Match], bool]) -> Rule:
    """For a variable that is printed as a name and a value."""
    return Rule("env-value", ("value",), pattern, harmless, trigger=f"[Vv]alue{_IS}")


ENV_RULES = (
    _pair_rule(
        rf"[Nn]ame{_IS}(?:{QUOTE})?({_NAME}){_NEXT_KEY}[Vv]alue{_IS}(?:{QUOTED}|(-?[0-9][0-9.]*)[,}}])", _is_allowed_env
    ),
    _pair_rule(
        rf"""\{{ ?(?:{QUOTE})?[Vv]alue{_IS}(?:{QUOTED}|([^\s"'\\,][^,\n]{{0,1000}}),)"""
        rf"{_NEXT_KEY}[Nn]ame{_IS}(?:{QUOTE})?{_NAME}",
        _ends_in_allowed_env,
    ),
    _pair_rule(r"Name:([A-Za-z0-9_.-]+),? ?Value:(.{0,4000}?),? ?ValueFrom:", _is_allowed_env),
    _pair_rule(
        rf"""\{{ ?[Nn]ame: ?["']?({_NAME})["']?,? ?[Vv]alue:(?: ValueFrom:| ?(.{{0,4000}}?)(?:,? ?ValueFrom:|\}}))""",
        lambda match: match[2] is None or _is_allowed_or_quoted(match),
    ),
    _pair_rule(rf"map\[name:({_NAME}) value:({_UNTIL_BRACKET})", _is_allowed_or_quoted),
    Rule(
        "env-value",
        ("env",),
        rf"[Ee]nv{_IS}(?:\[\]string\{{|\[) ?({QUOTE}{_NAME}=.*)",
        conceal=_hide_assignments,
    ),
    Rule("env-value", ("env:[",), rf"Env:\[({_NAME}={_UNTIL_BRACKET})"),
    Rule("env-value", ("=",), f"^{_ASSIGNED}", _assigns_allowed_env),
    Rule(
        "env-value",
        (" -e ", " --env", " --build-arg", "export "),
        rf"""(?: -e | --env[ =]| --build-arg[ =]|export )(?:"({_VARIABLE})=([^"]*)|'?({_VARIABLE})={WORD})""",
        lambda match: (match[1] or match[3]) in ENV_NAMES,
        trigger=rf"(?: -e | --env[ =]| --build-arg[ =]|export )(?:{QUOTE})?{_VARIABLE}=",
    ),
    Rule(
        "env-value",
        (" value: ",),
        rf"(?:\]\.value|(?:[dD]ata|args|command)\[[^\s\]]+\]): [A-Za-z]+ value: (?:{QUOTED}|([0-9]+))",
        lambda match: secret_of(match) in ("boolean", "integer", "number", "string", "array", "object"),
    ),
)
