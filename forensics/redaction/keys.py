"""What a key's name says about its value."""

import re
from collections.abc import Callable
from functools import lru_cache

from forensics.redaction.shapes import is_made_up, is_object_name, is_place_or_label, is_placeholder, is_word

# A new word for a secret joins _WORDS and HINTS, so that it is looked at, and _A_SECRET if any value of it is one.
_WORDS = (
    "token|secret|pass(?:w(?:or)?d|phrase|code)?|pwd?|psw|key|cred(?:ential)?s?|auth|pat|pin|otp|psk|jwt|bearer|salt"
    "|signature|jit_?config|connection_?string|dockerconfigjson|dockercfg"
)
HINTS = (
    *("token", "secret", "pass", "pw", "psw", "key", "cred", "auth", "pat", "pin", "otp", "psk", "jwt", "bearer"),
    *("salt", "signature", "jit", "connection", "dockerc", "sess"),
)
# The end of each key that may name a secret. `secretName`, which ARC logs all the time, is not among them.
KEY_END = (
    rf"(?:(?i:{_WORDS})|sessionid|_session|SESS(?:ION)?ID)(?:[_.-][A-Za-z0-9_.-]{{1,40}}|[0-9]{{1,3}}|s"
    r"|Value|Data|Base[0-9]{0,2}|B64|Hash|String|Text|Pem|PEM|Json|JSON|Confirm[a-z]{0,5})?"
)

# They are plain words too, so in a sentence they say less than in `pass=...`.
SHORT_KEYS = "pass|pw|psw|pat|creds?|psk|otp|pin|auth"

_NAME_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
_ABOUT_A_SECRET = (
    r"_(?:names?|ref|refs|files?|path|dir|type|kind|ttl|expir[a-z]+|at|in|count|size|length|env|var|stdin|mode|method"
    r"|policy|provider|source|version|namespace|enabled|required|error|status|helper|store|format|algorithm|seconds"
    r"|timeout|user|username|host|endpoint|server|go|js|py|rb|cs|ts|rs|sh|java|yaml|yml|txt)$"
    r"|(?:public|pub|topology|cache|primary|foreign|partition|sort|object|host|label|idempotency|restore)_?keys?$"
    r"|(?:token|client|key|request)_id$|public_key_token$"
)
_FORM = r"(?:_(?:value|data|base|b|hash|string|text|plain|pem|json|raw|confirm[a-z]*|new|old|prod|dev|test|[0-9]+))*$"
_KEY_KINDS = (
    "api|access|account|private|priv|secret|signing|licen[sc]e|ssh|deploy|encryption|master|auth|service|db|database"
    "|client|app|application|gpg|pgp|tls|ssl|rsa|admin|shared|subscription|session|hmac|storage|unseal|routing|write"
)
_A_SECRET = (
    r"(?:token|passw(?:or)?ds?|passphrase|passcode|pwd|jit_?config|credentials?|connection_?string|dockerconfigjson"
    rf"|dockercfg|sess(?:ion)?id|^_[a-z]+_session|(?:{_KEY_KINDS})_?keys?|secret|secret_id"
    r"|_(?:pass|pw|psw|pat|creds?|psk|otp|pin)"
    rf"|(?:store|key|db|require|user|root|admin|ssh|smtp|src|dest)pass|^_auth|^auth_token){_FORM}"
)


def _unless_placeholder(value: str) -> bool:
    return not is_placeholder(value)


def _unless_object_name(value: str) -> bool:
    return not is_placeholder(value) and not is_object_name(value)


def _unless_dns_name(value: str) -> bool:
    return not is_placeholder(value) and not re.fullmatch("[a-z0-9][a-z0-9./-]*", value)


def _unless_word(value: str) -> bool:
    is_plain = is_word(value) or re.fullmatch(r"[0-9.]{1,3}[,.;]?|(?:https?:/)?/.*", value)
    return _unless_object_name(value) and not is_plain


def _if_made_up(value: str) -> bool:
    return is_made_up(value) and not is_place_or_label(value)


def _never(value: str) -> bool:
    return False


# The first that matches the key's words, in lower case and joined by underscores, decides.
_MEANINGS: tuple[tuple[str, Callable[[str], bool]], ...] = (
    (_ABOUT_A_SECRET, _never),
    (r"(?:config|pull|existing|tls|proxy|kubernetes|runner)_secrets?$", _unless_dns_name),
    (r"^secret$", _unless_object_name),
    (_A_SECRET, _unless_placeholder),
    (rf"^(?:{SHORT_KEYS})$|(?:^|_)(?:auth|salt|secrets)$", _unless_word),
    (rf"(?:^|_)(?:{_WORDS})s?(?:_|$)|key$", _if_made_up),
)


@lru_cache(4096)
def _meaning(key: str) -> Callable[[str], bool]:
    words = "_" * key.startswith("_") + "_".join(_NAME_PART.findall(key)).lower()
    meaning = next((meaning for pattern, meaning in _MEANINGS if re.search(pattern, words)), _never)
    # A variable's name may go on after the telling word: DEPLOY_TOKEN_EU.
    is_variable = key.isupper() and re.search("(?:TOKEN|SECRET|PASSWORD|_KEY)(?:_|$)", key)
    return _unless_placeholder if is_variable and meaning is not _never else meaning


def names_a_secret(key: str) -> bool:
    """Whatever it holds."""
    return _meaning(key) is _unless_placeholder


def may_hold_secrets(key: str) -> bool:
    return _meaning(key) is not _never


def is_secret(key: str, value: str) -> bool:
    return _meaning(key)(value)
