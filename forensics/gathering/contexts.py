"""The contexts in the user's kubeconfig, read without the Kubernetes client, which is slow to import."""

import os
from contextlib import suppress
from pathlib import Path

import yaml


def context_names(kubeconfig: Path | None) -> frozenset[str]:
    """A file that cannot be read has none: only the commands that are printed depend on this."""
    names: set[str] = set()
    for path in str(kubeconfig or os.environ.get("KUBECONFIG") or "~/.kube/config").split(os.pathsep):
        with suppress(OSError, yaml.YAMLError, LookupError, TypeError):
            names |= {one["name"] for one in yaml.safe_load(Path(path).expanduser().read_bytes())["contexts"]}
    return frozenset(names)
