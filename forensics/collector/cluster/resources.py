"""Everything that the collector lists and watches. Secrets are not among it."""

from dataclasses import dataclass
from typing import Literal
from urllib.parse import quote

from forensics.collector.cluster.api import Json

ARC_GROUP = "actions.github.com"


@dataclass(frozen=True)
class Resource:
    kind: str
    # runners: narrowed by --namespace. anywhere: sought in every namespace. cluster: in none.
    reach: Literal["runners", "anywhere", "cluster"]
    group: str = ""
    role: str = ""
    selector: str = ""
    # Only `review` reads it, so where it cannot be watched, nothing is said and no gap is recorded.
    is_optional: bool = False

    @property
    def plural(self) -> str:
        return f"{self.kind.lower()}s"

    @property
    def name(self) -> str:
        return f"{self.role}-{self.plural}" if self.role else self.plural

    @property
    def is_arc(self) -> bool:
        return bool(self.group or self.selector)

    @property
    def api_version(self) -> str:
        return f"{self.group}/v1alpha1" if self.group else "v1"

    @property
    def rbac_name(self) -> str:
        return f"{self.plural}.{self.group}" if self.group else self.plural

    def path(self, namespace: str | None) -> str:
        scope = f"/namespaces/{quote(namespace, safe='')}" if namespace else ""
        return f"/{'apis' if self.group else 'api'}/{self.api_version}{scope}/{self.plural}"


RUNNER_PODS = Resource("Pod", "runners", role="runner", selector="actions-ephemeral-runner")
JOB_PODS = Resource("Pod", "runners", role="job", selector="runner-pod,!actions-ephemeral-runner")
CONTROL_PODS = Resource(
    "Pod",
    "anywhere",
    role="control",
    selector="app.kubernetes.io/part-of in (gha-rs-controller,gha-runner-scale-set),"
    "app.kubernetes.io/component in (controller-manager,runner-scale-set-listener)",
)
SCALE_SETS = Resource("AutoscalingRunnerSet", "runners", ARC_GROUP)
EPHEMERAL_RUNNERS = Resource("EphemeralRunner", "runners", ARC_GROUP)
EVENTS = Resource("Event", "anywhere")
NODES = Resource("Node", "cluster")

RESOURCES = (
    RUNNER_PODS,
    JOB_PODS,
    CONTROL_PODS,
    SCALE_SETS,
    Resource("AutoscalingListener", "anywhere", ARC_GROUP),
    Resource("EphemeralRunnerSet", "runners", ARC_GROUP),
    EPHEMERAL_RUNNERS,
    EVENTS,
    NODES,
    Resource("ResourceQuota", "runners", is_optional=True),
    Resource("LimitRange", "runners", is_optional=True),
)


def label(obj: Json, key: str) -> str | None:
    value: str | None = (obj["metadata"].get("labels") or {}).get(key)
    return value


def scale_set_of(obj: Json) -> str | None:
    name = label(obj, f"{ARC_GROUP}/scale-set-name")
    namespace = label(obj, f"{ARC_GROUP}/scale-set-namespace") or obj["metadata"].get("namespace")
    return f"{namespace}/{name}" if name else None
