"""Makes text from logs and jobs do nothing in any chat.

Each service has its own escapes, and some have none. So whatever one of them acts on becomes a character that looks
like it.
"""

import re

from forensics.render.terminal import inert, one_line

_LOOKALIKES = str.maketrans("@<>`~\\", "＠‹›'∼∖")
_ACTIVE_IN_PLACES = (
    # Emphasis needs a pair. One alone stays, since people copy names such as _work and *.example.com.
    (re.compile(r"(?<![^\W_])_(?=.*[^\s/_]_+(?![^\W_]))"), "＿"),
    (re.compile(r"^\*|\*(?=.*\*)"), "∗"),
    (re.compile(r"\](?=[(:\[])"), "］"),  # a labelled link
    (re.compile(r"\|\|"), "¦¦"),  # a spoiler
    (re.compile(r"&(?=#?\w+;)"), "＆"),
    (re.compile(r"(?<!\w)#"), "＃"),  # a channel or a heading
    (re.compile(r"(?<=mailto):|(?<!\w):(?=[\w+-]+:)", re.IGNORECASE), "꞉"),  # a link or an emoji
)
_ADDRESS = re.compile(r"(?://(?=[\w\[%])|\bwww\.)[^\s/]*", re.IGNORECASE)
_HOST_DOT = re.compile(r"(?<=\w)\.(?=[^\W\d_]{2})")
_ACTS_EVEN_AS_CODE = re.compile(
    r"(?<!\w)@[\w&]|@(?:here|everyone|channel|all)\b|<(?:[!@#]|/?at\b|users/)|`|(?:https?|ftp)://", re.IGNORECASE
)
_ACTS_AS_PROSE = re.compile(r"[*~\\<\n]|(?<![^\W_])_|\]\(|&#?\w+;|  ")


def words(text: str) -> str:
    text = one_line(text).translate(_LOOKALIKES)
    for pattern, replacement in _ACTIVE_IN_PLACES:
        text = pattern.sub(replacement, text)
    return _ADDRESS.sub(lambda found: found[0].replace("//", "∕∕").replace(".", "(.)"), text)


def name(text: str) -> str:
    """Anyone who can open a pull request can name a job, so not even a bare host name in it may become a link."""
    return _HOST_DOT.sub("(.)", words(text).replace("*", "∗"))


def can_be_quoted(command: str, *, as_prose: bool) -> bool:
    """A command goes out exactly as it is, or not at all."""
    acts = _ACTS_EVEN_AS_CODE.search(command) or (as_prose and _ACTS_AS_PROSE.search(command))
    return not acts and inert(command) == command
