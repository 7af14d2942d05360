"""Makes a step's command one that runs as it is pasted, whichever names the data has."""

import re
import shlex
from dataclasses import dataclass, replace

from forensics.analysis.answers.placeholders import PLACEHOLDER, Values
from forensics.explanation import FixStep

_SCALE_SETS = (
    "kubectl get autoscalingrunnersets -A -o "
    "custom-columns=NAMESPACE:.metadata.namespace,NAME:.metadata.name,SECRET:.spec.githubConfigSecret"
)
_PODS = "kubectl get pods -A -l app.kubernetes.io/part-of=gha-runner-scale-set"
# What shows each name, the most specific first.
_FINDERS = {
    "runner": "kubectl get ephemeralrunners -A",
    "runner_set": "kubectl get ephemeralrunnersets -A",
    "pod": _PODS,
    "pod_namespace": _PODS,
    "name": _SCALE_SETS,
    "namespace": _SCALE_SETS,
    "secret": _SCALE_SETS,
    "controller_namespace": "kubectl get deployments -A -l app.kubernetes.io/part-of=gha-rs-controller",
}
# Never Secrets: a list of them all is no answer.
_LISTING = re.compile(
    r"kubectl get (?P<kinds>(?!secret)\S+) -n (?P<namespace>\{\w+\})(?: (?P<object>\{\w+\}))?"
    r"(?: -l (?P<selector>\S+))?(?P<rest>(?: -o (?:wide|'?custom-columns=\S+)| --field-selector \S+)*)"
)
# This selector is exact, so the verbs that can search all namespaces need none.
_ONE_SCALE_SET = re.compile(r"kubectl (?:get|delete) .*scale-set-name=\{name\},\S+scale-set-namespace=\{namespace\}")
_NAMES_CONTEXT = re.compile(r" --(?:kube-)?context[ =]")
_NEXT_PROGRAM = re.compile(r"(?<=&& )|(?<=\| )|(?<=; )|(?<=\$\()")
_CONTEXT_FLAGS = {"kubectl": "--context", "flux": "--context", "helm": "--kube-context"}


@dataclass(frozen=True)
class Aim:
    """What points a command at the place that the evidence came from."""

    context: str | None = None
    data_flags: tuple[str, ...] = ()

    def flags_for(self, program: str) -> tuple[str, ...]:
        if program == "forensics":
            return self.data_flags
        return (_CONTEXT_FLAGS[program], self.context) if self.context and program in _CONTEXT_FLAGS else ()


def runnable(step: FixStep, values: Values, aim: Aim) -> FixStep:
    if not step.command:
        return step
    usable = {name: value for name, value in values.items() if value and _can_be_a_name(value)}
    command, why = step.command, step.why
    missing = _names_in(command) & values.keys() - usable.keys()
    if not missing:
        return replace(step, command=_filled(command, usable, aim))
    finder = _finder(command, missing)
    if not finder:
        return replace(step, command=None)
    if missing == {"controller_namespace"} and _ONE_SCALE_SET.match(command):
        command = command.replace("-n {controller_namespace}", "-A")
    elif wider := _widened(command, missing):
        command = wider
    else:
        then = PLACEHOLDER.sub(lambda one: f"<{one['name']}>" if one["name"] in missing else one[0], command)
        why = f"{why} Find the names as below, then run: {_filled(then, usable, aim)}"
        command = finder
    return replace(step, why=why, command=_filled(command, usable, aim))


def _finder(command: str, missing: set[str]) -> str | None:
    if command.startswith("forensics "):
        return None  # it would read the same data, which lacks the name
    of_secret = _SCALE_SETS if " secret " in command else None
    return next((finder for name, finder in _FINDERS.items() if name in missing), of_secret)


def _can_be_a_name(value: str) -> bool:
    """Not an option, and not what a person typed to hide a name."""
    return not re.search(r"^-|[<>*…]|\.\.\.", value)


def _names_in(template: str) -> set[str]:
    return {match["name"] for match in PLACEHOLDER.finditer(template)}


def _widened(command: str, missing: set[str]) -> str | None:
    """A listing needs no names: without them it shows more."""
    listing = _LISTING.fullmatch(command)
    if not listing or _names_in(listing["rest"]) & missing:
        return None
    everywhere = _names_in(listing["namespace"]) & missing
    one = (
        listing["object"]
        if listing["object"] and not everywhere and not _names_in(listing["object"]) & missing
        else None
    )
    labels = [label for label in (listing["selector"] or "").split(",") if label and not _names_in(label) & missing]
    words = ["kubectl get", listing["kinds"], "-A" if everywhere else f"-n {listing['namespace']}", one]
    return " ".join(filter(None, [*words, f"-l {','.join(labels)}" if labels else None])) + listing["rest"]


def _filled(template: str, names: dict[str, str], aim: Aim) -> str:
    """Each program of a chain is aimed, so that they all reach one cluster."""
    return "".join(_aimed(_quoted(part, names), aim) for part in _NEXT_PROGRAM.split(template))


def _quoted(template: str, names: dict[str, str]) -> str:
    return PLACEHOLDER.sub(lambda one: shlex.quote(names[one["name"]]) if one["name"] in names else one[0], template)


def _aimed(command: str, aim: Aim) -> str:
    program, _, rest = command.partition(" ")
    flags = shlex.join(aim.flags_for(program))
    if not flags or _NAMES_CONTEXT.search(command):
        return command
    # kubectl's go first, since a command may end in `--` and another program's arguments.
    return f"{command} {flags}" if program == "forensics" else f"{program} {flags} {rest}"
