"""Events, nodes and quotas carry no ARC label. They are kept when they concern a place where ARC runs."""

import re
from collections import deque
from collections.abc import Sequence

from forensics.collector.recording.batch import Revision
from forensics.collector.recording.sink import Sink

# Such a pod may have come and gone unseen, leaving only its events.
_RUNNER_NAME = re.compile(r"-runner-?[bcdfghjklmnpqrstvwxz2456789]{5}(-workflow)?$")
# An event can arrive before the first object of its namespace, since each has its own watch.
_MOST_HELD = 2000


class Relevance:
    def __init__(self, sink: Sink, namespaces: Sequence[str]) -> None:
        self._sink = sink
        self._narrowed = bool(namespaces)
        self._namespaces = set(namespaces)
        self._used_nodes: set[str] = set()
        self._other_nodes: dict[str, Revision] = {}
        self._policies: dict[str, Revision] = {}  # the last revision of each quota and limit range, by UID
        self._held_events: deque[Revision] = deque(maxlen=_MOST_HELD)

    def add(self, seen: Revision) -> None:
        match seen.obj["kind"]:
            case "Event":
                self._add_event(seen)
            case "Node":
                self._add_node(seen)
            case "ResourceQuota" | "LimitRange":
                self._add_policy(seen)
            case _:
                self._sink.add_revision(seen)
                self._widen(seen.obj["metadata"].get("namespace"), (seen.obj.get("spec") or {}).get("nodeName"))

    def _add_event(self, seen: Revision) -> None:
        about = seen.obj.get("involvedObject") or {}
        if about.get("kind") == "Node":
            wanted = about.get("name") in self._used_nodes
        else:
            by_name = not self._narrowed and _RUNNER_NAME.search(about.get("name") or "")
            wanted = bool(by_name) or seen.obj["metadata"].get("namespace") in self._namespaces
        if wanted:
            self._sink.add_revision(seen)
        else:
            self._held_events.append(seen)

    def _add_node(self, seen: Revision) -> None:
        name = seen.obj["metadata"]["name"]
        (seen.obj.get("status") or {}).pop("images", None)  # most of its size, and of no use here
        if name in self._used_nodes:
            self._sink.add_revision(seen)
        else:
            self._other_nodes[name] = seen
        if seen.change == "DELETED":
            self._other_nodes.pop(name, None)
            self._used_nodes.discard(name)

    def _add_policy(self, seen: Revision) -> None:
        metadata = seen.obj["metadata"]
        earlier = self._policies.pop(metadata["uid"], None)
        if seen.change != "DELETED":
            self._policies[metadata["uid"]] = seen
        # A quota's status changes with every pod.
        is_news = seen.change != "MODIFIED" or not earlier or earlier.obj.get("spec") != seen.obj.get("spec")
        if is_news and metadata["namespace"] in self._namespaces:
            self._sink.add_revision(seen)

    def _widen(self, namespace: str, node: str | None) -> None:
        if namespace in self._namespaces and (not node or node in self._used_nodes):
            return
        if namespace not in self._namespaces:
            self._namespaces.add(namespace)
            for policy in self._policies.values():
                if policy.obj["metadata"]["namespace"] == namespace:
                    self._sink.add_revision(policy)
        if node:
            self._used_nodes.add(node)
            if node in self._other_nodes:
                self._sink.add_revision(self._other_nodes.pop(node))
        for _ in range(len(self._held_events)):
            self._add_event(self._held_events.popleft())
