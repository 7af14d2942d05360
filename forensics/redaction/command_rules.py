"""Secrets on command lines: what a shell traces, a step echoes, and the kubelet quotes from a hook or a probe."""

import re

from forensics.redaction.allowed import argument
from forensics.redaction.keys import HINTS, KEY_END, is_secret
from forensics.redaction.markers import MARKER_PATTERN
from forensics.redaction.rule import QUOTE, WORD, Match, Rule, secret_of
from forensics.redaction.shapes import is_made_up, is_place_or_label, is_placeholder, is_word, tells_of_trouble

_SOME_WORDS = r"(?: +[^\s;|&]+){0,24}?"
_NEXT_ARGUMENT = rf"(?: +|{QUOTE}, ?)"  # on a command line or in a list
# A program, and what comes right before the secret among its arguments.
_SECRET_AFTER = {
    "mysql|mysqldump|mysqladmin|mariadb|mariadb-dump|7z|7za|unrar": "-p",
    "login|sshpass|twine|mongo|mongosh|mongodump|mongorestore|cqlsh|ansible-vault": "-p(?:assword)?[ =]*",
    "sqlcmd|bcp|ipmitool|zip|unzip|mosquitto_pub|mosquitto_sub|ssh-keygen": "-[PN] ",
    "redis-cli|valkey-cli": "(?:-a|AUTH|auth) ",
    "ldapsearch|ldapadd|ldapmodify|ldapwhoami": "-w ",
    "openssl": "(?:-[kK] |pass:)",
    "security|nuget|gem": "-[kpP] ",
    "signtool|signtool.exe": "/p ",
    "secret set|variable set": "(?:-b ?|--body[ =])",
    "secret": "(?:--value|--secret-string)[ =]",
    "htpasswd": r"-[a-zA-Z]{0,3}b[a-zA-Z]{0,3} (?:-[a-zA-Z]+ )*(?:[^\s]*[./][^\s]* )?[^\s]+ ",
    "rabbitmqctl": r"(?:add_user|change_password) [^\s]+ ",
    "smbclient|rpcclient": r"-U ?[^\s%]+%",
}
_USER_PASSWORD = rf"""(?:"[^\s:"]*:([^"]+)|'[^\s:']*:([^']+)|[^\s:]*:{WORD})"""
_SETS = "(?:config(?:ure)? set|git config|composer config|setx|ENV)(?: --?[a-z]+)* |::set-[a-z]+ name="
_READS_A_SECRET = r"login|chpasswd|passwd|sudo -S|base64 (?:-d|--decode)|kinit|gpg|secret (?:set|create)"


def _is_no_secret(match: Match) -> bool:
    """A flag that takes no value is followed by the next flag."""
    value = secret_of(match)
    return is_placeholder(value) or bool(
        re.fullmatch("--?[a-z-]+(?:=.*)?|assword(?:-stdin)?|string|value|id=.*", value)
    )


def _is_no_secret_flag(match: Match) -> bool:
    flag, value = match[1].lstrip("-"), secret_of(match)
    in_sentence = is_word(value) and tells_of_trouble(" ".join(match.string[match.end(1) :][:60].split()[:3]))
    return _is_no_secret(match) or in_sentence or not is_secret(flag, value)


def _is_no_secret_setting(match: Match) -> bool:
    return not is_secret(re.split("[:/]", match[1])[-1], secret_of(match))


def _is_no_mention(match: Match) -> bool:
    """A Secret's name is of one case."""
    value = secret_of(match).rstrip(".,:;)")
    if not is_made_up(value) or "=" in value.rstrip("=") or re.match("[A-Za-z]+[:(]", value):
        return True
    is_name = match[1].lower() in ("secret", "key") and re.fullmatch("[a-z0-9./-]*[-./][a-z0-9./-]*", value)
    return bool(is_name) or is_place_or_label(value)


def _hide_arguments(text: str, rule: str, before_first: str | None = "") -> str:
    """Keeps a list's punctuation, whichever way it is quoted."""
    parts = re.split(r'([\s",\\]+)', text)
    words = parts[::2]
    parts[::2] = map(argument, words, [before_first, *words])
    return "".join(parts)


def _hide_command(text: str, rule: str) -> str:
    return _hide_arguments(text, rule, None)


COMMAND_RULES = (
    Rule(
        "url-password",
        ("curl ", "http ", "etcdctl "),
        r"(?:curl (?:[^\n]{0,400}? )??-[a-zA-Z]*[uU] ?|(?:curl|etcdctl) (?:[^\n]{0,400}? )??--user[ =]|http -a )"
        + _USER_PASSWORD,
        trigger="curl |--user[ =]|http -a ",
    ),
    Rule("url-password", ("--proxy-user", "creds"), rf"--(?:proxy-user|(?:src-|dest-)?creds)[ =]{_USER_PASSWORD}"),
    Rule("authorization", ("curl ",), rf"curl (?:[^\n]{{0,400}}? )??(?:-b|--cookie) {WORD}", trigger="curl "),
    *(
        Rule(
            "named-secret",
            tuple(programs.split("|")),
            rf"(?<![A-Za-z0-9_-])(?:{programs}){_SOME_WORDS} +{flag}{WORD}",
            _is_no_secret,
            trigger=f" {flag}",
        )
        for programs, flag in _SECRET_AFTER.items()
    ),
    Rule(
        "named-secret",
        (
            "login ",
            "setapikey ",
            "authtoken ",
            "requirepass ",
            "snyk auth ",
            "securestring ",
            "identified ",
            "password '",
        ),
        r"(?:(?:vault|cargo) login|(?i:setapikey)|authtoken|requirepass|snyk auth|ConvertTo-SecureString(?: -String)?"
        rf"|(?i:identified(?: with [a-z0-9_]+)? by)|(?:WITH|LOGIN|ENCRYPTED) PASSWORD) {WORD}",
        _is_no_secret,
    ),
    Rule(
        "named-secret",
        ("|",),
        rf"(?:echo(?: -[ne]+)?|printf(?: [\"']?%s(?:\\n)?[\"']?)?) {WORD}(?:{QUOTE})? ?\| ?(?:[a-z]+ ){{0,3}}"
        rf"(?:{_READS_A_SECRET})",
        _is_no_secret,
        trigger=rf"\| ?(?:[a-z]+ )*(?:{_READS_A_SECRET})",
    ),
    Rule("named-secret", ("<<<",), rf"(?:{_READS_A_SECRET})[^\n<]{{0,200}}<<< ?{WORD}", _is_no_secret, trigger="<<<"),
    Rule(
        "named-secret",
        ("--from-literal",),
        rf"""--from-literal[ =](?:"[^\s=]+=([^"]+)|'[^\s=]+=([^']+)|[^\s=]+={WORD})""",
    ),
    Rule(
        "named-secret",
        ("add-mask", "issecret=true"),
        r"(?:::add-mask::|##\[add-mask\]|issecret=true[^\]]*\])(.+)",
        _is_no_secret,
    ),
    Rule(
        "named-secret",
        (" set ", "config ", "::set-", "setx ", "env "),
        rf"(?:{_SETS})([^\s=]{{0,200}}{KEY_END})(?: +|::){WORD}",
        _is_no_secret_setting,
        trigger=_SETS,
    ),
    Rule(
        "named-secret",
        HINTS,
        rf"(?<![A-Za-z0-9_-])(--?[A-Za-z_.-]{{0,40}}{KEY_END}){_NEXT_ARGUMENT}{WORD}",
        _is_no_secret_flag,
        trigger=rf"""(?:^|[^A-Za-z0-9_-])-[A-Za-z_.-]*{KEY_END}["'\\ ]""",
    ),
    Rule(
        "named-secret",
        ("-p", "-w", "-a", "-k", "-t"),
        rf"""(?:^|[ "'\[])-[pPwakt]{_NEXT_ARGUMENT}{WORD}""",
        lambda match: not is_made_up(secret_of(match)) or re.search("[/:=]|^[0-9a-f]+$", secret_of(match)),
    ),
    Rule(
        "argument",
        ('"args', '"command', "args:[", "command:[", "'args", "'command", '"cmd', '"entrypoint'),
        rf"""(?:["'](?:args|command|Cmd|Entrypoint){QUOTE}: ?|[Aa]rgs:|[Cc]ommand:)"""
        rf"\[((?:{MARKER_PATTERN}|[^\[\]\n]|\[[^\]\n]{{0,200}}\])+)",
        lambda match: secret_of(match).startswith("redacted:"),
        _hide_arguments,
    ),
    Rule(
        "argument",
        ("lifecycle hook", "exec [", "command "),
        r"lifecycle hook \(\[(.*?)(?:\]\) for [Cc]ontainer|$)|: +exec \[(.*?)(?:\] delay=|$)"
        r"""|command '(.{0,2000}?)' (?:exited with|timed out)|command \\*"(.{0,2000}?)\\*" timed out""",
        conceal=_hide_command,
    ),
)

# Prose and tables name a secret without a colon: `invalid token Xk29dLq0zP`.
MENTION_RULE = Rule(
    "named-secret",
    ("token", "pass", "secret", "key", "credential"),
    rf"((?i:token|passw(?:or)?d|passphrase|secret|key|credentials?))(?:{QUOTE},)?"
    rf"(?: (?:is|was|of|to|now|set|provided|supplied|used|value|for [^\s:]{{1,40}})){{0,3}}:?[ \t]*[ \t(]{WORD}",
    _is_no_mention,
    trigger=r"(?i:token|passw(?:or)?d|passphrase|secret|key|credentials?)"
    r"""(?:\\*["'],)?(?: (?:is|was|of|to|now|set|provided|supplied|used|value|for [^\s:]+))*:?[ \t(]+\\*["']?"""
    r"""(?:[^\s"']*(?:[a-z][A-Z]|[A-Z0-9][A-Z0-9]|[!@#$%^&*])|[A-Za-z]*[0-9])""",
)
