"""What the user asked about."""

from collections.abc import Container
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

IN_CLUSTER = "in-cluster"  # the cluster's name on rows that a pod collected, unless it was given another


@dataclass(frozen=True)
class Question:
    run_id: int | None = None
    job_id: int | None = None
    attempt: int | None = None
    host: str | None = None
    repository: str | None = None  # OWNER/REPO, only where the user named it
    scale_set: str | None = None  # [NAMESPACE/]NAME
    runner: str | None = None
    since: datetime | None = None
    until: datetime | None = None
    cluster: str | None = None
    rules: tuple[Path, ...] = ()
    context: str | None = None  # the kube context that the user named, or that was just looked at
    known_contexts: Container[str] = frozenset()  # those in the user's kubeconfig
    data_flags: tuple[str, ...] = ()  # what makes another command of ours read the same data
    notes: tuple[str, ...] = ()  # what went wrong on the way, such as GitHub not answering
    unread_files: tuple[str, ...] = ()  # each given file in which a setting may have been missed, and why

    @property
    def names_run(self) -> bool:
        return self.run_id is not None or self.job_id is not None

    def context_of(self, cluster: str | None) -> str | None:
        """The kube context that reaches a row's cluster. The collector names a cluster after its context."""
        if cluster is not None and cluster in self.known_contexts:
            return cluster
        return self.context if cluster in (None, IN_CLUSTER, self.cluster) else None
