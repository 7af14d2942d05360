"""Made-up settings for each risk: matches and near misses. An example is a folder, and a cluster of its own."""

import json

import yaml

from forensics.parsers.base.values import merged

UNIQUE = "9qz4m"  # each example gets other letters for these, as each cluster has its own UIDs, nodes and runners
URL = "https://github.com/acme"
OFFICIAL = "ghcr.io/actions/actions-runner"
EVENTUAL = {"flags": {"updateStrategy": "eventual"}}
SAFE_TO_EVICT = "cluster-autoscaler.kubernetes.io/safe-to-evict"
KARPENTER = {"nodeSelector": {"karpenter.sh/nodepool": "ci"}}
PROXY = {"https": {"url": "http://proxy.example.test:3128"}}


def values(**settings):
    return {"githubConfigUrl": URL, "githubConfigSecret": "github-app", **settings}


def runner(**fields):
    return {"name": "runner", "image": f"{OFFICIAL}:latest", **fields}


def pod(*containers, annotations=None, **spec):
    return {"metadata": {"annotations": annotations}, "spec": {"containers": list(containers or [runner()]), **spec}}


def asks(name="runner", limits=None, **requests):
    return {"name": name, "resources": {"requests": requests, "limits": limits}}


def manifest(kind, name, spec, namespace="ci", **metadata):
    return {
        "apiVersion": "v1",
        "kind": kind,
        "metadata": {"name": name, "namespace": namespace, **metadata},
        "spec": spec,
    }


def scale_set(name="build", version="0.14.2", namespace="ci", annotations=None, **spec):
    metadata = {"labels": {"app.kubernetes.io/version": version}, "annotations": annotations}
    return manifest("AutoscalingRunnerSet", name, values(**{"template": pod(), **spec}), namespace, **metadata)


def controller(*args, version="0.14.2", image=None, **container):
    image = image or f"ghcr.io/actions/gha-runner-scale-set-controller:{version}"
    manager = {"name": "manager", "image": image, "args": ["--auto-scaling-runner-set-only", *args], **container}
    labels = {"app.kubernetes.io/version": version}
    return manifest(
        "Deployment", "arc", {"template": {"spec": {"containers": [manager]}}}, "arc-systems", labels=labels
    )


def eventual(*args, **more):
    return controller("--update-strategy=eventual", *args, **more)


def autoscaler(image):
    return manifest("Deployment", "scaler", {"template": pod({"name": "main", "image": image})}, "kube-system")


def quota(hard, namespace="ci", **spec):
    return manifest("ResourceQuota", "budget", {"hard": hard, **spec}, namespace)


def limit_range(**defaults):
    return manifest("LimitRange", "defaults", {"limits": [{"type": "Container", **defaults}]})


def installed(obj):
    return merged(obj, {"metadata": {"uid": f"{obj['kind']}-{UNIQUE}"}, "status": {}})


def node(**metadata):
    return {"apiVersion": "v1", "kind": "Node", "metadata": {"name": f"node-{UNIQUE}", **metadata}, "status": {}}


def on_claim(storage_class, **more):
    claim = {"storageClassName": storage_class, "resources": {"requests": {"storage": "10Gi"}}}
    return values(containerMode={"type": "kubernetes", "kubernetesModeWorkVolumeClaim": claim}, **more)


def work_volume(volume, mount=None, **spec):
    mounts = [{"name": "scratch", "mountPath": "/home/runner/_work", **(mount or {})}]
    return values(template=pod(runner(volumeMounts=mounts), volumes=[{"name": "scratch", **volume}], **spec))


def env(**variables):
    return [{"name": name, "value": value} for name, value in variables.items()]


def argo(chart, version, **helm):
    source = {"repoURL": "ghcr.io/actions/actions-runner-controller-charts", "chart": chart, "targetRevision": version}
    spec = {"source": {**source, "helm": helm}, "destination": {"namespace": "ci"}}
    return manifest("Application", "build", spec, "argocd")


def flux(chart, version, given):
    return manifest("HelmRelease", "build", {"chart": {"spec": {"chart": chart, "version": version}}, "values": given})


def image(name, **settings):
    return values(template=pod(runner(image=name)), **settings)


def runner_pod():
    labels = {
        "actions-ephemeral-runner": "True",
        "actions.github.com/scale-set-name": "build",
        "actions.github.com/scale-set-namespace": "ci",
    }
    return installed(manifest("Pod", RUNNER, {"nodeName": f"node-{UNIQUE}"}, labels=labels, creationTimestamp=MARCH))


def evicted(message):
    about = {"kind": "Pod", "namespace": "ci", "name": RUNNER}
    said = {"type": "Warning", "reason": "Evicted", "message": message, "lastTimestamp": MARCH}
    return {"apiVersion": "v1", "kind": "Event", "metadata": {"name": "a"}, "involvedObject": about, **said}


def logged(pod_name, container, *lines):
    return "".join(f"[pod/{pod_name}/{container}] {MARCH} {line}\n" for line in lines)


RUNNER, MARCH = f"build-x7k2p-runner-{UNIQUE}", "2026-03-02T10:00:00Z"
SET, CONTROLLER = "gha-runner-scale-set", "gha-runner-scale-set-controller"
TWO_CPUS = pod(asks(cpu=2))
SIDECAR = {**asks("proxy", cpu=1), "restartPolicy": "Always"}
DESCRIBED = """\
Name:         build
Namespace:    ci
Labels:       app.kubernetes.io/version=0.14.2
API Version:  actions.github.com/v1alpha1
Kind:         AutoscalingRunnerSet
Spec:
  Github Config URL:  https://github.com/acme
  Max Runners:        12
  Min Runners:        1
  Proxy:
    Https:
      URL:  http://proxy.example.test:3128
    No Proxy:
      localhost
      10.96.0.1
  Template:
    Spec:
      Containers:
        Image:  ghcr.io/actions/actions-runner:latest
        Name:   runner
Events:  <none>
"""
DESCRIBED_QUOTA = (
    "Name:       budget\nNamespace:  ci\nResource    Used  Hard\n--------    ----  ----\npods        3     10\n"
)

# For each risk: the example's name, the confidence that it must have or None, and its files. Nothing else may be found.
EXAMPLES = {
    "listener-deadlock": {
        "manifests": ("confirmed", eventual(), scale_set(minRunners=1)),
        "values": ("likely", EVENTUAL, values(minRunners=2)),
        "values-and-manifest": ("confirmed", EVENTUAL, scale_set(minRunners=1)),
        "two-arguments": ("confirmed", controller("--update-strategy", "eventual"), scale_set(minRunners=1)),
        "old-source": ("likely", eventual(version="0.8.3"), scale_set(version="0.8.3", minRunners=1)),
        "controller-alone": ("possible", EVENTUAL),
        "umbrella": ("likely", {"arc": EVENTUAL, "build": values(minRunners=1), "lint": values()}),
        "overlay": ("likely", EVENTUAL, values(minRunners=0), {"minRunners": 3}),
        "argo": (
            "confirmed",
            argo(CONTROLLER, "0.13.1", parameters=[{"name": "flags.updateStrategy", "value": "eventual"}]),
            argo(SET, "0.13.1", values=yaml.dump(values(minRunners=1))),
        ),
        "flux": ("confirmed", flux(CONTROLLER, "0.14.0", EVENTUAL), flux(SET, "0.14.0", values(minRunners=1))),
        "one-line": ("likely", json.dumps({"lint": values(), "arc": EVENTUAL, "build": values(minRunners=1)})),
        "experimental": (
            "likely",
            {"controller": {"manager": {"config": EVENTUAL["flags"]}}},
            {"scaleset": {"minRunners": 1}},
        ),
        "one-file": ("likely", values(minRunners=1, **EVENTUAL)),
        "described": ("confirmed", eventual(), DESCRIBED),
        "logged": (
            "confirmed",
            f'{MARCH}\tINFO\tUpdate strategy set to:\t{{"updateStrategy": "eventual"}}\n',
            installed(scale_set(minRunners=1)),
        ),
        "its-namespace": ("confirmed", eventual("--watch-single-namespace=ci"), scale_set(minRunners=1)),
        "another-namespace": (None, eventual("--watch-single-namespace=other"), scale_set(minRunners=1)),
        "immediate": (None, controller("--update-strategy=immediate"), scale_set(minRunners=1)),
        "no-idle-runners": (None, eventual(), scale_set(minRunners=0), scale_set("lint")),
        "count-as-text": (None, EVENTUAL, values(minRunners="2")),
        "overlay-to-none": (None, EVENTUAL, values(minRunners=3), {"minRunners": 0}),
        "fixed-version": (None, EVENTUAL, scale_set(version="0.15.1", minRunners=1)),
        "fixed-by-release": (None, EVENTUAL, argo(CONTROLLER, "0.15.0", valueFiles=["0.yaml"]), values(minRunners=1)),
        "scale-set-alone": (None, values(minRunners=2)),
        "deleted": (
            None,
            eventual(),
            scale_set("lint"),
            {"type": "DELETED", "object": installed(scale_set(minRunners=1))},
        ),
    },
    "unreleased-controller": {
        "idle": ("likely", scale_set(annotations={"actions.github.com/integrity-hash": "5d8f"}, minRunners=1)),
        "no-idle-runners": (None, scale_set(annotations={"actions.github.com/integrity-hash": "5d8f"})),
    },
    "versions-differ": {
        "minor": ("confirmed", controller(), scale_set(version="0.13.1")),
        "early-patch": ("confirmed", controller(version="0.10.1"), scale_set(version="0.10.0")),
        "releases": ("confirmed", argo(CONTROLLER, "0.14.2"), flux(SET, "0.12.1", values())),
        "mirror": ("confirmed", controller(image="mirror.test:5000/arc:stable"), scale_set(version="0.13.1")),
        "late-patch": (None, controller(), scale_set(version="0.14.0")),
        "canary": (None, controller(image="mirror.test/arc:canary-2ee6b3b"), scale_set(version="0.13.1")),
        "range": (None, controller(), flux(SET, ">=0.12.0", values())),
    },
    "controller-image-differs": {
        "alone": ("likely", controller(image="mirror.test/arc:0.13.0")),
        "followed": ("possible", controller(image="mirror.test/arc:0.13.0"), scale_set(version="0.13.0")),
        "patch": (None, controller(image="mirror.test/arc:0.14.1@sha256:4f2a")),
    },
    "runner-too-old": {
        "pinned": ("likely", image(f"{OFFICIAL}:2.328.0")),
        "own-image": ("likely", image("registry.test:5000/ci/runner:v2.330.0-jammy")),
        "logged": (
            "likely",
            installed(scale_set()),
            runner_pod(),
            logged(RUNNER, "runner", "Current runner version: '2.329.0'"),
        ),
        "logged-in-time": (
            None,
            installed(scale_set()),
            runner_pod(),
            logged(RUNNER, "runner", "Current runner version: '2.332.0'"),
        ),
        "own-numbers": (None, image("registry.test:5000/ci/runner:2.3.0")),
        "unknown-release": (None, image(f"{OFFICIAL}:2.999.0")),
        "own-server": (None, image(f"{OFFICIAL}:2.328.0", githubConfigUrl="https://git.example.test/acme")),
    },
    "quota-too-small": {
        "pods": ("confirmed", scale_set(maxRunners=11), quota({"pods": "10"})),
        "cpu": ("confirmed", scale_set(maxRunners=5, template=TWO_CPUS), quota({"cpu": "9500m"})),
        "limit-as-request": (
            "confirmed",
            scale_set(maxRunners=9, template=pod(asks(limits={"memory": "512Mi"}))),
            quota({"requests.memory": "4Gi"}),
        ),
        "sidecar": (
            "confirmed",
            scale_set(maxRunners=4, template=pod(asks(cpu=2), initContainers=[SIDECAR])),
            quota({"cpu": 11}),
        ),
        "init-after-sidecar": (
            "confirmed",
            scale_set(maxRunners=2, template=pod(asks(cpu=1), initContainers=[SIDECAR, asks("fetch", cpu=4)])),
            quota({"cpu": 9}),
        ),
        "whole-pod": (
            "confirmed",
            scale_set(maxRunners=3, template=pod(resources={"requests": {"cpu": "4"}})),
            quota({"cpu": 9}),
        ),
        "dind-by-default": (
            "likely",
            values(maxRunners=5, containerMode={"type": "dind"}, template=TWO_CPUS),
            quota({"cpu": 12}),
            limit_range(default={"cpu": "500m"}),
        ),
        "job-pods": ("likely", on_claim("local-path", maxRunners=6), quota({"count/pods": 10})),
        "storage": ("likely", on_claim("local-path", maxRunners=6), quota({"requests.storage": "50Gi"})),
        "unbounded": ("likely", scale_set(), quota({"pods": 10})),
        "both-unbounded": ("likely", scale_set(), scale_set("lint"), quota({"pods": 10})),
        "one-unbounded": ("likely", scale_set(), scale_set("lint", maxRunners=4), quota({"pods": 10})),
        "together": ("likely", scale_set(maxRunners=8), scale_set("lint", maxRunners=8), quota({"pods": 10})),
        "described": ("confirmed", DESCRIBED, DESCRIBED_QUOTA),
        "exact-fit": (None, scale_set(maxRunners=3, template=pod(asks(cpu="0.1"))), quota({"cpu": "300m", "pods": 3})),
        "init-before-sidecar": (
            None,
            scale_set(maxRunners=2, template=pod(asks(cpu=1), initContainers=[asks("fetch", cpu=4), SIDECAR])),
            quota({"cpu": 9}),
        ),
        "another-namespace": (None, scale_set(maxRunners=11), quota({"pods": 10}, "other")),
        "apart": (
            None,
            scale_set(maxRunners=8),
            scale_set("lint", namespace="qa", maxRunners=8),
            quota({"pods": 10}, None),
        ),
        "another-scope": (None, scale_set(maxRunners=11), quota({"pods": 10}, scopes=["Terminating"])),
        "another-priority": (
            None,
            scale_set(maxRunners=11, template=pod(priorityClassName="low")),
            quota(
                {"pods": 10},
                scopeSelector={
                    "matchExpressions": [{"scopeName": "PriorityClass", "operator": "In", "values": ["high"]}]
                },
            ),
        ),
    },
    "quota-needs-resources": {
        "dind": ("likely", values(maxRunners=1, containerMode={"type": "dind"}, template=TWO_CPUS), quota({"cpu": 8})),
        "limit": ("likely", scale_set(maxRunners=1, template=TWO_CPUS), quota({"limits.cpu": 8})),
        "default": (None, scale_set(maxRunners=1), quota({"cpu": 8}), limit_range(defaultRequest={"cpu": 1})),
        "admitted": (None, installed(scale_set(maxRunners=1)), quota({"cpu": 8}), runner_pod()),
        "disk": (None, scale_set(maxRunners=1), quota({"requests.ephemeral-storage": "8Gi"})),
    },
    "evictable-runners": {
        "invited": ("likely", values(template=pod(annotations={SAFE_TO_EVICT: "true"}))),
        "karpenter": ("likely", values(template=pod(asks(memory="2Gi"), **KARPENTER))),
        "wrong-annotation": (
            "likely",
            values(template=pod(asks(memory="2Gi"), annotations={SAFE_TO_EVICT: "false"}, **KARPENTER)),
        ),
        "its-node": (
            "likely",
            installed(scale_set(template=pod(asks(memory="2Gi")))),
            runner_pod(),
            node(labels=KARPENTER["nodeSelector"]),
        ),
        "evicted": ("likely", installed(scale_set()), runner_pod(), evicted("Evicted pod: Underutilized")),
        "some-node": ("possible", values(template=pod(asks(memory="2Gi"))), node(labels=KARPENTER["nodeSelector"])),
        "karpenters-deployment": ("possible", scale_set(), autoscaler("public.ecr.aws/karpenter/controller:1.1.0")),
        "autoscalers-deployment": ("possible", scale_set(), autoscaler("mirror.test/cluster-autoscaler:v1.31.0")),
        "another-autoscaler": (None, scale_set(), autoscaler("mirror.test/cluster-proportional-autoscaler:1.8")),
        "protected": (
            None,
            values(template=pod(asks(memory="2Gi"), annotations={"karpenter.sh/do-not-disrupt": "true"}, **KARPENTER)),
        ),
        "local-volume": (
            None,
            values(containerMode={"type": "dind"}, template=pod(asks(memory="2Gi"))),
            node(annotations={"cluster-autoscaler.kubernetes.io/scale-down-disabled": "false"}),
        ),
    },
    "no-requests": {
        "many": ("possible", values(maxRunners=50)),
        "evicted": ("likely", installed(scale_set()), runner_pod(), evicted("The node was low on resource: memory.")),
        "in-earnest": ("possible", values(maxRunners=6)),
        "own-image": ("possible", image("registry.test/ci/builder:7")),
        "few": (None, values(maxRunners=5)),
        "tried": (None, installed(scale_set(maxRunners=10)), runner_pod()),
        "limit": (None, values(maxRunners=50, template=pod(asks(limits={"memory": "2Gi"})))),
        "default": (None, scale_set(maxRunners=50), limit_range(default={"memory": "1Gi"})),
    },
    "api-behind-proxy": {
        "no-list": ("likely", values(proxy=PROXY)),
        "names": (
            "likely",
            values(proxy={**PROXY, "noProxy": [".svc", ".cluster.local", "127.0.0.1", "169.254.169.254"]}),
        ),
        "controller": ("likely", controller(env=env(HTTPS_PROXY="http://proxy.example.test", NO_PROXY="localhost"))),
        "controllers-values": ("likely", {"flags": {"logLevel": "info"}, "env": env(HTTPS_PROXY="http://a.test")}),
        "in-cluster": ("possible", values(proxy={"https": {"url": "http://squid.proxy.svc:3128"}})),
        "installed": ("possible", installed(scale_set(proxy=PROXY))),
        "range": (None, values(proxy={**PROXY, "noProxy": ["localhost", "10.96.0.0/12"]})),
        "working": (None, installed(scale_set(proxy=PROXY)), runner_pod()),
        "http-only": (None, values(proxy={"http": PROXY["https"]})),
        "controller-exempt": (
            None,
            controller(env=env(https_proxy="http://proxy.example.test", no_proxy="a.test, 172.20.0.1")),
        ),
        "list-from-elsewhere": (
            None,
            controller(env=[*env(HTTPS_PROXY="http://proxy.example.test"), {"name": "NO_PROXY", "valueFrom": {}}]),
        ),
    },
    "work-volume-not-writable": {
        "disk": ("likely", on_claim("gp3")),
        "charts-example": ("possible", on_claim("dynamic-blob-storage")),
        "unknown-class": ("possible", on_claim("fast")),
        "host-path": (
            "likely",
            work_volume({"hostPath": {"path": "/ci", "type": "DirectoryOrCreate"}}, securityContext={"fsGroup": 1001}),
        ),
        "read-only": ("confirmed", work_volume({"emptyDir": {}}, {"readOnly": True})),
        "group": (None, on_claim("gp3", template=pod(securityContext={"fsGroup": 123}))),
        "root": (None, on_claim("gp3", template=pod(runner(securityContext={"runAsUser": 0})))),
        "prepared": (
            None,
            on_claim("gp3", template=pod(initContainers=[{"name": "own", "volumeMounts": [{"name": "work"}]}])),
        ),
        "open-to-all": (None, on_claim("openebs-hostpath")),
        "empty-dir": (None, work_volume({"emptyDir": {}})),
    },
    "defaults": {
        "plain": (None, values(), {"flags": {"updateStrategy": "immediate"}}),
        "dind": (None, values(containerMode={"type": "dind"})),
        "kubernetes": (None, values(containerMode={"type": "kubernetes"})),
        "kubernetes-novolume": (None, values(containerMode={"type": "kubernetes-novolume"})),
        "wrong-types": (
            None,
            values(
                minRunners=[],
                template={"spec": {"containers": ["x", 3], "volumes": 1}},
                proxy="x",
                containerMode={"type": "dind"},
            ),
            values(template=7, containerMode="dind", runnerScaleSetName={}),
            {"flags": {"updateStrategy": {}}, "env": "x", "image": []},
            scale_set(minRunners="many", maxRunners=1e30, template=pod(asks(cpu="lots"), volumes={}), annotations=[]),
            quota({"pods": "some", "secrets": "1e400"}, scopes=3),
            limit_range(default=[]),
        ),
    },
}
