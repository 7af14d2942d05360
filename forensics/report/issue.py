"""issue.md: the answers to ARC's bug form, under its headings. What only the reporter knows is left to them."""

import json
from typing import Any

from forensics.explanation import Evidence, Explanation, Finding, KnownBug
from forensics.render import markdown_text as md
from forensics.render import wording
from forensics.render.gist import clip_middle
from forensics.report.text_files import as_yaml

_LONGEST_TEXT = 800
_LONGEST_SETTINGS = 12_000
_MOST_FINDINGS = 4
_MOST_FILES = 20
_GIST = "<!-- Put these files of the zip in a gist, and link it here. -->"


def to_issue(explanation: Explanation, scale_sets: list[dict[str, Any]], files: list[str], replay: str) -> str:
    controller_files = [name for name in files if name.startswith(("logs/controller", "logs/listener", "logs/unknown"))]
    runner_files = [name for name in files if name.startswith(("logs/runner", "logs/job-pod", "logs/job_"))]
    object_files = [name for name in files if name.startswith("objects/")]
    sections = {
        "Checks": ["<!-- Tick these in the form yourself: the troubleshooting guide, and the official charts. -->"],
        "Controller Version": [_prose(explanation.environment.arc_version or "Not in the data.")],
        "Deployment Method": [_deployment_method(scale_sets)],
        "To Reproduce": _reproduction(explanation, replay),
        "Describe the bug": _description(explanation),
        "Describe the expected behavior": ["Each job starts on a runner soon after it is queued, and runs to its end."],
        "Additional Context": _context(explanation, scale_sets),
        "Controller Logs": _listed(controller_files, "No controller or listener log was recorded."),
        "Runner Pod Logs": [
            *_listed(runner_files, "No runner log was recorded."),
            *(["The objects as last seen, with their events:", _bullets(object_files)] if object_files else []),
        ],
    }
    form = [part for heading, parts in sections.items() for part in (f"### {heading}", *parts)]
    return "\n\n".join([*_known_bugs(explanation), *form]) + "\n"


def _known_bugs(explanation: Explanation) -> list[str]:
    """Each once, as sure as its surest finding."""
    found: dict[KnownBug, Finding] = {}
    for finding in sorted(explanation.findings, key=lambda one: one.confidence != "confirmed"):
        if finding.known_bug:
            found.setdefault(finding.known_bug, finding)
    return [
        f"> **This {'is' if finding.confidence == 'confirmed' else 'may be'} a known bug** in ARC "
        f"{_prose(bug.versions)} ({md.code(finding.cause)}): {md.link(bug.url)}\n>\n"
        "> Add this report to that issue instead of filing a duplicate."
        for bug, finding in found.items()
    ]


def _prose(text: str) -> str:
    return md.prose(clip_middle(text, _LONGEST_TEXT))


def _deployment_method(scale_sets: list[dict[str, Any]]) -> str:
    metadata = json.dumps([one.get("metadata") for one in scale_sets])
    for mark, method in (("argocd.argoproj.io/", "ArgoCD"), ("kustomize.", "Kustomize"), ("helm.sh/", "Helm")):
        if mark in metadata:
            return method
    return "Not in the data."


def _reproduction(explanation: Explanation, replay: str) -> list[str]:
    changes = [change for finding in explanation.findings for change in finding.changes][:_MOST_FINDINGS]
    before = [f"- {md.code(clip_middle(wording.change_text(change), _LONGEST_TEXT))}" for change in changes]
    return [
        "<!-- Add what you did before it happened. -->",
        *(["These changes came just before it:", "\n".join(before)] if before else []),
        "The attached zip replays the incident, with no cluster:",
        md.block(replay, "sh"),
    ]


def _description(explanation: Explanation) -> list[str]:
    parts = [_prose(explanation.summary)]
    if wording.odd_lines_lead(explanation) and explanation.unclaimed_errors:
        parts += ["These lines stand out:", *_quoted(explanation.unclaimed_errors, explanation)]
    for finding in explanation.findings[:_MOST_FINDINGS]:
        parts += _finding(finding, explanation)
    return [*parts, "`report.md` and `report.html` in the zip have every finding, the timeline and the gaps."]


def _finding(finding: Finding, explanation: Explanation) -> list[str]:
    where = f" on {md.code(finding.scale_set)}" if finding.scale_set else ""
    facts = f"{md.code(finding.cause)}{where}, {wording.standing(finding, explanation.as_of)}."
    summary = "" if finding.summary in explanation.summary else f" {_prose(finding.summary)}"
    return [facts + summary, *_quoted(finding.evidence, explanation)]


def _quoted(evidence: list[Evidence], explanation: Explanation) -> list[str]:
    lines = []
    for one in evidence[:3]:
        facts = wording.quote_facts(one, explanation.as_of)
        lines += [f"# {facts}", one.text] if facts else [one.text]
    return [md.block("\n".join(clip_middle(line, _LONGEST_TEXT) for line in lines))] if lines else []


def _context(explanation: Explanation, scale_sets: list[dict[str, Any]]) -> list[str]:
    facts = wording.environment_facts(explanation.environment, 5)
    parts = ["\n".join(f"- **{label}:** {_prose(value)}" for label, value in facts)] if facts else []
    specs = "---\n".join(as_yaml(one.get("spec")) for one in scale_sets)
    if len(specs) > _LONGEST_SETTINGS:
        return [*parts, "The scale sets' settings are in `objects/autoscalingrunnersets.yaml`."]
    if specs:
        return [
            *parts,
            "The scale sets' settings, as the chart made them from its values:",
            md.block(specs.rstrip(), "yaml"),
        ]
    return [*parts, "<!-- Add the scale set's values.yaml, without its credentials. -->"]


def _listed(files: list[str], otherwise: str) -> list[str]:
    return [_GIST, _bullets(files)] if files else [otherwise]


def _bullets(files: list[str]) -> str:
    more = [f"- and {len(files) - _MOST_FILES} more"] if len(files) > _MOST_FILES else []
    return "\n".join([*(f"- {md.code(name)}" for name in files[:_MOST_FILES]), *more])
