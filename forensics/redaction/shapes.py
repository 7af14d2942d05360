"""What a value looks like: a word, a name, an error, or something that was made up to be hard to guess."""

import re

from forensics.redaction.markers import MARKER, MARKER_PATTERN

_SHORTEST_PASSWORD = 8
_SHORTEST_RANDOM_RUN = 16
_LONGEST_SAMPLE = 200
# Random letters and digits change their kind every 2.2 characters, and identifiers about every fifth.
_LONGEST_RANDOM_STRETCH = 3.4
_MOST_WORDS_IN_RANDOM = 0.65  # of its length

# A digit and letters of both cases, side by side.
ALL_KINDS = "[a-z][0-9]+[A-Z]|[A-Z][0-9]+[a-z]|[0-9](?:[a-z]+[A-Z]|[A-Z]+[a-z])|(?:[a-z][A-Z]+|[A-Z][a-z]+)[0-9]"

_RUN = re.compile(rf"[A-Za-z0-9]{{{_SHORTEST_PASSWORD},}}")
_STRETCH = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
_SYLLABLES = re.compile(r"[A-Za-z](?=[a-z]{0,2}[aeiou])[a-z]{3,}")
_UNSPEAKABLE = re.compile(r"[b-df-hj-np-tv-xz]{7}|[B-DF-HJ-NP-TV-XZ]{7}|[a-z]{26}|[A-Z]{26}|[A-Z]{6}[a-z]+[A-Z]{2}")
_SYMBOL_INSIDE = re.compile(r"[A-Za-z0-9][!#$%^&*]|[!#$%^&*][A-Za-z0-9]|@(?![a-z0-9-]+[.:]|v[0-9])")
_NUMBERED_WORD = re.compile(r"[a-z]{1,10}[0-9]{1,3}|[0-9]+[A-Za-z]{1,2}|v[0-9]+(?:alpha|beta)[0-9]+|[0-9]{8}T[0-9]+Z?")
# Short words in lower case, joined by dashes or by a namespace's slash. A UUID's last part is too long.
_OBJECT_NAME = re.compile(r"(?:[a-z]+[0-9]{0,3}|k[38]s|e2e)(?:[-/](?>[a-z0-9]{1,10}(?![a-z0-9])|[a-z]+))+")
_PLACE_OR_LABEL = re.compile(
    r"[a-z]+://|\.{0,2}/[a-z_.]+/|0x[0-9a-f]|(?:sha[0-9]+|h1):|sha[0-9]+-|(?:[A-Z]?[a-z]{3,}|macOS)[-/.][A-Za-z]{1,10}[0-9]*[-/.]"
)
_LETTERS = re.compile(r"[A-Za-z]+(?:[-_./'][A-Za-z]+)*")
_SETTING = (
    r"(?i:true|false|yes|no|on|off|none|null|nil|undefined|read|write|ok|\(?(?:not set|unset|empty)\)?)"
    r"|[\^~]?[0-9]{1,3}\.[0-9]{1,3}\.[0-9]{1,3}|/(?:home|var|etc|run|tmp|root|opt|runner)/[\w./-]+"
)
_VARIABLE = (
    r"\$\{?[A-Z_][A-Z0-9_]*\}?|\$\([A-Z_]+\)|\$?\{\{[^{}]*\}\}|<[A-Za-z _-]*>|%[a-z]|<set to the key .*"
    r"|\.(?:spec|metadata|status|data)\.[\w.]+|(?:self|os|var|local|process|settings)\.[A-Za-z_.]+(?:[(\[].*)?"
    r"|str|string|token"
)
_MASK = (
    rf"{MARKER_PATTERN}|\*+|[0-9]+ bytes"
    r"|[\[(]?(?i:redacted|filtered|hidden|masked|sensitive(?: value)?|known after apply)[\])]?"
)
_STANDS_FOR_A_VALUE = re.compile(f"{_SETTING}|{_VARIABLE}|{_MASK}|[^A-Za-z0-9]{{0,3}}")
_TROUBLE = re.compile(
    r"(?i)(?<![a-z0-9])(?:err(?:ors?)?|fail(?:s|ed|ure)?|fatal|cannot|[a-z]{2,6}n't|not|no|nil|unable|forbidden|denied"
    r"|refused|rejected|invalid|incorrect|wrong|bad|expired?|revoked|missing|required|empty|must|unknown|unexpected"
    r"|unauthori[sz]ed|unauthenticated|unavailable|unsupported|malformed|mismatch|illegal|exceeded|timeout|timed out"
    r"|cancell?ed|too (?:short|long|many|weak)|eof|insufficient|disabled|locked|unbound|[45]0[0-9])(?![a-z0-9])"
    r"|(?-i:[a-z](?:Error|Exception))"
)
# How an error starts, other than with a word: a package, a status, a URL, a path.
_ERROR_OPENING = re.compile(
    r"[a-z]+[0-9]{1,3}:|[1-5][0-9][0-9]:?|https?://.*|/[a-z/._-]+:?|(?:[A-Z]+[a-z]+[0-9]*){2,}:"
    r"|[A-Z]{2,8}[0-9]{3,7}:"
)


def is_object_name(value: str) -> bool:
    return bool(_OBJECT_NAME.fullmatch(value))


def is_place_or_label(value: str) -> bool:
    """An address, a path, a digest, or a name with a digest at its end, as a cache's key is."""
    return bool(_PLACE_OR_LABEL.match(value))


def is_word(value: str) -> bool:
    """Letters as people and programs spell them: `timeout`, `i/o`, `NoCredentialProviders`."""
    word = value.strip("()[]<>.,:;!?'\"\\")
    return bool(_LETTERS.fullmatch(word)) and not is_made_up(word)


def is_placeholder(value: str) -> bool:
    """A setting, a mask or a variable's name, where a secret might have stood."""
    return bool(_STANDS_FOR_A_VALUE.fullmatch(value))


def is_made_up(value: str) -> bool:
    """Could be a password or a key, and is no word, number or name."""
    value = MARKER.sub("", value)
    if len(value) < _SHORTEST_PASSWORD or is_object_name(value):
        return False
    if _SYMBOL_INSIDE.search(value) and re.search("[0-9]", value) and re.search("[A-Za-z]", value):
        return "://" not in value and " " not in value
    return any(map(_is_made_up_run, _RUN.findall(value))) or _is_made_up_in_parts(value)


def _is_made_up_run(run: str) -> bool:
    if run.isalpha():
        return _is_jumbled(run) or bool(_UNSPEAKABLE.search(run))
    return not run.isdigit() and not _NUMBERED_WORD.fullmatch(run)


def _is_made_up_in_parts(value: str) -> bool:
    """As in `Xk2-9dL_q0z`, where a name would have words between its dashes."""
    if re.search("[A-Za-z][0-9]{1,3}[A-Za-z]{1,3}[0-9]{1,3}[A-Za-z]", value):
        return True
    parts = re.split("[-_+/=.~]+", value)
    mixed = [part for part in parts if len(_STRETCH.findall(part)) > 2 and part not in (part.lower(), part.upper())]
    return len(mixed) > 1 and _is_jumbled("".join(parts))


def is_random(run: str) -> bool:
    """Letters and digits that only a generator would write."""
    return len(run) >= _SHORTEST_RANDOM_RUN and bool(re.search(ALL_KINDS, run[:_LONGEST_SAMPLE])) and _is_jumbled(run)


def _is_jumbled(run: str) -> bool:
    has_both_cases = run not in (run.lower(), run.upper())
    if not has_both_cases or len(run) >= _LONGEST_RANDOM_STRETCH * len(_STRETCH.findall(run)):
        return False
    return len("".join(_SYLLABLES.findall(run))) < _MOST_WORDS_IN_RANDOM * len(run)


def is_sentence(text: str) -> bool:
    """Nothing but words and small numbers."""
    return all(is_word(word) or re.fullmatch(r"[0-9]{1,3}[.,:]?", word) for word in text.split())


def tells_of_trouble(text: str) -> bool:
    return bool(_TROUBLE.search(text))


def opens_like_an_error(text: str) -> bool:
    first = next(iter(text.split(maxsplit=1)), "").partition('"')[0]
    return is_word(first) or bool(_ERROR_OPENING.fullmatch(first) and not is_random(first.rstrip(":")))


def reads_as_error(text: str) -> bool:
    """A sentence that complains, such as `authentication failed for user bob`."""
    return opens_like_an_error(text) and tells_of_trouble(text)


def is_plain_error(text: str) -> bool:
    words = text.split()
    return len(words) > 1 and reads_as_error(text) and not any(map(is_made_up, words))
