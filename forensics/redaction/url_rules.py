"""Secrets in addresses and in HTTP's headers."""

import re
from urllib.parse import unquote

from forensics.redaction.markers import MARKER_PATTERN, hide
from forensics.redaction.rule import QUOTE, QUOTED, Match, Rule, secret_of
from forensics.redaction.shapes import is_made_up, is_placeholder, is_word, reads_as_error

AUTH_SCHEME = "(?i:bearer|basic|token|digest|negotiate|remoteauth)"

_QUERY_START = r"(?:[?&]|\\u0026|&amp;)"
_QUERY_VALUE = r"""(?:[^\s"'\\&<>)]|['()][A-Za-z0-9])"""
_LISTS_THINGS = ("name", "groupName", "agentName", "labelSelector", "fieldSelector", "scope", "filters")
# Go cuts a URL at a `#` before it echoes it, so a password may come without its `@`.
_UNPARSED_USER = re.compile(
    r"(?:[a-z0-9]+://|(?![a-z0-9]+://))([^\s/:\[]*:.*)@(?!sha256:)|[a-z0-9]+://[^\s/:\[]*:(?![0-9]*(?:/|$))(.+)"
)


def _hide_user(url: str, rule: str) -> str:
    found = _UNPARSED_USER.match(url)
    if not found:
        return url
    start, end = found.span(found.lastindex or 0)
    return url[:start] + hide(url[start:end], rule) + url[end:]


def _is_no_header(match: Match) -> bool:
    """As in `Authorization: Failed to authenticate`. An unknown scheme is a word too, and its secret is none."""
    value = secret_of(match)
    if value.startswith("redacted:") or is_placeholder(value.strip()):
        return True
    words = value.split(maxsplit=3)[:3]
    is_sentence = reads_as_error(value) or bool(re.match("[a-z]+ [a-z]+( |$)", value))
    return not match[1] and is_sentence and not any(map(is_made_up, words)) and "=" not in "".join(words[:2])


def _is_no_login(match: Match) -> bool:
    return secret_of(match) == "git" or match.string.startswith("sha256:", match.end())


def _is_no_database_login(match: Match) -> bool:
    """`serviceAccount:ci@example.iam` and `node:20@sha256:` have no port, and no password."""
    host = match.string[match.end() : match.end() + 100]
    if host.startswith("sha256:"):
        return True
    return not (is_made_up(secret_of(match)) or re.match(r"(?:tcp6?|unix)?\(|[\w.-]+:[0-9]{2,5}(?![\w-])", host))


def _is_plain_parameter(match: Match) -> bool:
    """As in `status_code=503` and `sort_key=name`."""
    value = secret_of(match)
    is_vague = match[1].lower().endswith(("code", "key", "auth")) and not re.search("(?i)api|access|secret", match[1])
    return is_placeholder(value) or (is_vague and (is_word(value) or bool(re.fullmatch("[0-9]{1,3}[,.:]?", value))))


def _is_plain_long_parameter(match: Match) -> bool:
    return match[1] in _LISTS_THINGS or not is_made_up(unquote(match[2]))


URL_RULES = (
    Rule(
        "authorization",
        ("authorization", "cookie"),
        rf"(?i:authorization|cookie)(?:{QUOTE})?\]?[ \t]*(?:=>|[:=])[ \t]*(?:\[\]string\{{|\[)?(?:{QUOTE})?"
        rf"""({AUTH_SCHEME} +)?((?:{MARKER_PATTERN}|=\\*"[^\s"\\,}}][^"\\]*\\*"|[^\n"'\\\]]|['\]][A-Za-z0-9])+)""",
        _is_no_header,
    ),
    Rule(
        "authorization",
        ("bearer ", "remoteauth ", "basic "),
        r"""(?:(?i:bearer)|RemoteAuth|Basic) +([A-Za-z0-9._~+/=-][^\s"'\\]{6,}[A-Za-z0-9=_-])""",
        lambda match: (
            is_word(secret_of(match)) or re.match("[a-z_]{1,20}=[^=]|(?:realm|error|scope)=", secret_of(match))
        ),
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
        ("@",),
        # A password with a raw slash is what makes a URL's parser echo it; a port before a path is no password.
        r""":(?://|\\/\\/)([^\s/"]+|[^\s/:@"]*:(?:[0-9]*[^\s0-9/"][^\s"@]{0,200}))@""",
        _is_no_login,
    ),
    Rule("url-password", ("proxy",), r"""(?i:proxy)(?:\\*")?[=: ] ?(?:\\*")?([^\s/:@"\[]{1,100}:[^\s/"]{1,200})@"""),
    Rule(
        "url-password",
        ("@",),
        r"""[A-Za-z0-9]:([^\s/"\\]{1,200})@""",
        _is_no_database_login,
        trigger=r':[^\s/"]+@[^s]|:[^\s/"]+@s[^h]',
    ),
    Rule("url-password", ("@tcp(",), r"""[A-Za-z0-9]:([^\s":]{1,200})@tcp\(""", trigger=r"@tcp\("),
    Rule("url-password", ("thin:", "sqlplus "), r"""(?:thin:|sqlplus (?:-[A-Za-z]+ )*)[A-Za-z0-9_]+/([^\s"]+)@"""),
    Rule(
        "url-signature",
        ("?", "&", "\\u0026"),
        rf"{_QUERY_START}([A-Za-z_-]{{0,30}}(?i:sig|signature|token|key|secret|password|credential|code|auth|jwt|hmac))="
        rf"({_QUERY_VALUE}+)",
        _is_plain_parameter,
    ),
    Rule(
        "url-signature",
        ("?", "&", "\\u0026"),
        rf"{_QUERY_START}([A-Za-z_-]+)=({_QUERY_VALUE}{{24,}})",
        _is_plain_long_parameter,
    ),
    Rule(
        "url-signature",
        ("hooks", "webhook", "/bot"),
        r"(?:hooks\.(?:slack|zapier)\.com/[a-z]+/|discord(?:app)?\.com/api/webhooks/|office(?:365)?\.com/webhook[a-z0-9]*/"
        rf"|telegram\.org/bot)({_QUERY_VALUE}+)",
    ),
    Rule(
        "url-signature",
        ("hook",),
        rf"://[^\s\"]{{1,200}}?/(?:web)?hooks?/({_QUERY_VALUE}+)",
        lambda match: not is_made_up(secret_of(match)),
        trigger="/(?:web)?hooks?/[A-Za-z0-9]",
    ),
)
