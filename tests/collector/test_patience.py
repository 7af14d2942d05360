"""Servers that are slow, dead, or refused by their own kubelets."""

import time

import pytest

from forensics.errors import ForensicsError
from tests.collector.kubeconfigs import credential, plugin
from tests.lab.cluster import wait_for
from tests.lab.manifests import controller_pod, runner_pod

HASTY = {"answer": 0.5, "doubt": 0.1}
UNAUTHORIZED = "the server has asked for the client to provide credentials ( pods/log x)"
FORBIDDEN = "Forbidden (user=kube-apiserver, verb=get, resource=nodes, subresource(s)=[proxy]) ( pods/log x)"


def hang(api, when):
    api.faults.append(lambda request, _: when(request) and wait_for(lambda: api.down))


def test_slow_lists_are_waited_for_while_the_server_lives(api, pod, once, stored):
    api.start(pod, "hello")
    api.faults.append(lambda request, _: (request.kind, request.plural) == ("list", "pods") and time.sleep(0.8))
    once(pace=HASTY)
    assert stored.texts() == ["hello"]
    assert not stored.gaps()


def test_a_server_that_answers_nothing_is_not_given_a_lists_time(api, once):
    hang(api, lambda _: True)
    with pytest.raises(ForensicsError, match=r"cannot reach the cluster.*no answer in time"):
        once(pace=HASTY | {"listing": 3600})
    assert [one.plural for one in api.requests] == ["pods", "version"]


def test_lists_that_never_come_are_asked_for_once_and_not_taken_for_empty(api, once):
    api.start(controller_pod("arc", ""))
    hang(api, lambda request: request.plural == "pods" and request.query["limit"] != "1")
    with pytest.raises(ForensicsError, match="cannot list ARC's objects in context fake: no answer in time"):
        once(pace=HASTY | {"listing": 0.7})
    selectors = [one.query.get("labelSelector") for one in api.seen("list")]
    assert len(selectors) == len(set(selectors))


@pytest.mark.parametrize(
    ("status", "message", "advice"),
    [
        (401, UNAUTHORIZED, "--kubelet-client-certificate"),
        (401, "Unauthorized", "--kubelet-client-certificate"),
        (403, FORBIDDEN, "system:kubelet-api-admin"),
        (403, FORBIDDEN.replace("kube-apiserver", "system:anonymous"), "--kubelet-client-certificate"),
    ],
)
def test_a_kubelets_refusal_is_not_the_users(api, kubeconfig, once, stored, tmp_path, capsys, status, message, advice):
    (tmp_path / "answer").write_text(credential(token="first"))
    api.encrypt(kubeconfig, plugin("echo >>runs; cat answer"))
    for name in ("one", "two", "well"):
        pod = runner_pod("ci", name, "")
        pod["spec"]["nodeName"] = "good" if name == "well" else "bad"
        api.start(pod, name)
    api.faults.append(lambda ask, reply: ask.kind == "log" and ask.name != "well" and reply.refuse(status, message))
    once()
    [warning] = [line for line in capsys.readouterr().err.splitlines() if "warning" in line]
    assert all(words in warning for words in ("kubelet of node bad", message, advice))
    assert (stored.texts(), len(api.seen("log")), (tmp_path / "runs").read_text()) == (["well"], 3, "\n")
    assert ["kubelet of node bad" in gap["reason"] for gap in stored.gaps()] == [True, True]


def test_a_refused_log_is_asked_for_ever_less_often_and_read_once_it_is_served(api, pod, following, stored):
    api.start(pod, "hello")
    api.faults.append(lambda ask, reply: ask.name and len(api.seen("follow")) < 3 and reply.refuse(403, FORBIDDEN))
    with following(refused=1.5):
        stored.wait_for_text("hello")
    first, _, third = api.seen("follow")
    assert third.at - first.at > 2
    assert not stored.gaps()


def test_the_users_own_refusal_names_the_right_and_keeps_the_reason(api, pod, once, capsys):
    api.start(pod)
    api.faults.append(lambda ask, reply: ask.kind == "log" and reply.refuse(403, "denied by policy"))
    once()
    assert "not allowed to read logs (denied by policy); grant get on pods/log" in capsys.readouterr().err
