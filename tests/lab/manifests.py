"""Pods that carry ARC's labels and run a shell script."""

from typing import Any

IMAGE = "lab.local/busybox:1"
SCALE_SET = "build"
FOREVER = "trap exit TERM; sleep 3600 & wait"

Manifest = dict[str, Any]


def container(name: str, script: str) -> Manifest:
    return {"name": name, "image": IMAGE, "command": ["sh", "-c", script]}


def pod(namespace: str, name: str, labels: dict[str, str], containers: list[Manifest], **spec: Any) -> Manifest:
    defaults = {"restartPolicy": "Never", "automountServiceAccountToken": False, "terminationGracePeriodSeconds": 1}
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"namespace": namespace, "name": name, "labels": labels},
        "spec": {**defaults, "containers": containers, **spec},
    }


def scale_set_labels(namespace: str, scale_set: str, component: str) -> dict[str, str]:
    return {
        "actions.github.com/scale-set-name": scale_set,
        "actions.github.com/scale-set-namespace": namespace,
        "app.kubernetes.io/component": component,
        "app.kubernetes.io/part-of": "gha-runner-scale-set",
    }


def runner_pod(namespace: str, name: str, script: str, scale_set: str = SCALE_SET, **spec: Any) -> Manifest:
    labels = {"actions-ephemeral-runner": "True", **scale_set_labels(namespace, scale_set, "runner")}
    return pod(namespace, name, labels, [container("runner", script)], **spec)


def listener_pod(namespace: str, runners_namespace: str, script: str, scale_set: str = SCALE_SET) -> Manifest:
    labels = scale_set_labels(runners_namespace, scale_set, "runner-scale-set-listener")
    return pod(namespace, f"{scale_set}-754b578d-listener", labels, [container("listener", script)])


def controller_pod(namespace: str, script: str, **spec: Any) -> Manifest:
    labels = {"app.kubernetes.io/component": "controller-manager", "app.kubernetes.io/part-of": "gha-rs-controller"}
    return pod(namespace, "arc-gha-rs-controller-6d9f7c5b8-x2k4q", labels, [container("manager", script)], **spec)


def controller_deployment(namespace: str, replicas: int, script: str = FOREVER) -> Manifest:
    pod = controller_pod(namespace, script, restartPolicy="Always")
    labels, own = pod["metadata"]["labels"], {"app.kubernetes.io/instance": "arc"}
    template = {"metadata": {"labels": labels | own}, "spec": pod["spec"]}
    return {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"namespace": namespace, "name": "arc-gha-rs-controller", "labels": labels},
        "spec": {"replicas": replicas, "selector": {"matchLabels": own}, "template": template},
    }


def workflow_pod(namespace: str, runner: str, script: str) -> Manifest:
    return pod(namespace, f"{runner}-workflow", {"runner-pod": runner}, [container("job", script)])


def arc_object(kind: str, namespace: str, name: str, **fields: Any) -> Manifest:
    metadata = {"namespace": namespace, "name": name}
    return {"apiVersion": "actions.github.com/v1alpha1", "kind": kind, "metadata": metadata, **fields}
