"""Drives a real cluster through kubectl, with a kubeconfig that was named explicitly."""

import json
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from tests.lab.manifests import Manifest

CRDS = Path(__file__).with_name("crds.yaml")

_Result = TypeVar("_Result")


def wait_for(check: Callable[[], _Result], seconds: float = 60, every: float = 0.2) -> _Result:
    """The check's first true result."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"{check.__qualname__} was still false after {seconds} s")
        time.sleep(every)
    return result


@dataclass(frozen=True)
class Cluster:
    kubeconfig: Path

    def command(self, *arguments: str) -> list[str]:
        return ["kubectl", "--kubeconfig", str(self.kubeconfig), *arguments]

    def kubectl(self, *arguments: str, stdin: str | None = None) -> str:
        done = subprocess.run(self.command(*arguments), input=stdin, capture_output=True, text=True, timeout=180)
        if done.returncode:
            raise RuntimeError(f"kubectl {' '.join(arguments)}: {done.stderr}")
        return done.stdout

    def succeeds(self, *arguments: str) -> bool:
        return subprocess.run(self.command(*arguments), capture_output=True, timeout=60).returncode == 0

    def create(self, *manifests: Manifest) -> None:
        bundle = {"apiVersion": "v1", "kind": "List", "items": manifests}
        self.kubectl("create", "--validate=false", "-f", "-", stdin=json.dumps(bundle))

    def get(self, *arguments: str) -> Any:
        return json.loads(self.kubectl("get", *arguments, "-o", "json"))

    def create_namespace(self, name: str) -> None:
        self.kubectl("create", "namespace", name)
        wait_for(lambda: self.succeeds("get", "-n", name, "serviceaccount/default"))

    def install_crds(self) -> None:
        self.kubectl("apply", "--validate=false", "-f", str(CRDS))
        wait_for(lambda: self.succeeds("wait", "--for=condition=Established", "--timeout=5s", "-f", str(CRDS)))

    def wait_for_phase(self, namespace: str, pod: str, phase: str) -> None:
        self.kubectl(
            "wait", "-n", namespace, f"pod/{pod}", f"--for=jsonpath={{.status.phase}}={phase}", "--timeout=90s"
        )

    def kubeconfig_for(self, namespace: str, service_account: str, path: Path) -> Path:
        """Writes a kubeconfig that holds that service account's token and nothing else."""
        config = json.loads(self.kubectl("config", "view", "--raw", "--minify", "--flatten", "-o", "json"))
        config["users"][0]["user"] = {
            "token": self.kubectl("create", "token", "-n", namespace, service_account).strip()
        }
        path.write_text(json.dumps(config))
        return path
