"""The words of a check run. Whoever can see the commit reads them, which may be everyone."""

import re
from collections import Counter
from collections.abc import Iterable

from forensics.explanation import Finding
from forensics.render import markdown_text as md
from forensics.render import wording
from forensics.render.gist import clip, condense
from forensics.telling import harmless
from forensics.telling.messages import first_fix

# Causes that no commit can bring about. A label, a matrix, a container image or a hungry step can cause the others.
NEVER_THE_CHANGE = frozenset(
    {"ca-bundle-unavailable", "github-auth-failed", "secret-invalid", "secret-unavailable"}
    | {"github-rate-limited", "github-service-error", "github-unreachable", "scale-set-misregistered"}
    | {"listener-deadlock", "listener-draining", "listener-orphaned", "listener-session-conflict"}
    | {"listener-session-lost", "listener-stale-runner-set", "listener-stalled"}
    | {"controller-absent", "controller-backlog", "controller-crashed", "finalizer-stuck", "kube-api-unavailable"}
    | {"rbac-denied", "version-mismatch", "chart-values-invalid", "crd-missing", "gitops-conflict"}
    | {"backoff-exhausted", "runner-stuck", "runner-outdated", "runner-registration-lost"}
    | {"image-pull-failed", "pod-network-failed", "pod-rejected", "pod-unschedulable", "sidecar-failed"}
    | {"volume-unavailable"}
)
_HINTS = {
    "no-matching-scale-set": "Check the job's `runs-on` label.",
    "job-not-assigned": "Check the job's `runs-on` label, and that this repository may use those runners.",
}
_NEVER_BLOCKS = "This check only informs, and never blocks a merge."
_LONGEST_TITLE = 200
_LONGEST_STEP = 20_000  # GitHub takes 65,535 bytes


def waiting(findings: list[Finding]) -> tuple[str, str]:
    """A title and a summary. The first finding holds the job that has waited longest."""
    causes = {finding.cause: _in_a_sentence(finding.title) for finding in findings}
    first, *others = causes.values()
    verdict = " This is not your change." if causes.keys() <= NEVER_THE_CHANGE else ""
    title = f"Waiting for a runner: {first}.{verdict}"
    parts = [md.prose(title), *(f"Another job waits because {md.prose(other)}." for other in others)]
    parts += [_HINTS[cause] for cause in causes if cause in _HINTS]
    return title, "\n\n".join([*parts, _NEVER_BLOCKS])


def repaired() -> tuple[str, str]:
    title = "The fault is repaired. A runner should start soon."
    return (
        title,
        f"The fault that held a job of this commit has ended, but the job has not started yet.\n\n{_NEVER_BLOCKS}",
    )


def over(outcomes: Iterable[str]) -> tuple[str, str]:
    """Of each held job: started, cancelled, or ended if GitHub does not say that a runner took it."""
    phrases = {"started": "started", "cancelled": "{was} cancelled", "ended": "{is_} no longer queued"}
    counts = Counter(outcomes)
    said = [
        f"{'the job' if counts.total() == 1 else wording.counted(count, 'job')} "
        + phrase.format(was="was" if count == 1 else "were", is_="is" if count == 1 else "are")
        for outcome, phrase in phrases.items()
        if (count := counts[outcome])
    ]
    title = f"The wait is over: {wording.series(said)}."
    return title, f"{title}\n\n{_NEVER_BLOCKS}"


def details(finding: Finding) -> str:
    parts = [md.prose(condense(finding.summary, 2000))]
    if fix := first_fix(finding):
        step = [f"**{wording.FIX_LABELS[fix.step]}:** {md.prose(fix.why)}"]
        step += [f"> **Warning:** {md.prose(fix.warning)}"] if fix.warning else []
        step += [md.block(text, language) for text, language in ((fix.values, "yaml"), (fix.command, "sh")) if text]
        parts += step if len("".join(step).encode()) <= _LONGEST_STEP else []
    return "\n\n".join(parts)


def _in_a_sentence(title: str) -> str:
    text = clip(harmless.words(title), _LONGEST_TITLE).rstrip(".")
    return re.sub(r"^(?:The|An?|No|Runner)\b", lambda word: word[0].lower(), text)
