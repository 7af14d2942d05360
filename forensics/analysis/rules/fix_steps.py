"""The steps of a remedy, as cause files and the wording table write them."""

from dataclasses import dataclass
from typing import Any

from forensics.explanation import FixStep

_OF_SCALE_SET = "actions.github.com/scale-set-name={name},actions.github.com/scale-set-namespace={namespace}"
_SELECTORS = {
    "{listener_labels}": f"app.kubernetes.io/component=runner-scale-set-listener,{_OF_SCALE_SET}",
    "{runner_labels}": "app.kubernetes.io/component=runner,actions.github.com/scale-set-name={name}",
    "{controller_labels}": "app.kubernetes.io/part-of=gha-rs-controller",
}
_YAML_KEYS = ("values", "pod")
_OPTIONAL_KEYS = frozenset({"command", "warning", "only-with", "from-version", "before-version", *_YAML_KEYS})

Version = tuple[int, ...]


@dataclass(frozen=True)
class WrittenStep:
    """A step with its placeholders still in it, and when it applies."""

    step: FixStep
    is_pod_yaml: bool  # its YAML is part of a pod template, and goes under the key of whichever pod is at fault
    only_with: str | None
    from_version: Version | None
    before_version: Version | None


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
        only_with=written.get("only-with"),
        from_version=version_of(written.get("from-version")),
        before_version=version_of(written.get("before-version")),
    )


def version_of(text: str | None) -> Version | None:
    parts = (text or "").removeprefix("v").partition("-")[0].split(".")
    return tuple(map(int, parts)) if all(part.isdecimal() for part in parts) else None


def texts(table: Any, required: set[str], optional: frozenset[str] = frozenset()) -> dict[str, Any]:
    fits = isinstance(table, dict) and required <= table.keys() <= required | optional
    if not fits or not all(isinstance(value, str) for value in table.values()):
        raise ValueError(f"{table!r} must have texts for {' and '.join(sorted(required))}, and no unknown keys")
    return {key: one_line(value) for key, value in table.items()}


def one_line(text: str) -> str:
    return " ".join(text.split())
