"""The contexts in the user's kubeconfig, read without the Kubernetes client, which is slow to import."""

import os
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path


@dataclass(frozen=True)
class KubeContexts:
    """Their names, read when one is first looked for: many answers name no cluster."""

    kubeconfig: Path | None

    def __contains__(self, name: object) -> bool:
        return name in self._names

    @cached_property
    def _names(self) -> set[str]:
        """A file that cannot be read has none: only the commands that are printed depend on this."""
        names: set[str] = set()
        for path in str(self.kubeconfig or os.environ.get("KUBECONFIG") or "~/.kube/config").split(os.pathsep):
            with suppress(OSError):
                names |= _names_in(Path(path).expanduser().read_bytes())
        return names


def _names_in(kubeconfig: bytes) -> set[str]:
    import yaml

    loader = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader
    try:
        return {one["name"] for one in yaml.load(kubeconfig, loader)["contexts"]}
    except (yaml.YAMLError, LookupError, TypeError):
        return set()
