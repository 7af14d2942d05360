"""Secrets that one line gives away, in the order in which they are looked for."""

import re

from forensics.redaction.allowed import argument, is_object_name
from forensics.redaction.env_rules import ENV_RULES
from forensics.redaction.markers import MARKER_PATTERN, hide
from forensics.redaction.rule import BARE, LINE_PREFIX, QUOTE, QUOTED, WORD, Match, Rule, secret_of

SECRET_KEY = (
    r"(?:(?i:token|passw(?:or)?d|passphrase|jit_?config|credentials?|connection_?string|dockerconfigjson"
    r"|(?:api|access|account|private|secret|signing|license)[_-]?key|client-key-data"
    r"|(?:client|app|api|webhook|shared)[_-]?secret)|_SECRET|_PAT|_PASS|_auth)"
)
_SECRET_KEY_HINTS = (
    *("token", "pass", "jitconfig", "jit_config", "credential", "connection", "dockerconfig", "key", "_pat", "_auth"),
    *("tsecret", "psecret", "isecret", "ksecret", "dsecret", "_secret", "-secret"),
)

_QUERY_START = r"(?:[?&]|\\u0026|&amp;)"
_QUERY_VALUE = r"""[^\s"'\\&<>)]"""
_GAP = r"(?:[ \t]|\\+[nt])+"
_USER_PASSWORD = r"""[^\s:]+:([^\s"']+)"""
# Go cuts a URL at a `#` before it echoes it, so a password may come without its `@`.
_UNPARSED_USER = re.compile(
    r"(?:[a-z0-9]+://|(?![a-z0-9]+://))([^\s/:\[]*:.*)@(?!sha256:)|[a-z0-9]+://[^\s/:\[]*:(?![0-9]*(?:/|$))(.+)"
)
_ERROR_START = re.compile(r"[A-Za-z]{1,19}\.?|[0-9]{3}|%[a-z]|.*:|[a-z]+(?:[.-][A-Za-z]+)+")


def _before(match: Match) -> str:
    return match.string[max(0, match.start() - 80) : match.start()]


def _ends_a_word(match: Match) -> bool:
    """As in laughs_per_minute."""
    return _before(match)[-1:].isalpha() and len(match[0]) < 24


def _is_word(match: Match) -> bool:
    return bool(re.fullmatch(r"[A-Za-z][a-z-]{0,19}[.:]?", secret_of(match)))


def _is_not_mixed_case(match: Match) -> bool:
    """A digest or a path, where base64 would mix both cases."""
    return secret_of(match) in (secret_of(match).lower(), secret_of(match).upper())


def _is_setting(match: Match) -> bool:
    return secret_of(match) in ("true", "false", "{", "[", "{}", "[]", "|", "|-", ">", ">-")


def _is_wrapped_error(match: Match) -> bool:
    """Go joins errors with colons: `failed to get token: Post "https://..."`."""
    if _is_setting(match) or re.match(r"https?://", secret_of(match)):
        return True
    in_sentence = re.search(r"[A-Za-z] \S*$", _before(match))
    return bool(in_sentence and _ERROR_START.fullmatch(secret_of(match)))


def _is_name_or_setting(match: Match) -> bool:
    return _is_setting(match) or is_object_name(secret_of(match))


def _is_working_directory(match: Match) -> bool:
    return match[0].startswith("PWD=/") or bool(re.match(r"/(?:home|runner|tmp|__w)(?:/|$)", secret_of(match)))


def _hide_user(url: str, rule: str) -> str:
    found = _UNPARSED_USER.match(url)
    if not found:
        return url
    start, end = found.span(found.lastindex or 0)
    return url[:start] + hide(url[start:end], rule) + url[end:]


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
        lambda match: not secret_of(match).strip("\\nr \t"),
    ),
    Rule("pem", ("ls0tls1crudjti",), r"LS0tLS1CRUdJTi[A-Za-z0-9+/=]*"),
    Rule("pem", ("",), rf"(?m:^{LINE_PREFIX}[ \t]*([A-Za-z0-9+/]{{64}})$)", _is_not_mixed_case),
    Rule(
        "last-applied",
        ("last-applied-configuration",),
        rf"last-applied-configuration(?:{QUOTE})?[:=][ \t]*(?:{QUOTED}|(\{{.*))",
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
        rf"(?i:authorization|cookie)(?:{QUOTE})?[ \t]*[:=][ \t]*(?:\[\]string\{{|\[)?(?:{QUOTE})?"
        rf"""(?:(?i:bearer|basic|token|digest|negotiate|remoteauth) +)?({MARKER_PATTERN}|[^\n"'\\\]]+)""",
        lambda match: secret_of(match).startswith("redacted:") or bool(re.match(r"[a-z]+ [a-z]", secret_of(match))),
    ),
    Rule(
        "authorization",
        ("bearer ", "remoteauth ", "basic "),
        r"(?:(?i:bearer)|RemoteAuth|Basic) +([A-Za-z0-9._~+/=-]{8,})",
        _is_word,
    ),
    Rule("url-password", ("parse ", " url "), rf"(?:parse|proxy https? url) {QUOTED}", conceal=_hide_user),
    Rule(
        "url-password",
        ("invalid port ", "invalid url escape "),
        rf"invalid (?:port|URL escape) {QUOTED}",
        lambda match: not secret_of(match).startswith((":", "%")),
    ),
    Rule(
        "url-password",
        ("://",),
        # A password with a raw slash is what makes a URL's parser echo it; a port before a path is no password.
        r"""://([^\s/"]+|[^\s/:@"]+:(?:[0-9]*[^\s0-9/"][^\s"@]{0,200}))@""",
    ),
    Rule("url-password", ("proxy",), r"""(?i:proxy)(?:\\*")?[=: ] ?(?:\\*")?([^\s/:@"\[]{1,100}:[^\s/"]{1,200})@"""),
    Rule("url-password", ("curl ",), rf"curl (?:[^\n]{{0,200}}? )??(?:-[a-zA-Z]*[uU] ?|--user[ =]){_USER_PASSWORD}"),
    Rule("url-password", ("--proxy-user",), rf"--proxy-user[ =]{_USER_PASSWORD}"),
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
    Rule("misplaced-value", ("strconv.",), rf"strconv\.(?:ParseInt|Atoi): parsing {QUOTED}"),
    *ENV_RULES,
    Rule(
        "named-secret",
        ("pwd", "password"),
        r"""; ?(?i:pwd|password)=(\{[^}\n]*\}|[^\s;"'\\][^;"\\\n]*)""",  # a connection string's may hold spaces
        _is_working_directory,
    ),
    Rule("named-secret", ("pwd",), rf"(?i:pwd)(?: ?=|{QUOTE}:) ?{WORD}", _is_working_directory),
    Rule(
        "named-secret",
        ("password:", "passphrase:"),
        rf"""(?m:^{LINE_PREFIX}[ \t]*[A-Za-z_]*(?i:password|passphrase): +([^\s"'\\].*))""",
        _is_setting,
    ),
    Rule("named-secret", _SECRET_KEY_HINTS, rf"{SECRET_KEY}(?:{QUOTE})?[ \t]*[:=][ \t]*{QUOTED}"),
    Rule("named-secret", _SECRET_KEY_HINTS, rf"""{SECRET_KEY} ?= ?([^\s"'\\&]+)""", _is_setting),
    Rule("named-secret", _SECRET_KEY_HINTS, rf"""{SECRET_KEY}:[ \t]*([^\s"'\\]+)""", _is_wrapped_error),
    Rule(
        "named-secret",
        ("token", "secret", "password", "_key"),
        rf"""(?:TOKEN|SECRET|PASSWORD|_KEY)(?:_[A-Z0-9_]{{1,40}})?=(?:{QUOTED}|([^\s"'\\&]+))""",
    ),
    Rule(
        "named-secret",
        ("secret",),
        rf"""["'][Ss]ecret{QUOTE} ?: ?{QUOTED}|(?:(?:(?m:^)[ \t]*|[{{,] ?)secret: |(?:(?m:^)|[ ;])secret=)"""
        rf"(?:{QUOTED}|{BARE})",
        _is_name_or_setting,
    ),
    Rule(
        "named-secret",
        ("login ", "sshpass "),
        rf"(?:login(?: +[^\s;|&]+){{0,12}}?|sshpass) +-p(?:assword)?[ =]*{WORD}",
    ),
    Rule("named-secret", ("login ",), rf"echo (?:-n )?{WORD}(?:{QUOTE})? ?\| ?(?:[a-z]+ ){{1,3}}login "),
    Rule(
        "named-secret",
        ("config set ", "configure set "),
        rf"config(?:ure)? set [^\s=]{{0,200}}(?i:key|token|secret|password|_auth) +{WORD}",
    ),
    Rule(
        "named-secret",
        ("<",),
        r"<[A-Za-z:_.-]{0,40}(?i:password|passphrase|secret|token|(?:api|access|private|secret)_?key)"
        r"(?: [^<>\n]{0,200})?>(?:<!\[CDATA\[(.*?)(?:\]\]>|(?m:$))|([^<\n]+)</|([^\s<][^<\n]*))",
    ),
    Rule(
        "named-secret",
        ("password",),  # .netrc, on one line and with a line for each key
        rf"(?:(?:machine{_GAP}[^\s\\]+|default){_GAP}login|machine){_GAP}[^\s\\]+{_GAP}password{_GAP}{WORD}",
    ),
    Rule(
        "named-secret",
        ("password",),
        rf"(?m:^{LINE_PREFIX}[ \t]*(?:login \S+ +)?password[ \t]+(\S+)[ \t]*$)",
        lambda match: secret_of(match) in ("required", "expired", "incorrect", "changed"),
    ),
    Rule("named-secret", ('"auth',), rf'"auth\\*": ?{QUOTED}'),
    Rule("named-secret", ("token ",), r"(?i:token) ([A-Z0-9]{24,}|[0-9a-f]{40})"),
    Rule(
        "named-secret",
        ("--",),
        rf"""--[a-z-]{{0,30}}(?:token|password|jitconfig|secret|api-key|pat)[ =](?:{QUOTED}|([^\s"'\\-][^\s"'\\]*))""",
    ),
    Rule(
        "argument",
        ('"args', '"command', "args:[", "command:["),
        rf'(?:"(?:args|command)\\*": ?|Args:|Command:)\[((?:{MARKER_PATTERN}|[^\[\]\n]|\[[^\]\n]{{0,200}}\])+)',
        lambda match: secret_of(match).startswith("redacted:"),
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
