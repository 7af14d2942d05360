"""Words that belong to ARC, Kubernetes or GitHub, which a team may also have chosen as names."""

import re
from functools import cache
from importlib.resources import files
from pathlib import Path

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


def is_fixed(name: str) -> bool:
    return bool(_FIXED.fullmatch(name))


def is_wording(word: str) -> bool:
    """Whether the word, in lower case, may occur in a message without naming anything."""
    return len(word) < 3 or not re.search("[a-z]{2}|[a-z].*[a-z]", word) or word in _words()


@cache
def _words() -> frozenset[str]:
    """The queries and the wording table hold all that diagnosis reads, so a new row protects its own words."""
    paths = Path(str(files("forensics.queries"))).rglob("*.sql")
    queries = (
        f"{path.stem} {path.read_text('utf-8')}" for path in paths if path.parent.name in (*RULE_LAYERS, "causes")
    )
    patterns = (text for row in wordings() for text in (*row.patterns, *row.messages, row.unless or ""))
    sql = " ".join([*queries, *patterns, *terms().values()])
    compounds = re.findall(r"[a-z0-9]+(?:-[a-z0-9]+)*", re.sub(r"\\[a-z]", " ", sql).lower())
    return frozenset({*compounds, *(word for one in compounds for word in one.split("-")), *PATH_WORDS, *_OTHER_WORDS})
