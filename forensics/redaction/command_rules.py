"""Secrets on command lines: what a shell traces, a step echoes, and the kubelet quotes from a hook or a probe."""

import re

from forensics.redaction.allowed import argument
from forensics.redaction.keys import HINTS, KEY_END, is_secret
from forensics.redaction.markers import MARKER_PATTERN, hide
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
    "security|nuget": "-[pP] ",
    "set-key-partition-list|nuget|gem": "-k ",
    "codecov": "-t ",
    "signtool|signtool.exe": "/p ",
    "secret set|variable set": "(?:-b ?|--body[ =])",
    "secret|put-parameter": "(?:--value|--secret-string)[ =]",
    "htpasswd": r"-[a-zA-Z]{0,3}b[a-zA-Z]{0,3} (?:[^\s|;&>]+ )+",
    "rabbitmqctl": r"(?:add_user|change_password) [^\s]+ ",
    "smbclient|rpcclient": r"-U ?[^\s%]+%",
}
_USER_PASSWORD = rf"""(?:"[^\s:"]*:([^"]+)|'[^\s:']*:([^']+)|[^\s:]*:{WORD})"""
_SMALL_WORD = re.compile("and|are|flag|for|from|in|instead|is|option|or|the|to|via|was|when|with")
_NO_SECRET_IN_A_TRACE = r"^(?:[0-9a-f]{7,12}|[0-9a-f]{40}|[0-9a-f]{64}|[0-9a-f-]{36})$|^[-/]|:[\w.-]+$|\.[a-z]+$"
_SETS = "(?:config(?:ure)? set|git config|composer config|setx|ENV)(?: --?[a-z]+)* |::set-[a-z]+ name="
_READS_A_SECRET = r"login|chpasswd|passwd|sudo -S|base64 (?:-d|--decode)|kinit|gpg|secret (?:set|create)"


def _is_no_secret(match: Match) -> bool:
    """A flag that takes no value is followed by the next flag."""
    value = secret_of(match)
    return is_placeholder(value) or bool(re.fullmatch("--?[a-z-]+(?:=.*)?|assword(?:-stdin)?|value|id=.*", value))


def _is_no_secret_flag(match: Match) -> bool:
    flag, value = match[1].lstrip("-"), secret_of(match)
    following = " ".join(match.string[match.end(1) : match.end(1) + 60].split()[:3])
    in_sentence = _SMALL_WORD.fullmatch(value) or (is_word(value) and tells_of_trouble(following))
    return _is_no_secret(match) or bool(in_sentence) or not is_secret(flag, value)


def _is_no_secret_setting(match: Match) -> bool:
    return not is_secret(re.split("[:/]", match[1])[-1], secret_of(match))


def _hide_made_up_words(command: str, rule: str) -> str:
    """A commit, an image, a path and a file's name look as made up, and a trace is full of them."""

    def conceal(word: Match) -> str:
        is_known = is_place_or_label(word[0]) or re.search(_NO_SECRET_IN_A_TRACE, word[0])
        return hide(word[0], rule) if is_made_up(word[0]) and not is_known else word[0]

    return re.sub(r"""(?<=[ ='"])[^\s='"]{8,}+=*+(?![^\s'"])""", conceal, command)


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
        ("login ", "setapikey ", "auth", "requirepass ", "unseal ", "securestring ", "identified ", "password '"),
        r"(?:(?:vault|cargo) login|(?i:setapikey)|authtoken|requirepass|snyk auth|operator unseal"
        r"|ConvertTo-SecureString(?: -String)?|(?i:identified(?: with [a-z0-9_]+)? by)"
        rf"|(?:WITH|LOGIN|ENCRYPTED) PASSWORD) {WORD}",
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
    Rule("named-secret", ("sonar.login=",), rf"sonar\.login={WORD}", _is_no_secret),
    Rule(
        "authorization",
        ("-h ", "--header"),
        r"""(?:-H|--header) \\*["']([A-Za-z-]+): ([^\s"'\\]+)""",
        lambda match: match[1].lower().endswith(("-id", "version", "accept", "type")) or not is_made_up(match[2]),
    ),
)

# A shell's trace shows what variables stood for, with no name left beside it.
TRACE_RULE = Rule("argument", ("+ ",), r"^\++ [a-z'][^\s:]*( .*[0-9A-Z].*)", conceal=_hide_made_up_words)
