import json
import re
import shlex
from urllib.parse import quote, quote_plus

import polars as pl
import pytest

from forensics.analysis.rules.catalogue import load_causes
from forensics.explanation import FixStep, map_text
from forensics.redaction.output import for_output
from forensics.report.anonymize import Anonymizer
from forensics.report.names import Names
from tests.render.examples import odd_line


def anonymizer(*texts, **kinds):
    names = Names()
    names.add_texts(pl.Series(texts, dtype=pl.String))
    for kind, values in kinds.items():
        names.add(kind, values)
    return Anonymizer(names)


@pytest.mark.parametrize("word", ["build", "ci", "release", "small", "web", "image", "api", "zebra", "gpu_a100"])
@pytest.mark.parametrize(
    "text",
    [
        '{"autoscalingrunnerset": {"name":"@","namespace":"team"}}',
        "Created pod @-x7k2p-runner-9qz4m and @-x7k2p-runner-9qz4m-workflow",
        'failed to get kubernetes secret: \\"team/@-github\\"',
        "pods/team_@-x7k2p-runner-9qz4m_614e398c-0174-42d9/runner/0.log",
        "kubectl -n team get autoscalingrunnerset @ -l actions.github.com/scale-set-name=@",
        "The runner scaleset @ already has an active session",
        "Scale set team/@.",
    ],
)
def test_a_scale_set_is_replaced_where_it_stands_as_a_name(word, text):
    expected = text.replace("@", "set-1").replace("team", "ns-1")
    assert anonymizer(set=[word], ns=["team"]).text(text.replace("@", word)) == expected


@pytest.mark.parametrize("kind", ["set", "ns", "org", "repo", "branch", "node"])
@pytest.mark.parametrize(
    "text",
    [
        "Autoscaling runner set version doesn't match the build version. Deleting the resource.",
        'Post "https://api.github.com/api/v3/actions/runner-registration": A JSON web token could not be decoded',
        'Failed to pull image; image-pull-failed; default-scheduler; {"image": "ghcr.io/actions/actions-runner"}',
        '{"name":"runner","app.kubernetes.io/component":"runner"} /home/runner/run.sh cmd/ghalistener/main.go:31',
    ],
)
def test_wording_survives_a_name_that_is_one_of_its_words(kind, text):
    words = ["build", "runner", "default", "web", "image", "api", "main", "version", "token", "actions"]
    assert anonymizer(**{kind: words}).text(text) == text


def test_names_are_found_in_text_alone_and_keep_their_relations():
    text = (
        '"githubConfigUrl":"https://git.zorg.fi/Zorg" '
        "workflowRef=zorg/wallet/.github/workflows/ci.yml@refs/heads/fix/pay "
        'GET https://api.git.zorg.fi:8443/repos/zorg/wallet "nodeName":"ip-10-2-3-4.ec2.internal" ip-10-2-3-4 '
        "10.2.3.4:443 [fd00:12::7]:80 127.0.0.1 jane.roe@zorg.com lookup proxy.zorg.corp "
        "zebra-5c7d9f46-listener ubuntu-latest https://api.github.com/rate_limit at 10:00:07"
    )
    hider = anonymizer(text, label=["ubuntu-latest"])
    shown = hider.text(text)
    assert shown == (
        '"githubConfigUrl":"https://host-1.example/org-1" '
        "workflowRef=org-1/repo-1/.github/workflows/ci.yml@refs/heads/branch-1 "
        'GET https://api.host-1.example:8443/repos/org-1/repo-1 "nodeName":"host-2.example" node-1 '
        "198.18.0.1:443 [2001:db8::1]:80 127.0.0.1 user-1@host-3.example lookup host-4.example "
        "set-1-44444445-listener ubuntu-latest https://api.github.com/rate_limit at 10:00:07"
    )
    assert hider.text(shown) == shown
    assert hider.key()["repo-1"] == "wallet"


def test_an_enterprise_is_hidden_and_its_address_still_reads_as_an_enterprise():
    text = '"githubConfigUrl":"https://github.com/enterprises/zorg"'
    assert anonymizer(text).text(text) == '"githubConfigUrl":"https://github.com/enterprises/org-1"'


@pytest.mark.parametrize("word", ["zebra", "git.zebra.com", "10.2.3.4", "A1B2.gr7.us-east-1.eks.amazonaws.com"])
@pytest.mark.parametrize(
    "text", ["a\\n@", "\\u003c@\\u003e", "\x1b[31m@\x1b[0m", "C:\\work\\@", "*.@", "a%2F@", "a_@."]
)
def test_a_name_is_found_whatever_is_around_it(word, text):
    before, after = text.split("@")
    shown = anonymizer(org=["zebra"]).text(before + word + after)
    assert word not in shown
    assert shown.startswith(before)
    assert shown.endswith(after)


def test_numbers_are_not_taken_for_names():
    text = '[WORKER 2026-03-02 10:00:16Z INFO Worker]  "v": "1" replicas=1 min=7 /runnerscalesets/7/sessions'
    assert anonymizer(text, ns=["7"], branch=["1"]).text(text) == text


def test_a_stand_in_is_never_a_real_name():
    hider = anonymizer(node=["node-1", "zebra"])
    assert hider.text("zebra node-1") == "node-2 node-3"


def test_a_runs_on_label_stays_equal_to_its_scale_sets_name():
    jobs = pl.DataFrame({"labels": [["GPU_a100", "self-hosted"]], "repository": "zorg/web", "branch": "main"})
    names = Names()
    names.add_rows(jobs.with_columns(source=pl.lit("gpu-a100-x7k2p-runner-9qz4m")))
    assert Anonymizer(names).rows(jobs).row(0) == (["set-1", "self-hosted"], "org-1/repo-1", "branch-1")


def test_a_mistyped_label_stays_close_to_the_name_that_was_meant():
    names = Names()
    names.add("set", ["zebra"])
    names.add("label", ["zerba", "giraffe"])
    assert Anonymizer(names, [("zerba", "zebra")]).text("zerba zebra giraffe") == "set-1x1 set-1 label-1"


def test_a_node_loses_its_cloud_identity_and_other_teams_images():
    node = {"spec": {"providerID": "aws:///i-0abc"}, "status": {"images": ["x"], "nodeInfo": {"kubeletVersion": "v1"}}}
    rows = anonymizer().rows(pl.DataFrame({"kind": ["Node"], "body": [json.dumps(node)]}))
    assert json.loads(rows["body"][0]) == {"spec": {}, "status": {"nodeInfo": {"kubeletVersion": "v1"}}}


def test_no_causes_wording_hides_a_name_from_it():
    hider = anonymizer(set=["build"], ns=["ci", "tools"], node=["large"])
    real = {
        "name": "build",
        "namespace": "ci",
        "scale_set": "ci/build",
        "controller_namespace": "tools",
        "node": "large",
    }
    hidden = {key: hider.text(value) for key, value in real.items()}
    texts = [text for cause in load_causes().causes for step in cause.fix for text in (step.why, step.command) if text]

    def filled(text, values):
        return re.sub(r"\{(\w+)\}", lambda blank: values.get(blank[1], "x"), text)

    assert any("{name}" in text for text in texts)
    assert [hider.text(filled(text, real)) for text in texts] == [filled(text, hidden) for text in texts]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("git@git.zorg.fi:Okapi/wallet.git", "git@host-1.example:org-1/repo-1.git"),
        ("git@gitbox:okapi/zebra/wallet", "git@host-1:org-1/org-2/repo-1"),
        ("ssh://git@git.zorg.fi:7999/okapi/wallet.git", "ssh://git@host-1.example:7999/org-1/repo-1.git"),
        ("https://git.zorg.fi/okapi/wallet.git/", "https://host-1.example/org-1/repo-1.git/"),
        ("git@github.com:actions/checkout.git", "git@github.com:actions/checkout.git"),
        ("at ip-10-44-3-7, not zip-1-2-3-4", "at node-1, not zip-1-2-3-4"),
        ("gke-zorg-pool-1a2b3c4d-x9z1 aks-zorg-12345678-vmss00000a", "node-1 node-2"),
        (
            '"noProxy":["vault-zorg",".zorg.x","registry",".svc"]',
            '"noProxy":["host-2",".host-1.example","host-3",".svc"]',
        ),
        ("no_proxy=localhost,okapi:8200,.cluster.local set", "no_proxy=localhost,host-1:8200,.cluster.local set"),
        ("NO_PROXY=[redacted:env-value] env-value", "NO_PROXY=[redacted:env-value] env-value"),
    ],
)
def test_remotes_machines_and_proxy_exceptions_are_found_in_text_alone(text, expected):
    assert anonymizer(text).text(text) == expected


@pytest.mark.parametrize(
    "context",
    [
        "zebra",
        "test",
        "7",
        "gke_zorg_europe-west1_main",
        "arn:aws:eks:eu-west-1:123456789012:cluster/zebra",
        "jane@zorg.example.com",
        "o'brien's lab",
    ],
)
@pytest.mark.parametrize("flag", ["--context ", "--context=", "--kube-context "])
def test_a_context_in_a_command_gets_the_stand_in_of_its_rows(context, flag):
    rows, names = pl.DataFrame({"cluster": [context], "text": ["odd"]}), Names()
    names.add_rows(rows)
    hider = Anonymizer(names)
    shown = hider.text(f"kubectl {flag}{shlex.quote(context)} get pods")
    assert shown == f"kubectl {flag}cluster-1 get pods"
    assert (hider.rows(rows)["cluster"][0], hider.text(shown)) == ("cluster-1", shown)


def test_values_and_speakers_lose_names_and_secrets():
    hider, redact = anonymizer(set=["build"], node=["large"], label=["web"]), for_output(["okapi"])
    values = "runnerScaleSetName: build\nscaleSetLabels: [web, build]\nnodes:\n  - large\nteam: okapi"
    step, line = map_text(
        [FixStep("now", "Merge it.", None, None, values), odd_line("odd", "listener build-5b57-listener of okapi")],
        lambda text: hider.text(redact(text)),
    )
    assert step.values == (
        "runnerScaleSetName: set-1\nscaleSetLabels: [label-1, set-1]\nnodes:\n  - node-1\nteam: [redacted:custom]"
    )
    assert line.said_by == "listener set-1-5b57-listener of [redacted:custom]"


@pytest.mark.parametrize(
    "text",
    [
        "dial zorg.pl, git.zorg.in, zorg.app, wiki.zorg.co.uk, zorg.berlin, zorg.store",
        "to ci.zorg.network, git.zorg.rs, DC1.ZORG.LOCAL",
        "dial tcp: lookup zorg.sh; https://zorg.run/x; /etc/docker/certs.d/hub.zorg.pl/ca.crt /etc/ssl/zorg.com.pem",
        "okapi.z@zorg.sh Okapi@Zorg.PL okapi@zorg.email to=okapi%40zorg.in",
        '"hostAliases":[{"ip":"10.0.0.1","hostnames":["okapi","db.zorg.x"]}],"searches":["zorg.y","okapi2"]',
        "hostnames:\n  - okapi\n  - db.zorg.x\n",
        "search zorg.x okapi",
        "/__w/okapi/okapi/.git",
        '{"zorg.pl/team":"x","hostname":"okapi"}',
        '"image":"ghcr.io/Zorg-Okapi/runner:1"',
        'Failed to pull image "zorgreg:5000/okapi/Zebra/runner:1"',
        'Head "https://zorgreg:5000/v2/okapi/Zebra/runner/manifests/1"',
        "Image:    zorgreg/okapi/runner",
        '"imageID":"docker-pullable://europe-docker.pkg.dev/zorg-1/okapi/runner@sha256:0a"',
        '"runnerGroup":"Zorg Okapi" for Zorg Okapi at ?groupName=Zorg%20Okapi&a ?groupName=Zorg+Okapi',
        'no runner group found with name \\"Zorg Okapi\\"',
        "Runner group name: 'Zorg (Okapi)'",
        "  runnerGroup: Zorg Okapi # ours",
        '"runnerGroupName":"Zorg \\u0026 Okapi" Zorg & Okapi',
        "/subscriptions/7e57ab1e-1111-4222-8333-444455556666/resourceGroups/Zorg_RG"
        "/providers/Microsoft.KeyVault/vaults/okapi",
        '"azure.workload.identity/client-id":"7e57ab1e-1111-4222-8333-444455556666"',
        '{"name":"AZURE_TENANT_ID","value":"7E57AB1E-1111-4222-8333-444455556666"}',
        "Application with identifier '7e57ab1e-1111-4222-8333-444455556666' was not found",
        "projects/zorg-prod/secrets/a gce://okapi-1/europe-west1-b project_id=zebra-77 projects/4444555566667/x",
        "zebra@zorg-prod.iam.gserviceaccount.com in zorg-prod, pool okapi-1.svc.id.goog, okapi-1",
        'billed to 444455556666, {"ownerId":444455556666} logs-444455556666-eu account 4444-5555-6666',
        "arn:aws:sts::444455556666:assumed-role/Zorg-CI/i-1 s3://okapi/x subnet-0444455556666abcd",
        "via Proxy.Zorg.Local:8080 GitHub.Zorg.Net Git.Zebra.Pl git.OkapiCorp.prod Okapi.Lan Zebra.De:443",
        "PING git.zorg.pl(10.44.4.4) in /tmp/10.0.4.44.log",
        "x509: certificate is valid for *.zorg.lcl, fw.zebra.lcl, gate, not okapi.lcl",
        "DNS:*.zorg.lcl, DNS:okapi, IP Address:10.0.0.1",
        "FROM harbor.zorg.pl/okapi/base:1",
        "FROM --platform=linux/amd64 okapi/base",
        "pushed hub.zorg.pl/okapi/zebra/base:1",
        "444455556666.dkr.ecr.eu-west-1.amazonaws.com/okapi/runner",
        "https://raw.githubusercontent.com/zorg/okapi/main/a.sh",
        "https://codeload.github.com/zorg/okapi/tar.gz/a",
        "Download action repository 'zorg/okapi@v1'",
        "Unable to resolve action `zorg/okapi@v1`, uses: zebra/okapi/sub@main",
        "https://s3.amazonaws.com/zorg/a s3.eu-west-1.amazonaws.com/okapi https://storage.googleapis.com/zebra/o",
        "https://storage.googleapis.com/upload/storage/v1/b/zorg/o",
        "zorgü@zebraücher.de éokapi@почта-zorg.рф",
    ],
)
def test_what_identifies_a_team_is_found_in_text_alone(text):
    hider = anonymizer(text)
    shown = hider.text(text)
    assert not re.findall("(?i)zorg|okapi|zebra|7e57|4444", shown)
    assert hider.text(shown) == shown


@pytest.mark.parametrize(
    "text",
    [
        "/home/runner/run.sh run-helper.sh main.py index.js README.md lib.rs main.tf libc.so a.zip Makefile.in",
        "run.sh:12 cart.test.py:80 ./tools/gen.pl config.h.in died at gen.pl line 3 Main.java docker.pid",
        "System.IO.IOException System.Net.Http System.IO Microsoft.AspNetCore.App",
        "at GitHub.Runner.Listener.Program.Run(",
        "net/http.(*Client).do sigs.k8s.io/controller-runtime gopkg.in/yaml.v3 go.uber.org/zap log.info(1) r.client.Do",
        "metadata.name spec.template.spec.containers.name status.run.id github.event.repository.name user.email",
        "steps.okapi.outputs.id runner.name service.host k8s.pod.name multi-user.target",
        "cert-manager.io/v1 argocd.argoproj.io/instance rbac.authorization.k8s.io ebs.csi.aws.com keda.sh",
        "https://api.github.com https://registry.npmjs.org/x sts.amazonaws.com",
        "time.Local Socket.IO ASP.NET runner.Status.ID System.Private.CoreLib GitHub.Runner.Sdk.IO pod.ObjectMeta.name",
        "k8s.io/client-go/tools/cache/reflector.go:231 Download action repository 'actions/checkout@v4'",
        "certificate is valid for kubernetes, kubernetes.default, kubernetes.default.svc, not api.github.com",
        "safe.directory svc.cluster.local actions/checkout@v4.1.x",
        '"uid":"614e398c-0174-42d9-b6d7-123456789013" "ephemeral-storage":"101430960128"',
        "/runs/210000000001/job/1",
        '"workflowRunId":210000000002 available: 101430960129, at 1772445607.123456789012',
        '"jobId":"614e398c-0174-42d9-b6d7-73ef0ababaf5"',
        '"image":"ghcr.io/actions/actions-runner:2" "image":"docker:dind" "runnerGroup":"Default"',
    ],
)
def test_what_diagnosis_needs_is_no_host_or_account(text):
    assert anonymizer(text).text(text) == text


@pytest.mark.parametrize("name", ["Équipe Wombat", "Отдел", "Ops 🦓"])
def test_a_name_is_replaced_and_searched_for_in_its_escaped_spellings(name):
    spellings = [
        name,
        quote(name),
        quote_plus(name).lower(),
        json.dumps(name)[1:-1],
        json.dumps(json.dumps(name))[3:-3],
    ]
    hider = anonymizer(group=[name])
    assert [hider.text(f"?a={one}&b") for one in spellings] == ["?a=group-1&b"] * 5
    assert len(list(hider.insist().found_in(pl.Series(spellings)))) == 5


@pytest.mark.parametrize("branch", ["2026-12-25", "2.333.0"])
def test_a_branch_that_is_named_like_a_date_or_a_version_leaves_those_alone(branch):
    hider, others = anonymizer(branch=[branch]), "day=2026-12-25 runner:2.333.0"
    assert hider.text(f"refs/heads/{branch}") == "refs/heads/branch-1"
    assert (list(hider.insist().found_in(pl.Series([others]))), hider.text(others)) == ([], others)


def test_input_files_lose_their_names_unless_those_say_nothing():
    layout = "pods/ci_a-x7k2p-runner-9qz4m_614e398c-0174-42d9-b6d7-73ef0ababaf5/runner/0.log"
    sources = ["zorg outage/a_b.log", "zorg outage/a-b.log", "okapi.tgz!x", f"zorg/{layout}"]
    sources += ["10.20.30.99.log", "node_10-20-30-99.txt", "controller.log", "stdin", "2026-12-25.log"]
    rows, names = pl.DataFrame({"source": sources}).with_columns(capture=pl.lit("file-0a")), Names()
    names.add_rows(rows)
    hider = Anonymizer(names)
    assert hider.rows(rows)["source"].to_list() == [
        "file-1.log",
        "file-2.log",
        "file-3",
        f"file-4/ns-1_set-1{layout.removeprefix('pods/ci_a')}",
        "file-5.log",
        "file-6.txt",
        *sources[6:],
    ]
    assert hider.text("See zorg outage/a-b.log:7.") == "See file-2.log:7."
