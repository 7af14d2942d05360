import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forensics.redaction.output import for_output
from tests.redaction import canaries

redact = for_output()
EVERY_TEXT = [*canaries.ONE_LINE, *((rule, "\n".join(lines)) for rule, lines in canaries.MANY_LINES)]


@pytest.mark.parametrize(("rule", "text"), EVERY_TEXT)
def test_a_secret_gives_way_to_its_rules_marker(rule, text):
    shown = redact(text)
    assert not canaries.is_in(shown)
    assert f"[redacted:{rule}]" in shown
    assert shown.count("\n") == text.count("\n")
    assert redact(shown) == shown


@pytest.mark.parametrize(
    "text",
    [
        '"error": "failed to resolve app config: failed to get kubernetes secret: \\"ci/gh-auth\\""',
        'failed to get runner registration token on refresh: Post "https://api.github.com/orgs/a/actions/runners/'
        'registration-token": dial tcp 10.0.0.1:443: i/o timeout',
        "failed to fetch access token: 401 Unauthorized",
        'failed to get access token: Post "https://api.github.com/app/installations/1/access_tokens": EOF',
        "failed to parse jwt token: x509: malformed certificate",
        "failed to update runner status for RunnerId/RunnerName/RunnerJITConfig: Operation cannot be fulfilled",
        'failed to resolve proxy credentials: secrets "proxy-auth" not found',
        "failed to authorize: failed to fetch oauth token: unexpected status: 403",
        "GET https://broker.test:8443/_apis/runtime/runnerscalesets/7/sessions?api-version=6.0-preview&name=build",
        "pulling https://registry.test:5000/team/runner@sha256:74c9dd13",
        '{"secretName": "build-x7k2p-runner-9qz4m", "githubConfigSecret": "gh-auth", "secret": "gh-auth"}',
        "[RUNNER 2026-03-02 10:00:12Z INFO CommandSettings] Arg 'jitconfig': '***'",
        '[WORKER 2026-03-02 10:00:16Z INFO Worker]           "v": "17000000042"',
        'time=2026-06-02T10:00:01.204Z level=INFO msg="Getting next message" lastMessageID=41',
        "--update-strategy=eventual --auto-scaler-image-pull-secrets=registry-auth",
        "counting laughs_per_minute with Basic authentication",
        'failed to get kubernetes secret: "ci/github"',
        'MountVolume.SetUp failed for volume "a" : secret "github" not found',
        'msg="Failed to watch" secret="ci/gh-auth" {"secret":{"secretName":"github"}}',
        "map[name:A valueFrom:map[secretKeyRef:map[key:token name:github]]] map[name:LOG_LEVEL value:debug]",
        "{Name:A Value: ValueFrom:&EnvVarSource{SecretKeyRef:&SecretKeySelector{Name:github,Key:token,},}}",
        'EnvVar{Name:"A", Value:"", ValueFrom:(*v1.EnvVarSource)(0xc000)} {"value":"debug","name":"LOG_LEVEL"}',
        '{"Env":["LOG_LEVEL=debug"],"Image":"node"} {"key":"dedicated","value":"gpu","effect":"NoSchedule"}',
        'parse "https://git.test:8443/a b": invalid; parse "http://[::1]:80": no; parse "node:20@sha256:74c9"',
        "docker login r.test && mkdir -p /tmp/a; docker run -p 80:80 --user 1001:123 node",
        "docker login -u ci --password-stdin r.test",
        "aws configure set region eu-west-1",
        "started in PWD=/opt/work",
        "login failed: password expired, and the default password is refused",
        "usage: connect <password> <host>",
        "RUNNER_ALLOW_RUNASROOT=1",
        "automountServiceAccountToken: false",
        "74c9dd1329147146d4304c2118c8863c5723dfb1ecea89fb146481d059afec11",
        "    Environment:\n      JIT:  <set to the key 'jitToken' in secret 'r'>  Optional: false\n    Mounts: /x",
        "env:\n- name: A\n  valueFrom:\n    secretKeyRef:\n      key: token\n      name: gh-auth\nimage: runner:2",
        "Env:\n  Name:  LOG_LEVEL\n  Value:  debug\n  Name:  A\n  Value From:\n    Secret Key Ref:\n      Key: a",
        '"env": [\n  {\n    "name": "LOG_LEVEL",\n    "value": "debug"\n  }\n]',
        '{"command":["/home/runner/run.sh"],"args":["--update-strategy=eventual"]}',
        "    Command:\n      /home/runner/run.sh\n    State: Running",
    ],
)
def test_what_diagnosis_needs_is_kept(text):
    assert redact(text) == text


def test_a_url_error_keeps_its_wording_and_its_host():
    error = 'parse "http://{}@proxy.test:3128": invalid port "{}" after host'
    assert redact(error.format("me:a/b", ":a")) == error.format(*["[redacted:url-password]"] * 2)


def test_the_job_message_keeps_what_identifies_the_job():
    after = "[WORKER 2026-03-02 10:00:17Z INFO StepsRunner] Processing step: DisplayName='Run \"make\"'"
    shown = redact("\n".join([*canaries.JOB_MESSAGE, after]))
    for kept in ('"compile"', '"acme/ledger"', '"17000000042"', '"v": "2"', after):
        assert kept in shown


def test_a_teams_pattern_is_removed_and_leaves_markers_alone():
    custom = for_output([r"ticket-\d+", "red"])
    shown = custom("ticket-12 was red; Authorization: Bearer x")
    assert shown == "[redacted:custom] was [redacted:custom]; Authorization: Bearer [redacted:authorization]"
    assert custom(shown) == shown


def test_a_pattern_that_matches_nothing_visible_changes_nothing():
    assert for_output(["x*"])("abc") == "abc"


@given(st.lists(st.sampled_from([text for _, text in EVERY_TEXT]) | st.text(" \t\"'\\:=-[]{}a1", max_size=12)))
def test_any_mix_keeps_its_lines_and_is_stable(texts):
    text = "\n".join(texts)
    shown = redact(text)
    assert shown.count("\n") == text.count("\n")
    assert redact(shown) == shown


def test_it_needs_no_heavy_library():
    code = "import sys, forensics.redaction.output; sys.exit('polars' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
