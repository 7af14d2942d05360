"""Finds the Helm values of ARC's two charts in a document, however deep, and keeps only their settings.

They become objects of the kind HelmValues. githubConfigSecret, and every key that is not listed here, is left behind.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

from forensics.parsers.base.limits import NESTING
from forensics.parsers.base.values import Document, dig, list_of, merged, text_of
from forensics.parsers.structured.places import Node, members_of, place, places_in

SCALE_SET, CONTROLLER = "gha-runner-scale-set", "gha-runner-scale-set-controller"

_SCALE_SET_SIGNS = {"githubConfigUrl", "runnerScaleSetName", "minRunners", "maxRunners", "containerMode"}
_POD_KEYS = {"template", "listenerTemplate", "proxy"}
_CONTROLLER_FLAGS = {"updateStrategy", "watchSingleNamespace", "runnerMaxConcurrentReconciles"}
_COMMON_FLAGS = {"logLevel", "logFormat"}
_KEPT = {
    SCALE_SET: {*_SCALE_SET_SIGNS, *_POD_KEYS, "runnerGroup", "namespaceOverride"},
    CONTROLLER: {"flags", "updateStrategy", "image", "env", "replicaCount", "namespaceOverride"},
}
_CHART = re.compile(rf"(?:^|/)({CONTROLLER}|{SCALE_SET})$")
# Where Argo CD, Flux, Kustomize, Helmfile and K3s put a release's values. The later ones win.
_INLINE_KEYS = ("values", "valuesContent", "valuesInline", "valuesObject")
_ELSEWHERE_KEYS = {"valueFiles", "valuesFrom", "valuesFile", "additionalValuesFiles"}
_NOT_SETTINGS = re.compile(r"status|metadata|[_.].*|x-.*")  # the last two kinds only hold YAML anchors
_EXACT_VERSION = re.compile(r"v?(\d+\.\d+\.\d+)")


@dataclass(frozen=True)
class _Release:
    """What the mappings around some values say about them."""

    name: str | None = None
    namespace: str | None = None
    key: str = ""  # the path to the values in the document


@dataclass
class _Values:
    values: Document = field(default_factory=dict)
    places: list[Document] = field(default_factory=list)


def find_values(document: Node) -> list[tuple[Document, int]]:
    """Each HelmValues object with its line."""
    value = document.value
    is_overlay = isinstance(value, dict) and bool(value) and value.keys() <= _POD_KEYS
    if is_overlay:
        return [(_object(SCALE_SET, _settings(document, SCALE_SET), _Release()), document.line)]
    name, namespace = (text_of(dig(value, "metadata", key)) for key in ("name", "namespace"))
    # Argo CD's own namespace is not its releases'.
    return list(_find(document, _Release(name, namespace if dig(value, "kind") == "HelmRelease" else None), depth=0))


def _find(node: Node, release: _Release, depth: int) -> Iterator[tuple[Document, int]]:
    value = node.value
    if depth > NESTING:
        return
    if isinstance(value, list):
        for index, item in enumerate(node.items()):
            inner = replace(
                release, name=text_of(dig(item.value, "name")) or release.name, key=f"{release.key}[{index}]"
            )
            yield from _find(item, inner, depth + 1)
    if not isinstance(value, dict):
        return
    if charts := _charts_of_values(value, release.key):
        yield from ((_object(chart, _settings(node, chart), release), node.line) for chart in charts)
        return
    release = _within(value, release)
    if chart := _chart_named(value):
        yield _released(node, chart, release), node.line
        return
    for key, member in members_of(node).items():
        if not _NOT_SETTINGS.fullmatch(key):
            inner = replace(release, key=f"{release.key}.{key}".removeprefix("."))
            yield from _find(_decoded(member) if key in _INLINE_KEYS else member, inner, depth + 1)


def _charts_of_values(values: Document, key: str) -> list[str]:
    """One file may serve both charts, since each ignores the other's keys."""
    signs = {
        SCALE_SET: bool(values.keys() & _SCALE_SET_SIGNS) or (not key and "githubConfigSecret" in values),
        CONTROLLER: _is_controllers(values, key),
    }
    subchart = key.rpartition(".")[2]
    return [chart for chart, sign in signs.items() if sign or (chart == subchart and values.keys() & _KEPT[chart])]


def _is_controllers(values: Document, key: str) -> bool:
    if key.endswith("manager.config"):  # where the experimental chart has its flags
        return "updateStrategy" in values
    flags = set(values["flags"]) if isinstance(values.get("flags"), dict) else set()
    # Other charts have such flags too, so they count only where there is an env to check.
    has_only_common_flags = not key and "env" in values and bool(flags) and flags <= _COMMON_FLAGS
    repository = text_of(dig(values, "image", "repository")) or ""
    return bool(flags & _CONTROLLER_FLAGS) or has_only_common_flags or repository.endswith(CONTROLLER)


def _chart_named(release: Document) -> str | None:
    own_name = release.get("name") if "repo" in release else None  # Kustomize's word for the chart
    names = (release.get("chart"), dig(release, "chart", "spec", "chart"), release.get("repoURL"), own_name)
    return next((found[1] for name in names if (found := _CHART.search(text_of(name) or ""))), None)


def _within(mapping: Document, release: _Release) -> _Release:
    name = mapping.get("releaseName") or dig(mapping, "helm", "releaseName")
    namespace = dig(mapping, "destination", "namespace") or mapping.get("targetNamespace") or mapping.get("namespace")
    return replace(release, name=text_of(name) or release.name, namespace=text_of(namespace) or release.namespace)


def _released(node: Node, chart: str, release: _Release) -> Document:
    members = members_of(node)
    helm = members_of(members["helm"]) if "helm" in members else members
    given = [part for key in _INLINE_KEYS if key in helm for part in _parts(helm[key])]
    layers = [*(_settings(part, chart) for part in given), *_parameters(helm.get("parameters"), chart)]
    settings = _Values(
        reduce(merged, (layer.values for layer in layers), {}),
        [one for layer in reversed(layers) for one in layer.places],
    )
    spec = members_of(members["chart"]).get("spec") if "chart" in members else None
    written = (members_of(spec) if spec else members).get("version") or members.get("targetRevision")
    version = written and _EXACT_VERSION.fullmatch(text_of(written.value) or "")
    if written and version:
        settings.places.append(
            place("version", written.line, "targetRevision" if "targetRevision" in members else "version")
        )
    is_partial = bool(helm.keys() & _ELSEWHERE_KEYS) or not all(isinstance(part.value, dict) for part in given)
    exact = version[1] if version else None
    return _object(chart, settings, release, isRelease=True, isPartial=is_partial, chartVersion=exact)


def _parts(values: Node) -> Iterator[Node]:
    return values.items() if isinstance(values.value, list) else iter([_decoded(values)])


def _decoded(node: Node) -> Node:
    """Values may be a block of text, which starts on the line below its key."""
    if not isinstance(node.value, str):
        return node
    from forensics.parsers.base.page import Aliases
    from forensics.parsers.structured.yaml_loading import load_leniently

    return load_leniently(node.value.split("\n"), node.line + 1, Aliases(), in_list=False)[0] or node


def _parameters(parameters: Node | None, chart: str) -> Iterator[_Values]:
    """Argo CD's form of --set. Only plain paths are taken, so no env value or argument can pass as another field."""
    for item in parameters.items() if parameters and list_of(parameters.value) else ():
        path, text = (text_of(dig(item.value, key)) or "" for key in ("name", "value"))
        if re.fullmatch(r"\w+(?:\.\w+){0,2}", path) and path.partition(".")[0] in _KEPT[chart]:
            value: Any = int(text) if re.fullmatch("[0-9]{1,9}", text) else text
            for key in reversed(path.split(".")):
                value = {key: value}
            yield _Values(value, [place(path, item.line, path)])


def _settings(node: Node, chart: str) -> _Values:
    kept = {key: member for key, member in members_of(node).items() if key in _KEPT[chart]}
    places = [one for key, member in kept.items() for one in places_in(member, key, key)]
    return _Values({key: member.value for key, member in kept.items()}, places)


def _object(chart: str, settings: _Values, release: _Release, **facts: object) -> Document:
    namespace = text_of(settings.values.get("namespaceOverride")) or release.namespace
    return {
        "metadata": {"name": release.name, "namespace": namespace},
        "spec": {"chart": chart, "path": release.key, "values": settings.values, **facts},
        "places": settings.places,
    }
