"""Words that belong to ARC, Kubernetes or GitHub, which a team may also have chosen as names."""

import re
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path

import rtoml

from forensics.analysis.rules.wording import wordings
from forensics.analysis.sql.library import RULE_LAYERS
from forensics.terms import terms

# These identify nobody, and cannot be told from the container, value or label of the same name.
_FIXED = re.compile(
    r"actions|arc|controller|controller-manager|default|dind|docker|enterprises|github|helm|job|kube-system|kubernetes"
    r"|library|listener|localhost|manager|runner|runners|self-hosted|summerwind|worker|workflow|v1|v1alpha1"
    r"|actions-runner|actions-runner-controller|gha-rs|gha-rs-controller|gha-runner-scale-set(?:-controller)?"
    r"|(?:ephemeral|autoscaling)(?:runner|runnerset|listener)s?|linux|windows|macos|x64|amd64|arm64"
    r"|github actions|true|false|null|none|info|debug|error|failed|succeeded|running|pending|unknown"
    r"|(?:ubuntu|windows|macos)-(?:latest|slim|[0-9.]+)(?:-(?:arm|arm64|intel|x?large|[0-9]+-?cores?))?"
)
# Parts of the API's and the runner's own paths.
PATH_WORDS = frozenset(
    {"api", "apis", "app", "bin", "cmd", "dev", "etc", "home", "internal", "orgs", "pkg", "repos", "rest", "run"}
    | {"runtime", "secrets", "sessions", "tmp", "usr", "var", "work"}
)
# Wording that no query mentions.
_OTHER_WORDS = frozenset(
    {"build", "cache", "core", "data", "large", "main", "master", "metrics", "release", "small", "system", "test"}
    | {"tools", "web", "ephemeral-storage", "pod-template-hash", "registration-token", "runner-registration"}
    | {"listener-app", "listener-config", "api-version", "runner-scale-set-id", "runner-scale-set-listener"}
)
_ENDINGS = ("s", "es", "ed", "ing", "er", "ers", "ly", "ion", "ation", "able", "ment")


def is_fixed(name: str) -> bool:
    return bool(_FIXED.fullmatch(name))


@lru_cache(4096)
def is_wording(word: str) -> bool:
    """Whether the word, in lower case, may occur in a message without naming anything."""
    if " " in word:
        return is_within_wording(word)
    return len(word) < 3 or not re.search(r"[^\W\d_].*[^\W\d_]", word) or word in _words()


@lru_cache(4096)
def is_known_word(word: str) -> bool:
    """Whether the word, in lower case, or its stem is common in what ARC, Kubernetes and the runner write."""
    stems = {word, *(word.removesuffix(ending) + last for ending in _ENDINGS for last in ("", "e"))}
    stems |= {stem.removeprefix(start) for stem in stems for start in ("un", "re")}
    return is_fixed(word) or not (stems.isdisjoint(_words()) and stems.isdisjoint(_common_words()))


def is_within_wording(letters: str) -> bool:
    return letters in _wording()


@cache
def _common_words() -> frozenset[str]:
    text = files("forensics.report").joinpath("common_words.toml").read_text("utf-8")
    return frozenset(rtoml.loads(text)["words"].split())


@cache
def _wording() -> str:
    """The queries and the wording table hold all that diagnosis reads, so a new row protects its own words."""
    paths = Path(str(files("forensics.queries"))).rglob("*.sql")
    queries = (
        f"{path.stem} {path.read_text('utf-8')}" for path in paths if path.parent.name in (*RULE_LAYERS, "causes")
    )
    patterns = (text for row in wordings() for text in (*row.patterns, *row.messages, row.unless or ""))
    return re.sub(r"\\[a-z]", " ", " ".join([*queries, *patterns, *terms().values()])).lower()


@cache
def _words() -> frozenset[str]:
    compounds = re.findall(r"[a-z0-9]+(?:-[a-z0-9]+)*", _wording())
    return frozenset({*compounds, *(word for one in compounds for word in one.split("-")), *PATH_WORDS, *_OTHER_WORDS})
