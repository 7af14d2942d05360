"""Chooses the steps for the line that proves an incident, and fills them in from the evidence."""

import json
import re
import textwrap
from dataclasses import replace

from forensics.analysis.answers.commands import Aim, runnable
from forensics.analysis.answers.placeholders import PLACEHOLDER, Values, prose
from forensics.analysis.rules.catalogue import Cause
from forensics.analysis.rules.fix_steps import WrittenStep
from forensics.analysis.rules.versions import Versions, versions_named
from forensics.analysis.rules.wording import Wording
from forensics.analysis.sql.engine import Row
from forensics.explanation import FixStep

KNOWN_NAMES = frozenset(
    {"scale_set", "name", "namespace", "secret", "runner_set", "controller_namespace", "runner", "pod", "pod_namespace"}
    | {"detail", "pods", "exit_codes", "first", "last", "ended", "quiet", "template", "container", "version"}
)

# For each kind of pod: where its settings are, and the key that a pod template goes under there.
_TEMPLATES = {
    "runner": ("template in the scale set's Helm values", "template"),
    "listener": ("listenerTemplate in the scale set's Helm values", "listenerTemplate"),
    "job-pod": ("the pod template that ACTIONS_RUNNER_CONTAINER_HOOK_TEMPLATE names", ""),
    "controller": ("the controller's Helm values", None),
    "unknown": ("template in the scale set's Helm values (listenerTemplate, if the pod is the listener)", "template"),
}
_RUNNER_CONTAINER = re.compile(r"^( +)- name: runner$", re.MULTILINE)
_MAIN_CONTAINERS = {"listener": "listener", "job-pod": "$job", "controller": "manager"}


def pod_values(kind: str, container: str | None) -> Values:
    """The values that say where the failing pod is configured."""
    own = container if kind == "runner" else None
    return {"template": _TEMPLATES[kind][0], "container": own or _MAIN_CONTAINERS.get(kind, "runner")}


def names_in_line(wording: Wording, line: str) -> Values:
    matches = filter(None, (re.search(pattern, line) for pattern in wording.names))
    return {name: value for match in matches for name, value in match.groupdict().items() if value}


def remedy(cause: Cause, wording: Wording | None, incident: Row, values: Values, aim: Aim) -> list[FixStep]:
    """A wording's steps replace its cause's steps of the same kind."""
    own = wording.fix if wording else []
    replaced = {written.step.step for written in own}
    written = [*own, *(one for one in cause.steps if one.step.step not in replaced)]
    written.sort(key=lambda one: ("now", "verify", "prevent").index(one.step.step))
    # The steps are taken today, whichever version the incident befell.
    running = versions_named(incident["current_arc_version"])
    return [
        filled_step(one, running, incident["pod_kind"], values, aim)
        for one in written
        if _applies(one, running, incident)
    ]


def _applies(written: WrittenStep, running: Versions, incident: Row) -> bool:
    # What killed one job is over with that job, and will kill the next.
    if written.step.step == "now" and incident["state"] == "recovered" and not incident["struck_runner"]:
        return False
    return written.condition.can_hold(running, incident["signal_names"])


def filled_step(written: WrittenStep, running: Versions, pod_kind: str, values: Values, aim: Aim) -> FixStep:
    step = written.worded_for(running)
    yaml = step.values and _yaml(step.values, values)
    if yaml and written.is_pod_yaml:
        yaml = _in_template(yaml, pod_kind)
    return runnable(replace(step, why=prose(step.why, values), values=yaml and _with_whole_runner(yaml)), values, aim)


def _with_whole_runner(yaml: str) -> str:
    """Helm replaces a list whole, so a runner container that had only the new setting would have no image."""
    return _RUNNER_CONTAINER.sub(
        r"\1- name: runner  # keep your own image and settings\n"
        r"\1  image: ghcr.io/actions/actions-runner:latest\n"
        r"\1  command: [/home/runner/run.sh]",
        yaml,
    )


def _in_template(pod: str, kind: str) -> str | None:
    key = _TEMPLATES[kind][1]
    if key is None or (key != "template" and _RUNNER_CONTAINER.search(pod)):
        return None
    if not key:
        return pod
    if kind == "listener" and pod.startswith("spec:") and "containers:" not in pod:
        pod += "\n  containers:\n    - name: listener"  # the CRD refuses a pod spec without them
    return f"{key}:\n{textwrap.indent(pod, '  ')}"


def _yaml(template: str, values: Values) -> str | None:
    """Each value is quoted, so it stays one string. With a value missing, the YAML is left out."""
    needed = {match["name"] for match in PLACEHOLDER.finditer(template)} & values.keys()
    if not all(values[name] for name in needed):
        return None
    return PLACEHOLDER.sub(
        lambda match: json.dumps(values[match["name"]]) if match["name"] in needed else match[0], template
    )
