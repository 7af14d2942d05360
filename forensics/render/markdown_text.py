"""Turns any text into GitHub Markdown that shows it and does nothing else.

A backslash does not stop GitHub from making a mention or a link. Code does, so doubtful words become code.
"""

import re

from forensics.render.terminal import inert, one_line
from forensics.render.wording import is_github_link

_WORD = re.compile(r"(?<!\S)`(?P<code>[^`]+)`(?P<after>[.,;:]?)(?!\S)|\S+")
_DOUBTFUL = re.compile(r"[\\`*_\[\]<>|~$&#@]|//|www\.|\bgh-\d|:[\w+-]+:(?<!:\d\d:)|^[-+=]{2,}", re.IGNORECASE)
_LIST_MARKER = re.compile(r"^(\d*)([-+.)])(?=\s|$)")


def prose(text: str) -> str:
    return _LIST_MARKER.sub(r"\1\\\2", _WORD.sub(_word, one_line(text)))


def _word(word: re.Match[str]) -> str:
    if word["code"]:
        return code(word["code"]) + word["after"]
    return code(word[0]) if _DOUBTFUL.search(word[0]) else word[0]


def code(text: str) -> str:
    text = one_line(text)
    ticks = "`" * (_longest_run_of_ticks(text) + 1)
    return f"{ticks} {text} {ticks}" if "`" in text or not text else f"`{text}`"


def link(url: str) -> str:
    return url if is_github_link(url) else code(url)


def block(text: str, language: str = "text") -> str:
    fence = "`" * max(3, _longest_run_of_ticks(text) + 1)
    return f"{fence}{language}\n{inert(text)}\n{fence}"


def to_copy(values: str | None, command: str | None, longest: float) -> list[str] | None:
    """None if they are too long. Half a command is worse than none, and so is one without its values."""
    blocks = {language: text.rstrip("\n") for language, text in (("yaml", values), ("sh", command)) if text}
    if sum(map(len, blocks.values())) > longest:
        return None
    return [block(text, language) for language, text in blocks.items()]


def _longest_run_of_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def table(header: list[str], rows: list[list[str]]) -> str:
    """Takes cells that are Markdown already. Parsers disagree about an escaped bar, so one becomes a broken bar."""
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", "¦") for cell in line) + " |" for line in lines)


def folded(title: str, parts: list[str]) -> list[str]:
    """`title` goes into HTML as it is: it must be our own words."""
    return [f"<details><summary>{title}</summary>", *parts, "</details>"] if parts else []
