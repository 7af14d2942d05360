"""The chart's second container, and what leads to it."""

import json
import os
import subprocess
import sys

import pytest
import yaml

from tests.deploy.test_chart import CHART, collector_of, helm, render
from tests.lab.cluster import wait_for
from tests.telling.servers import Chat

LOGIN = {"secret": "serve", "login": {"provider": "github", "clientId": "abc", "allow": ["acme/ci", "a$(b)"]}}
INGRESS = {"enabled": True, "host": "forensics.example.com", "tlsSecret": "tls"}
GITHUB = {"poll": ["acme", "other/repo"], "app": {"id": 12345678, "secret": "app"}}
POLICY = {"enabled": True, "from": [{"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "proxy"}}}]}
EVERYTHING = {"serve": LOGIN | {"checks": True}, "ingress": INGRESS, "github": GITHUB, "networkPolicy": POLICY}


def by_kind(**values):
    return {manifest["kind"]: manifest for manifest in render(**values)}


def containers_of(manifests):
    return manifests["Deployment"]["spec"]["template"]["spec"]["containers"]


@pytest.mark.services
def test_by_default_it_is_on_loopback_and_its_probe_works_there():
    with Chat() as server:
        manifests = by_kind(serve={"port": server.server_port})
        _, serve = containers_of(manifests)
        probe = [sys.executable, *serve["livenessProbe"]["exec"]["command"][1:]]
        assert subprocess.run(probe).returncode == 0
        server.status = 503
        assert subprocess.run(probe).returncode == 1
    assert "--address=127.0.0.1" in serve["args"]
    assert not {"Service", "Ingress", "NetworkPolicy"} & set(manifests)


@pytest.mark.services
def test_a_login_brings_the_service_and_secrets_stay_in_secrets():
    manifests = by_kind(**EVERYTHING)
    collector, serve = containers_of(manifests)
    wanted = {"--address=0.0.0.0", "--public-url=https://forensics.example.com", "--login=github", "--allow=a$$(b)"}
    assert wanted | {"--github-checks"} < set(serve["args"])
    assert {"--github=acme", "--github=other/repo"} < set(collector["args"])
    assert (serve["envFrom"], collector.get("envFrom")) == ([{"secretRef": {"name": "serve"}}], None)
    for container in (collector, serve):
        assert {"name": "FORENSICS_GITHUB_APP_ID", "value": "12345678"} in container["env"]
        assert {"name": "github-app", "mountPath": "/github-app", "readOnly": True} in container["volumeMounts"]
    [path] = manifests["Ingress"]["spec"]["rules"][0]["http"]["paths"]
    assert path["backend"]["service"] == {"name": manifests["Service"]["metadata"]["name"], "port": {"name": "http"}}
    assert "Secret" not in manifests


@pytest.mark.services
def test_the_network_policy_admits_only_its_peers_to_serve():
    values = {"serve": {"proxyHeader": "X-User"}, "metrics": {"port": 8080}}
    manifests = by_kind(ingress=INGRESS, networkPolicy=POLICY, **values)
    policy = manifests["NetworkPolicy"]["spec"]
    metrics, page = ([{"port": one["ports"][0]["containerPort"]}] for one in containers_of(manifests))
    assert policy["ingress"] == [{"ports": metrics}, {"ports": page, "from": POLICY["from"]}]
    assert policy["podSelector"] == manifests["Deployment"]["spec"]["selector"]


@pytest.mark.services
def test_serve_starts_with_the_arguments_that_it_is_given(tmp_path):
    login = LOGIN["login"] | {"groupsClaim": "roles", "scopes": ["user:email"]}
    values = LOGIN | {"login": login, "offline": True, "address": "127.0.0.1"}
    _, serve = containers_of(by_kind(serve=values, ingress=INGRESS, cluster="eu", redact=["key-.*"]))
    command = [sys.executable, "-m", "forensics", *serve["args"], "--port=0", f"--store={tmp_path / 'store'}"]
    variables = os.environ | {"FORENSICS_CLIENT_SECRET": "dummy"}
    with subprocess.Popen(command, env=variables, stderr=subprocess.PIPE, text=True) as server:
        greeting = server.stderr.readline()
        server.terminate()
    assert greeting.startswith("Serving")


@pytest.mark.services
def test_the_values_of_the_first_release_keep_working():
    collector, serve = containers_of(by_kind(metrics={"port": 8080}))
    assert (collector["ports"][0]["containerPort"], serve["ports"][0]["containerPort"]) == (8080, 8081)
    # `helm upgrade --reuse-values` leaves out every default that is new.
    reused = by_kind(**dict.fromkeys(["serve", "github", "service", "ingress", "networkPolicy", "monitoring"]))
    assert containers_of(reused) == [collector_of(render())]


@pytest.mark.services
def test_a_new_value_may_be_set_where_the_other_new_defaults_are_missing():
    github = {"poll": ["acme"], "app": {"id": 1, "secret": "app"}, "token": {"secret": "pat"}}
    bare = {name: github[name] | {"key": None} for name in ("app", "token")}
    reused = render(github=github | bare, monitoring={"dashboard": True, "labels": None})
    assert reused == render(github=github, monitoring={"dashboard": True})
    with pytest.raises(RuntimeError, match="use --reset-then-reuse-values"):
        render(serve={"login": None, "port": None}, service=None, ingress=None)


@pytest.mark.services
@pytest.mark.parametrize(("host", "variable"), [("", "GH_TOKEN"), ("git.example.com", "GH_ENTERPRISE_TOKEN")])
def test_a_token_is_in_the_variable_of_its_host(host, variable):
    _, serve = containers_of(by_kind(github={"host": host, "token": {"secret": "pat"}}))
    assert [one["name"] for one in serve["env"] if "valueFrom" in one] == [variable]


@pytest.mark.services
@pytest.mark.parametrize(
    ("values", "said"),
    [
        ({"ingress": INGRESS}, "would show the fleet's logs to anyone; set `serve.login`"),
        ({"ingress": INGRESS, "serve": {"enabled": False}}, "set `serve.enabled`"),
        ({"ingress": {"enabled": True}, "serve": LOGIN}, "set `ingress.host`"),
        ({"serve": LOGIN}, "set `serve.publicUrl`"),
        ({"ingress": INGRESS, "serve": LOGIN | {"proxyHeader": "X-User"}}, "not both"),
        ({"ingress": INGRESS, "serve": {"login": {"provider": "github"}}}, "a login needs"),
        (EVERYTHING | {"networkPolicy": {"enabled": True}}, "no peers admits everyone"),
        ({"serve": {"checks": True}}, "only a GitHub App"),
        ({"github": {"app": {"id": 1}}}, "needs both"),
    ],
)
def test_what_could_not_work_is_refused(values, said):
    with pytest.raises(RuntimeError, match=said):
        render(**values)


@pytest.mark.services
def test_the_chart_carries_the_plain_monitoring_files():
    switches = dict.fromkeys(["podMonitor", "prometheusRule", "dashboard"], True)
    manifests = by_kind(monitoring=switches | {"labels": {"release": "kps"}}, **EVERYTHING)
    assert manifests["PrometheusRule"]["spec"] == yaml.safe_load((CHART / "monitoring/alerts.yaml").read_text())
    assert manifests["ConfigMap"]["data"] == {"forensics.json": (CHART / "monitoring/dashboard.json").read_text()}
    assert manifests["ConfigMap"]["metadata"]["labels"].items() > {"release": "kps", "grafana_dashboard": "1"}.items()
    ports = [container["ports"][0]["name"] for container in containers_of(manifests)]
    assert [one["port"] for one in manifests["PodMonitor"]["spec"]["podMetricsEndpoints"]] == ports


@pytest.mark.cluster
def test_kubernetes_admits_it_all_and_gives_only_the_collector_a_token(cluster, namespace):
    cluster.kubectl("label", "namespace", namespace, "pod-security.kubernetes.io/enforce=restricted")
    where = ("--kubeconfig", cluster.kubeconfig, "--namespace", namespace)
    helm("install", "forensics", CHART, *where, values=EVERYTHING | {"image": {"pullPolicy": "Never"}})
    try:
        [pod] = wait_for(lambda: cluster.get("pods", "-n", namespace)["items"])
    finally:
        helm("uninstall", "forensics", *where)
    tokens = {one["name"] for one in pod["spec"]["volumes"] if "serviceAccountToken" in json.dumps(one)}
    holders = [
        container["name"]
        for container in pod["spec"]["containers"]
        if tokens & {mount["name"] for mount in container["volumeMounts"]}
    ]
    assert holders == ["collector"]
