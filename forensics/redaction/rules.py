"""Secrets that one line gives away.

Polars uses these patterns to pick rows and Python to rewrite them, so they keep to the syntax that both read: no
look-around and no back-reference. They avoid \\b and \\w, which are slow in polars, and start with a literal, which
keeps Python linear on a line of a megabyte.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from forensics.redaction.allowed import ENV_NAMES, argument
from forensics.redaction.markers import MARKER_PATTERN, hide

Match = re.Match[str]

# What the runner, or a downloaded job log, puts before each line of a record.
LINE_PREFIX = r"(?:\[(?:[A-Z]+ )?[0-9][0-9: -]+Z [A-Z]+ +[A-Za-z_]+\] ?|[0-9-]+T[0-9:.]+Z )?"
SECRET_KEY = (
    r"(?:(?i:token|passw(?:or)?d|passphrase|jit_?config|credentials?|connection_?string|dockerconfigjson"
    r"|(?:api|access|account|private|secret|signing|license)[_-]?key|client-key-data"
    r"|(?:client|app|api|webhook|shared)[_-]?secret)|_SECRET|_PAT|_PASS|_auth)"
)
_SECRET_KEY_HINTS = (
    *("token", "pass", "jitconfig", "jit_config", "credential", "connection", "dockerconfig", "key", "_pat", "_auth"),
    *("tsecret", "psecret", "isecret", "ksecret", "dsecret", "_secret", "-secret"),
)

_QUOTE = r"""\\*["']"""
# A quoted value, plain or inside another string. A cut line may lack the closing quote.
_QUOTED = r"""(?:"((?:[^"\\\n]|\\.)*)|'([^'\n]*)|\\"((?:[^"\\\n]|\\\\\\"|\\[^"\n])*)|\\\\\\"([^"\\\n]*))"""
_BARE = r"""([^\s"'\\,;&)}]+)"""
_QUERY_START = r"(?:[?&]|\\u0026|&amp;)"
_QUERY_VALUE = r"""[^\s"'\\&<>)]"""
_ERROR_START = re.compile(r"[A-Za-z]{1,19}\.?|[0-9]{3}|%[a-z]|.*:|[a-z]+(?:[.-][A-Za-z]+)+")


@dataclass(frozen=True)
class Rule:
    name: str
    hints: tuple[str, ...]  # every match, in lower case, contains one of these
    pattern: str  # the last group that takes part in a match is the secret
    harmless: Callable[[Match], bool] | None = None
    conceal: Callable[[str, str], str] = hide

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        return re.compile(self.pattern)

    def apply(self, text: str) -> str:
        return self._regex.sub(self._replace, text)

    def _replace(self, match: Match) -> str:
        if self.harmless and self.harmless(match):
            return match[0]
        start, end = match.span(match.lastindex or 0)
        text = match.string
        hidden = "\n".join(self.conceal(line, self.name) for line in text[start:end].split("\n"))
        return text[match.start() : start] + hidden + text[end : match.end()]


def _secret(match: Match) -> str:
    return match[match.lastindex or 0]


def _before(match: Match) -> str:
    return match.string[max(0, match.start() - 80) : match.start()]


def _ends_a_word(match: Match) -> bool:
    """As in laughs_per_minute."""
    return _before(match)[-1:].isalpha() and len(match[0]) < 24


def _is_word(match: Match) -> bool:
    return bool(re.fullmatch(r"[A-Za-z][a-z-]{0,19}[.:]?", _secret(match)))


def _is_not_mixed_case(match: Match) -> bool:
    """A digest or a path, where base64 would mix both cases."""
    return _secret(match) in (_secret(match).lower(), _secret(match).upper())


def _is_allowed_env(match: Match) -> bool:
    return match[1] in ENV_NAMES


def _is_setting(match: Match) -> bool:
    return _secret(match) in ("true", "false", "{", "[", "{}", "[]", "|", "|-", ">", ">-")


def _is_wrapped_error(match: Match) -> bool:
    """Go joins errors with colons: `failed to get token: Post "https://..."`."""
    if _is_setting(match) or re.match(r"https?://", _secret(match)):
        return True
    in_sentence = re.search(r"[A-Za-z] \S*$", _before(match))
    return bool(in_sentence and _ERROR_START.fullmatch(_secret(match)))


def _hide_arguments(text: str, rule: str) -> str:
    """Keeps a list's punctuation, whichever way it is quoted."""
    parts = re.split(r'([\s",\\]+)', text)
    words = parts[::2]
    parts[::2] = map(argument, words, ["", *words])
    return "".join(parts)


RULES = (
    Rule(
        "pem",
        ("-----begin",),
        r"-----BEGIN [A-Z0-9 ]+-----(?:[ \t]|\\+[nr])*"
        r"((?:(?:Proc-Type|DEK-Info): [A-Z0-9,-]+|[A-Za-z0-9+/=\\ \t])+)",
        lambda match: not _secret(match).strip("\\nr \t"),
    ),
    Rule("pem", ("ls0tls1crudjti",), r"LS0tLS1CRUdJTi[A-Za-z0-9+/=]*"),
    Rule("pem", ("",), rf"(?m:^{LINE_PREFIX}[ \t]*([A-Za-z0-9+/]{{64}})$)", _is_not_mixed_case),
    Rule(
        "last-applied",
        ("last-applied-configuration",),
        rf"last-applied-configuration(?:{_QUOTE})?[:=][ \t]*(?:{_QUOTED}|(\{{.*))",
    ),
    Rule(
        "github-token",
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "v1."),
        r"(?:gh[pousr]_|github_pat_)[A-Za-z0-9_-]{4,}(?:\.[A-Za-z0-9_-]{4,})*|v1\.[0-9a-f]{40}",
        _ends_a_word,
    ),
    Rule("jwt", ("eyj",), r"eyJ[A-Za-z0-9_-]{4,2000}\.[A-Za-z0-9_-]{2,}(?:\.[A-Za-z0-9_-]*)+"),
    Rule("jit-config", ("eyj",), r"eyJ[A-Za-z0-9+/_-]{16,}=*"),
    Rule(
        "authorization",
        ("authorization", "cookie"),
        rf"(?i:authorization|cookie)(?:{_QUOTE})?[ \t]*[:=][ \t]*(?:\[\]string\{{|\[)?(?:{_QUOTE})?"
        rf"""(?:(?i:bearer|basic|token|digest|negotiate|remoteauth) +)?({MARKER_PATTERN}|[^\n"'\\\]]+)""",
        lambda match: _secret(match).startswith("redacted:") or bool(re.match(r"[a-z]+ [a-z]", _secret(match))),
    ),
    Rule(
        "authorization",
        ("bearer ", "remoteauth ", "basic "),
        r"(?:(?i:bearer)|RemoteAuth|Basic) +([A-Za-z0-9._~+/=-]{8,})",
        _is_word,
    ),
    Rule(
        "url-password",
        ("://",),
        # A password with a raw slash is what makes a URL's parser echo it; a port before a path is no password.
        r"""://([^\s/"]+|[^\s/:@"]+:(?:[0-9]*[^\s0-9/"][^\s"@]{0,200}))@""",
    ),
    Rule("url-password", ("proxy",), r"""(?i:proxy)(?:\\*")?[=:] ?(?:\\*")?([^\s/:@"]{1,100}:[^\s/"]{1,200})@"""),
    Rule("url-password", (" -u ", "--user"), r"""curl [^\n]{0,200}?(?:-u|--user)[ =]["']?[^\s:]+:([^\s"']+)"""),
    Rule(
        "url-signature",
        ("?", "&", "\\u0026"),
        rf"{_QUERY_START}[A-Za-z_-]{{0,30}}(?i:sig|signature|token|key|secret|password|credential|code|auth|jwt|hmac)="
        rf"({_QUERY_VALUE}+)",
    ),
    Rule(
        "url-signature",
        ("?", "&", "\\u0026"),
        rf"{_QUERY_START}([A-Za-z_-]+)=({_QUERY_VALUE}{{24,}})",
        lambda match: match[1] in ("name", "groupName", "agentName", "labelSelector", "fieldSelector", "scope"),
    ),
    Rule("url-signature", ("hooks.slack.com",), r"hooks\.slack\.com/[a-z]+/([A-Za-z0-9/]+)"),
    Rule(
        "cloud-key",
        ("akia", "asia", "aiza", "ya29.", "gocspx-", "q~", "xox", "glpat-", "npm_", "dckr_pat_", "hvs."),
        r"(?:AKIA|ASIA)[A-Z0-9]{16}|(?:AIza|ya29\.|GOCSPX-|xox[abprs]-|glpat-|dckr_pat_|hvs\.)[A-Za-z0-9_.-]{16,}"
        r"|npm_[A-Za-z0-9]{30,}|[A-Za-z0-9_~.]{3}[0-9]Q~[A-Za-z0-9_~.-]{30,}",
    ),
    Rule("misplaced-value", ("strconv.",), rf"strconv\.(?:ParseInt|Atoi): parsing {_QUOTED}"),
    Rule(
        "env-value",
        ("value",),
        rf'name\\*": ?\\*"([A-Za-z0-9_.-]+)\\*", ?\\*"value\\*": ?{_QUOTED}',
        _is_allowed_env,
    ),
    Rule("env-value", ("valuefrom:",), r"Name:([A-Za-z0-9_.-]+),? ?Value:(.{0,4000}?),? ?ValueFrom:", _is_allowed_env),
    Rule(
        "env-value",
        ("=",),
        rf"(?m:^{LINE_PREFIX}[ \t]*(?:\++ )?(?:export |declare -x )?([A-Z_][A-Z0-9_]+|[a-z]+_proxy)=(.+))",
        _is_allowed_env,
    ),
    Rule("env-value", (" -e ", " --env"), rf""" (?:-e |--env[ =])["']?([A-Z_][A-Z0-9_]*)=(?:{_QUOTED}|{_BARE})"""),
    Rule("named-secret", _SECRET_KEY_HINTS, rf"{SECRET_KEY}(?:{_QUOTE})?[ \t]*[:=][ \t]*{_QUOTED}"),
    Rule("named-secret", _SECRET_KEY_HINTS, rf"""{SECRET_KEY} ?= ?([^\s"'\\&]+)""", _is_setting),
    Rule("named-secret", _SECRET_KEY_HINTS, rf"""{SECRET_KEY}:[ \t]*([^\s"'\\]+)""", _is_wrapped_error),
    Rule(
        "named-secret",
        ("token", "secret", "password", "_key"),
        rf"""(?:TOKEN|SECRET|PASSWORD|_KEY)(?:_[A-Z0-9_]{{1,40}})?=(?:{_QUOTED}|([^\s"'\\&]+))""",
    ),
    Rule("named-secret", ('"auth',), rf'"auth\\*": ?{_QUOTED}'),
    Rule("named-secret", ("token ",), r"(?i:token) ([A-Z0-9]{24,}|[0-9a-f]{40})"),
    Rule(
        "named-secret",
        ("--",),
        rf"""--[a-z-]{{0,30}}(?:token|password|jitconfig|secret|api-key|pat)[ =](?:{_QUOTED}|([^\s"'\\-][^\s"'\\]*))""",
    ),
    Rule(
        "argument",
        ('"args', '"command', "args:[", "command:["),
        rf'(?:"(?:args|command)\\*": ?|Args:|Command:)\[((?:{MARKER_PATTERN}|[^\[\]\n]|\[[^\]\n]{{0,200}}\])+)',
        lambda match: _secret(match).startswith("redacted:"),
        _hide_arguments,
    ),
    Rule("github-token", ("",), r"A[A-Z2-7]{28,}"),  # a runner's registration token
)


def redact_inline(text: str) -> str:
    present = set(filter(text.lower().__contains__, _HINTS))
    for rule in RULES:
        if not present.isdisjoint(rule.hints):
            text = rule.apply(text)
    return text


_HINTS = frozenset(hint for rule in RULES for hint in rule.hints)
