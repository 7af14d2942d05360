"""The contexts in the user's kubeconfig."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from forensics.errors import ForensicsError


@dataclass(frozen=True)
class KubeContexts:
    """Their names, read when one is first looked for: many answers name no cluster."""

    kubeconfig: Path | None

    def __contains__(self, name: object) -> bool:
        return name in self._names

    @cached_property
    def _names(self) -> set[str]:
        """A kubeconfig that kubectl would refuse has none: only the commands that are printed depend on this."""
        from forensics.collector.cluster.kubeconfig import read_kubeconfig

        try:
            return set(read_kubeconfig(self.kubeconfig).contexts)
        except ForensicsError:
            return set()
