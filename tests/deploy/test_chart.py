import json
import subprocess

import pytest
import yaml

from forensics import __version__
from tests.conftest import ROOT
from tests.lab.cluster import wait_for
from tests.lab.manifests import FOREVER, arc_object, controller_pod, runner_pod

CHART = ROOT / "deploy/helm/forensics"
BUCKET = {"url": "s3://bucket/fleet", "region": "eu-west-1", "credentialsSecret": "keys"}


def helm(*arguments, values=None):
    flags = ["--values", "-"] if values is not None else []
    command = ["helm", *map(str, arguments), *flags]
    done = subprocess.run(command, input=json.dumps(values), capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stdout + done.stderr)
    return done.stdout


def render(**values):
    return [
        manifest for manifest in yaml.safe_load_all(helm("template", "forensics", CHART, values=values)) if manifest
    ]


def collector_of(manifests):
    [deployment] = [manifest for manifest in manifests if manifest["kind"] == "Deployment"]
    return deployment["spec"]["template"]["spec"]["containers"][0]


def test_the_chart_has_the_programs_version():
    assert yaml.safe_load((CHART / "Chart.yaml").read_text())["appVersion"] == __version__


@pytest.mark.services
def test_lint():
    assert "0 chart(s) failed" in helm("lint", "--strict", CHART)


@pytest.mark.services
@pytest.mark.parametrize(
    ("values", "cluster_wide"),
    [({}, {"nodes", "pods"}), ({"namespaces": ["ci"]}, set()), ({"namespaces": ["ci"], "readNodes": True}, {"nodes"})],
)
def test_rights_are_read_only_and_no_wider_than_asked(values, cluster_wide):
    granted = {
        (manifest["kind"], resource, verb)
        for manifest in render(**values)
        for rule in manifest.get("rules", [])
        for resource in rule["resources"]
        for verb in rule["verbs"]
    }
    assert {verb for _, _, verb in granted} == {"get", "list", "watch"}
    assert not {resource for _, resource, _ in granted} & {"secrets", "configmaps", "*"}
    assert {resource for kind, resource, _ in granted if kind == "ClusterRole"} & {"nodes", "pods"} == cluster_wide


@pytest.mark.services
def test_a_bucket_and_patterns_reach_the_collector_as_written():
    collector = collector_of(render(bucket=BUCKET, cluster="eu: 1", redact=['key-\\d+$(x)"']))
    assert {"name": "FORENSICS_STORE", "value": BUCKET["url"]} in collector["env"]
    assert collector["envFrom"] == [{"secretRef": {"name": "keys"}}]
    assert {"--cluster=eu: 1", '--redact=key-\\d+$$(x)"'} < set(collector["args"])


@pytest.mark.services
def test_the_probes_are_served_in_both_address_families():
    assert "--metrics-address=::" in collector_of(render())["args"]


@pytest.mark.services
def test_rules_are_mounted_as_written():
    rule = "/*\ntitle = \"Café: {{ down }}\"\n*/\n\tFROM lines WHERE text <> '\\d'\n"
    manifests = render(rules={"our-proxy": rule})
    by_kind = {manifest["kind"]: manifest for manifest in manifests}
    assert by_kind["ConfigMap"]["data"] == {"our-proxy.sql": rule}
    volume = {"name": "rules", "configMap": {"name": by_kind["ConfigMap"]["metadata"]["name"]}}
    assert volume in by_kind["Deployment"]["spec"]["template"]["spec"]["volumes"]
    assert {"name": "rules", "mountPath": "/rules", "readOnly": True} in collector_of(manifests)["volumeMounts"]
    assert "--rules=/rules" in collector_of(manifests)["args"]
    assert "--rules=/rules" not in collector_of(render())["args"]


@pytest.mark.services
@pytest.mark.parametrize(
    ("values", "said"),
    [
        ({"bucket": BUCKET}, "set `cluster`"),
        ({"namespace": ["ci"]}, "namespace"),
        ({"retain": "2 weeks"}, "retain"),
        ({"rules": {"a b": ""}}, "a b"),
    ],
)
def test_a_mistake_in_the_values_is_refused(values, said):
    with pytest.raises(RuntimeError, match=said):
        render(**values)


@pytest.mark.cluster
@pytest.mark.parametrize("namespaced", [False, True])
def test_it_installs_and_its_token_is_enough_to_collect(cluster, new_namespace, forensics, tmp_path, namespaced):
    home, system, runners = new_namespace(), new_namespace(), new_namespace()
    cluster.kubectl("label", "namespace", home, "pod-security.kubernetes.io/enforce=restricted")
    cluster.create(
        controller_pod(system, f"echo from the controller; {FOREVER}"),
        runner_pod(runners, "build-x-runner-1", f"echo from the runner; {FOREVER}"),
        arc_object("AutoscalingRunnerSet", runners, "build", spec={"maxRunners": 1}),
    )
    # The image is never pulled: the collector runs here, with the pod's arguments and token.
    values = {"namespaces": [system, runners] if namespaced else [], "image": {"pullPolicy": "Never"}}
    where = ("--kubeconfig", cluster.kubeconfig, "--namespace", home)
    helm("install", "forensics", CHART, *where, values=values)
    try:
        [admitted] = wait_for(lambda: cluster.get("pods", "-n", home)["items"])
        for name in (system, runners):
            cluster.kubectl("wait", "-n", name, "pods", "--all", "--for=condition=Ready", "--timeout=90s")
        kubeconfig = cluster.kubeconfig_for(home, admitted["spec"]["serviceAccountName"], tmp_path / "token")
        arguments = [one for one in admitted["spec"]["containers"][0]["args"] if not one.startswith("--metrics")]
        forensics(*arguments, "--kubeconfig", kubeconfig, "--duration", "4s")
        own = type(cluster)(kubeconfig)
        assert not own.succeeds("get", "secrets", "-n", runners)
        assert not own.succeeds("delete", "pod", "-n", runners, "build-x-runner-1", "--dry-run=server")
        assert own.succeeds("get", "pods", "-n", home) != namespaced
    finally:
        helm("uninstall", "forensics", *where)

    def values_of(query):
        return {row["value"] for row in json.loads(forensics("sql", "--format", "json", query).stdout)}

    assert values_of("SELECT text AS value FROM logs") == {"from the controller", "from the runner"}
    assert values_of("SELECT kind AS value FROM objects") >= {"Pod", "AutoscalingRunnerSet"}
    assert "Started" in values_of("SELECT reason AS value FROM events")
    assert values_of("SELECT kind AS value FROM coverage WHERE gap") == ({"nodes"} if namespaced else set())
