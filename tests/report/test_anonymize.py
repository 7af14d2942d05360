import json
import re
import shlex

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
