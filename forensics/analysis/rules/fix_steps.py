"""The steps of a remedy, as cause files and the wording table write them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

from forensics.analysis.rules.versions import RANGE_KEYS, Versions, read_range
from forensics.explanation import FixStep

_OF_SCALE_SET = "actions.github.com/scale-set-name={name},actions.github.com/scale-set-namespace={namespace}"
_SELECTORS = {
    "{listener_labels}": f"app.kubernetes.io/component=runner-scale-set-listener,{_OF_SCALE_SET}",
    "{runner_labels}": "app.kubernetes.io/component=runner,actions.github.com/scale-set-name={name}",
    "{controller_labels}": "app.kubernetes.io/part-of=gha-rs-controller",
}
_YAML_KEYS = ("values", "pod")
CONDITION_KEYS = RANGE_KEYS | {"only-with", "not-with"}
_OPTIONAL_KEYS = CONDITION_KEYS | {"command", "warning", *_YAML_KEYS, *(f"warning-{key}" for key in RANGE_KEYS)}


@dataclass(frozen=True)
class Condition:
    versions: Versions
    only_with: str | None
    not_with: str | None

    def can_hold(self, running: Versions, signals: Collection[str]) -> bool:
        if self.only_with and self.only_with not in signals:
            return False
        return not (self.not_with and self.not_with in signals) and self.versions.overlaps(running)


@dataclass(frozen=True)
class WrittenStep:
    """A step with its placeholders still in it, and when it applies."""

    step: FixStep
    is_pod_yaml: bool  # its YAML is part of a pod template, and goes under the key of whichever pod is at fault
    condition: Condition
    warning_versions: Versions

    def worded_for(self, running: Versions) -> FixStep:
        warning = self.step.warning if self.warning_versions.overlaps(running) else None
        return replace(
            self.step,
            why=self.condition.versions.qualified(self.step.why, running),
            warning=warning and self.warning_versions.qualified(warning, running),
        )


def read_step(table: Any) -> WrittenStep:
    written = texts(table, required={"step", "why"}, optional=_OPTIONAL_KEYS)
    if written["step"] not in ("now", "verify", "prevent"):
        raise ValueError("a fix's step is now, verify or prevent")
    command = written.get("command")
    for shorthand, selector in _SELECTORS.items():
        command = command and command.replace(shorthand, selector)
    yaml = next((table[key].strip("\n") for key in _YAML_KEYS if key in table), None)
    return WrittenStep(
        step=FixStep(written["step"], written["why"], command, written.get("warning"), yaml),
        is_pod_yaml="pod" in table,
        condition=read_condition(written),
        warning_versions=read_range(written, "warning-"),
    )


def read_condition(written: Mapping[str, str]) -> Condition:
    return Condition(read_range(written), written.get("only-with"), written.get("not-with"))


def texts(table: Any, required: set[str], optional: frozenset[str] = frozenset()) -> dict[str, Any]:
    fits = isinstance(table, dict) and required <= table.keys() <= required | optional
    if not fits or not all(isinstance(value, str) for value in table.values()):
        raise ValueError(f"{table!r} must have texts for {' and '.join(sorted(required))}, and no unknown keys")
    return {key: one_line(value) for key, value in table.items()}


def one_line(text: str) -> str:
    return " ".join(text.split())
