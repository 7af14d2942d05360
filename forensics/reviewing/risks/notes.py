"""Says whose settings were seen, and what could not be checked in them."""

from collections.abc import Iterator

from forensics.analysis.sql.engine import Row
from forensics.render.wording import some_of
from forensics.reviewing.risks.layering import ValuesFile
from forensics.reviewing.risks.rendering import is_ignored

_MOST_NAMED = 3
_NOTHING = (
    "No settings of ARC were found, so no risk was checked. Pass --from with the Helm values of its charts, the output "
    "of `helm template`, or its AutoscalingRunnerSets and its controller's pod as YAML."
)
_NO_SCALE_SET = "No scale set's settings were seen, so only the controller's were checked. Pass theirs with --from too."
# Each column of reviewed_settings that tells of something unknown, and the note for the scale sets that have it.
_UNKNOWNS = {
    "is_partial": "Only some settings of {} were seen. Pass the Helm values or the AutoscalingRunnerSet as YAML.",
    "lacks_strategy": (
        "The controller's updateStrategy was not seen, so the listener deadlock is not ruled out for {}. "
        "Pass the controller's Helm values or its pod too."
    ),
    "lacks_versions": (
        "The versions of the controller and of the chart were not both seen for {}, so they were not compared. "
        "The output of `helm template` for both charts has them."
    ),
    "lacks_runner_version": "The runner's age was not checked for {}: no image tag and no log gives its version.",
    "has_later_runner": "The runner's age was not checked for {}: it is newer than any that this forensics knows.",
    "is_on_own_server": "The runner's age was not checked for {}: the rule is known only for GitHub's own cloud.",
    "lacks_quota": (
        "No ResourceQuota was seen for {}. If there is one, pass it with --from, or let the collector list them."
    ),
}


def examined(scale_sets: list[Row], has_controller: bool) -> list[str]:
    return ["the controller"] * has_controller + list(dict.fromkeys(one["called"] for one in scale_sets))


def notes_on(scale_sets: list[Row], has_controller: bool, files: list[ValuesFile]) -> Iterator[str]:
    if not scale_sets:
        yield _NO_SCALE_SET if has_controller else _NOTHING
    shown = {one["settings_id"] for one in scale_sets}
    for base in dict.fromkeys(file.base for file in files if file.base and file.settings_id in shown):
        overlays = _some([file.source for file in files if file.base == base])
        yield f"Values without a githubConfigUrl were laid over {base}, one file at a time: {overlays}."
    for key in ("minRunners", "maxRunners"):
        if sources := [one.source for one in files if one.settings_id in shown and is_ignored(one.values.get(key))]:
            yield f"The chart ignores a {key} that is not a plain number, so it counts as not set in {_some(sources)}."
    for column, note in _UNKNOWNS.items():
        if names := [one["called"] for one in scale_sets if one[column]]:
            yield note.format(_some(names))


def _some(names: list[str]) -> str:
    return some_of(list(dict.fromkeys(names)), _MOST_NAMED)
