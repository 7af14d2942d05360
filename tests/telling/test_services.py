"""What each service is really sent. Apprise's requests are turned to a loopback server."""

import html
import json
import re
from urllib.parse import unquote

import pytest
import requests

from forensics.explanation import FixStep
from tests.telling.fleets import Scene, finding, hold, job, link, recovered
from tests.telling.servers import Mailbox

SERVICES = {
    "slack": (
        "slack://T1AAAAAAA/B1AAAAAAA/secretsecretsecretsecret",
        lambda sent: html.unescape(sent["attachments"][0]["text"]),
    ),
    "slack blocks": (
        "slack://T1AAAAAAA/B1AAAAAAA/secretsecretsecretsecret?blocks=yes",
        lambda sent: html.unescape(sent["attachments"][0]["blocks"][1]["text"]["text"]),
    ),
    "teams": (
        "workflows://127.0.0.1/abc123/signature",
        lambda sent: sent["attachments"][0]["content"]["body"][-1]["text"],
    ),
    "discord": (f"discord://{'1' * 18}/{'t' * 64}", lambda sent: sent["content"]),
    "mattermost": ("mmost://127.0.0.1/token", lambda sent: sent["text"]),
    "pagerduty": ("pagerduty://integration@apikey", lambda sent: sent["payload"]["summary"]),
}
HOSTILE = (
    "@here @everyone <!channel> <@U1> <at>Ann</at> <#C1> ~town-square [a](http://evil.test) "
    "<https://evil.test|b> www.evil.test **c** _d_ ``` &lt;!here&gt; :tada: \x1b[2J\r\nBcc: eve@evil.test"
)
ACTIVE = r"@|<[!#]|</?at>|~town|\]\(http:|//evil|[/∕.)]evil\.test|\*\*c|_d_|&(amp;)?lt;!here|:tada:|\x1b|\\nBcc"
PATCH = """kubectl patch secret -n a_b x --type merge -p '{"a":["*"]}' && echo "$HOME" > out | cat"""


@pytest.fixture(autouse=True)
def to_loopback(chat, monkeypatch):
    request = requests.Session.request
    monkeypatch.setattr(
        requests.Session, "request", lambda self, method, url, **rest: request(self, method, chat.url, **rest)
    )


def sent_for(service, held, tmp_path, chat, **options):
    url, text_of = SERVICES[service]
    Scene(tmp_path, [url], **options).until(6, held, every=360)
    [sent] = chat.messages
    return sent, text_of(sent)


def hostile_hold():
    fault = finding(scale_set=HOSTILE, summary=HOSTILE, fix=[FixStep("now", HOSTILE, f"echo {HOSTILE}", HOSTILE)])
    return hold(fault, job(name="@here evil.com <!channel>", repository="<at>Ann</at>/@everyone"))


@pytest.mark.parametrize("service", SERVICES)
def test_foreign_text_does_nothing_and_the_link_survives(service, tmp_path, chat):
    sent, text = sent_for(service, hostile_hold(), tmp_path, chat)
    assert re.findall(ACTIVE, json.dumps(sent, ensure_ascii=False)) == []
    assert "＠here evil(.)com ‹!channel›" in text
    assert link(70, True) in text
    assert "echo" not in text


@pytest.mark.parametrize("service", SERVICES)
def test_a_command_is_whole_and_follows_its_warning_or_is_left_out(service, tmp_path, chat):
    fix = FixStep("now", "Patch it.", PATCH, "This kills running jobs.")
    _, text = sent_for(service, hold(finding(fix=[fix])), tmp_path, chat)
    expected = {"teams": "What to run is on the run's page.", "pagerduty": PATCH}.get(service, f"```\n{PATCH}\n```")
    assert f"Warning: This kills running jobs.\n\n{expected}\n\n" in text


@pytest.mark.parametrize(("service", "room"), [("pagerduty", 1024), ("discord", 2000)])
def test_a_long_message_loses_whole_parts_and_keeps_its_link(service, room, tmp_path, chat):
    fault = finding(
        summary="word " * 900, fix=[FixStep("now", "Delete them.", "kubectl delete pod" + " name" * 400, "Careful.")]
    )
    _, text = sent_for(service, hold(fault), tmp_path, chat)
    assert len(text) <= room
    assert text.endswith(f"Warning: Careful.\n\nWhat to run is on the run's page.\n\n{link(70, True)}")


def test_a_link_does_not_end_in_what_a_chat_would_cut_off(tmp_path, chat):
    _, text = sent_for("mattermost", hold(), tmp_path, chat, link=lambda *_: "https://example.com/runs/70?s=ab_")
    assert text[-1].isalnum()
    assert unquote(text.split()[-1]) == "https://example.com/runs/70?s=ab_"


def test_the_end_resolves_its_own_pagerduty_alert(tmp_path, chat):
    scene, other = Scene(tmp_path, [SERVICES["pagerduty"][0]]), hold(finding("pod-unschedulable", "gpu"))
    scene.until(6, hold(), other)
    scene.restart()
    scene.until(7, recovered(finding(), 6), other)
    first, second, end = chat.messages
    assert [one["event_action"] for one in chat.messages] == ["trigger", "trigger", "resolve"]
    assert first["dedup_key"] == end["dedup_key"] != second["dedup_key"]
    assert first["links"] == [{"href": link(70, True)}]


def test_mail_is_plain_text_and_gains_no_header(tmp_path):
    with Mailbox() as mailbox:
        Scene(tmp_path, [mailbox.notify_url]).until(6, hostile_hold())
    [mail] = mailbox.messages
    assert (mail["Bcc"], mail["To"], mail.get_content_type()) == (None, "oncall@example.com", "text/plain")
    assert mail["Subject"].startswith("The image cannot be pulled (＠here")
    assert mail.get_content().split()[-1] == link(70, True)


def test_names_that_people_copy_are_left_alone(tmp_path, chat):
    why = "Allow *.example.com, mount /home/runner/_work and /__w, set containers[0] and GITHUB_TOKEN, and use oci://."
    _, text = sent_for("mattermost", hold(finding(fix=[FixStep("now", why, None)])), tmp_path, chat)
    assert why in text
