"""What the scale set's chart makes of its values, as far as a risk can tell: the spec of an AutoscalingRunnerSet."""

from forensics.parsers.base.values import Document, dig, list_of, merged

_DEFAULT_RUNNER = {"name": "runner", "image": "ghcr.io/actions/actions-runner:latest"}
_WORK_MOUNT = {"name": "work", "mountPath": "/home/runner/_work"}
_HOOK_VARIABLES = [
    {"name": "ACTIONS_RUNNER_CONTAINER_HOOKS"},
    {"name": "ACTIONS_RUNNER_REQUIRE_JOB_CONTAINER", "value": "true"},
]
_DIND = [{"name": "init-dind-externals"}, {"name": "dind", "restartPolicy": "Always"}]
_CLAIM_IN_VALUES = "containerMode.kubernetesModeWorkVolumeClaim"


def rendered_spec(values: Document) -> Document:
    spec = {key: value for key, value in values.items() if not (key.endswith("Runners") and is_ignored(value))}
    written = dig(values, "template", "spec")
    pod = {"containers": [_DEFAULT_RUNNER], **(written if isinstance(written, dict) else {})}
    pod = {key: value for key, value in pod.items() if value is not None}
    rendered: Document = merged(spec, {"template": {"spec": pod | _of_container_mode(pod, values)}})
    return rendered


def is_ignored(count: object) -> bool:
    """The chart drops a minRunners or a maxRunners that is written as text."""
    return count is not None and type(count) is not int


def rendered_places(places: list[Document]) -> list[Document]:
    """The work volume that the chart adds has the line of the claim that it is made from."""
    claim = [place for place in places if place["path"].startswith(_CLAIM_IN_VALUES)]
    claim.sort(key=lambda place: not place["path"].endswith("storageClassName"))
    return places + [place | {"path": "template.spec.volumes[work]", "lead": None} for place in claim[:1]]


def _of_container_mode(pod: Document, values: Document) -> Document:
    containers = list_of(pod.get("containers"))
    match dig(values, "containerMode", "type"):
        case "dind":
            others = [one for one in containers if dig(one, "name") != "dind"]
            return {
                "initContainers": _DIND + list_of(pod.get("initContainers")),
                "containers": _with_in_runner(others, volumeMounts=[_WORK_MOUNT]),
                "volumes": _with(
                    pod.get("volumes"), [{"name": name, "emptyDir": {}} for name in ("work", "dind-sock")]
                ),
            }
        case "kubernetes":
            claim = dig(values, *_CLAIM_IN_VALUES.split("."))
            work = {"name": "work", "ephemeral": {"volumeClaimTemplate": {"spec": claim}}}
            return {
                "containers": _with_in_runner(containers, volumeMounts=[_WORK_MOUNT], env=_HOOK_VARIABLES),
                "volumes": _with(pod.get("volumes"), [work]),
            }
        case "kubernetes-novolume":
            return {"containers": _with_in_runner(containers, env=_HOOK_VARIABLES)}
    return {}


def _with_in_runner(containers: list[Document], **added: list[Document]) -> list[Document]:
    return [
        one | {key: _with(one.get(key), items) for key, items in added.items()} if dig(one, "name") == "runner" else one
        for one in containers
    ]


def _with(own: object, added: list[Document]) -> list[Document]:
    """The chart adds an item only where the values have none of its name."""
    names = [dig(item, "name") for item in list_of(own)]
    return list_of(own) + [item for item in added if item["name"] not in names]
