"""The pod that a file's path names, in the folder layouts that Kubernetes' own tools write."""

import re

_NAME = r"[a-z0-9][a-z0-9.-]*"
_ROTATED = r"(?:\.[0-9]{8}-[0-9]{6})?(?:\.(?:gz|zst|bz2|xz))?$"
_NODE_LINK = rf"(?P<pod>{_NAME})_(?P<namespace>{_NAME})_(?P<container>{_NAME})-[0-9a-f]{{64}}\.log"
_KUBELET = rf"(?P<namespace>{_NAME})_(?P<pod>{_NAME})_(?P<pod_uid>[0-9a-f-]{{32,36}})/(?P<container>{_NAME})"
_SUPPORT_BUNDLE = rf"cluster-resources/pods/logs/(?P<namespace>{_NAME})/(?P<pod>{_NAME})/(?P<container>{_NAME}?)"
_LAYOUTS = [
    re.compile(f"(?:^|[/!]){layout}{_ROTATED}")
    for layout in (rf"{_KUBELET}/(?P<restart>[0-9]{{1,9}})\.log", _NODE_LINK, rf"{_SUPPORT_BUNDLE}(?:-previous)?\.log")
]

Identity = dict[str, str | int]


def identity_of(path: str) -> Identity:
    """Any of namespace, pod, pod_uid, container and restart."""
    for layout in _LAYOUTS:
        if found := layout.search(path.replace("\\", "/")):
            return {key: int(value) if key == "restart" else value for key, value in found.groupdict().items()}
    return {}


def without_layout(path: str) -> str:
    """The part of the path that is not Kubernetes' own choice."""
    return min((layout.sub("", path) for layout in _LAYOUTS), key=len)


def is_node_link(name: str) -> bool:
    """/var/log/containers holds nothing but links to the kubelet's files."""
    return re.fullmatch(_NODE_LINK, name) is not None
