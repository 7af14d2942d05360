"""Works out which repositories a bare run id may belong to."""

import subprocess
from contextlib import suppress
from dataclasses import dataclass

from forensics.github.hosts import host_in, host_of_override, is_cloud
from forensics.github.reference import parse_repository, parse_scope
from forensics.github.tokens import token_for

_MOST_GUESSES = 8


@dataclass(frozen=True)
class Candidate:
    host: str
    repository: str
    host_chosen: bool  # by the user, as opposed to read from data
    guessed_from: str | None = None


def candidates(
    host: str | None, repository: str | None, config_urls: list[str], known_repositories: list[str]
) -> list[Candidate]:
    """Likeliest first. Asking is harmless: a run id is unique on its host, so a wrong guess only gets a 404."""
    chosen = host or host_in("GH_HOST")
    scopes = [scope for url in config_urls if (scope := parse_scope(url))]
    hosts = [chosen] if chosen else list(dict.fromkeys(scope_host for scope_host, _ in scopes))
    fallback = hosts or [host_of_override() or "github.com"]

    def on_hosts(name: str, origin: str | None) -> list[Candidate]:
        # With scale sets on several hosts, the one that serves this owner comes first.
        owner = name.partition("/")[0].lower()
        serving = {one for one, path in scopes if path.partition("/")[0].lower() == owner}
        return [Candidate(one, name, bool(chosen), origin) for one in sorted(fallback, key=lambda h: h not in serving)]

    if repository:
        return on_hosts(repository, None)[:_MOST_GUESSES]
    stored = [one for _, name in _parsed(known_repositories) for one in on_hosts(name, "the stored data")]
    served = [
        Candidate(one, name, bool(chosen), "a scale set's githubConfigUrl")
        for one, name in _parsed(config_urls)
        if one in hosts and not name.startswith("enterprises/")
    ]
    remotes = [
        Candidate(one, name, bool(chosen), "the git remote")
        for one, name in _parsed(_git_remotes())
        if one and (one in hosts if hosts else is_cloud(one) or token_for(one, chosen=False))
    ]
    # The checkout that the user stands in must not be crowded out by a large fleet's repositories.
    unique: dict[tuple[str, str], Candidate] = {}
    for candidate in [*stored[:1], *served[:1], *remotes, *stored, *served]:
        unique.setdefault((candidate.host, candidate.repository.lower()), candidate)
    return list(unique.values())[:_MOST_GUESSES]


def _parsed(texts: list[str]) -> list[tuple[str | None, str]]:
    found = []
    for text in texts:
        with suppress(ValueError):
            found.append(parse_repository(text))
    return found


def _git_remotes() -> list[str]:
    """The fetch URLs, in the order that `gh` prefers."""
    try:
        done = subprocess.run(["git", "remote", "-v"], stdin=subprocess.DEVNULL, capture_output=True, timeout=3)
    except (OSError, subprocess.TimeoutExpired):
        return []
    lines = [line.split() for line in done.stdout.decode(errors="replace").splitlines()]
    remotes = [words for words in lines if "(fetch)" in words]
    rank = {"upstream": 0, "github": 1, "origin": 2}
    return [words[1] for words in sorted(remotes, key=lambda words: rank.get(words[0], len(rank)))]
