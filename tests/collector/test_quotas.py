"""Quotas are recorded for `review`, and nothing else depends on them."""

from tests.lab.cluster import wait_for


def quota(namespace, pods):
    return {
        "kind": "ResourceQuota",
        "metadata": {"namespace": namespace, "name": "budget"},
        "spec": {"hard": {"pods": pods}},
    }


def test_a_quota_is_kept_where_arc_runs_and_when_its_figures_change(api, pod, following, stored):
    ours = api.put(quota("ci", "10"))
    api.put(quota("shop", "10"))
    with following():
        wait_for(lambda: api.seen("watch", "resourcequotas"))
        api.start(pod, "hello")
        stored.wait_for_text("hello")
        api.put(ours | {"status": {"used": {"pods": "1"}}})
        api.put(ours | {"spec": {"hard": {"pods": "20"}}})
        wait_for(lambda: stored.rows("objects", kind="ResourceQuota", change="MODIFIED"))
    rows = stored.rows("objects", kind="ResourceQuota")
    assert sorted((row["namespace"], row["change"], '"20"' in row["body"]) for row in rows) == [
        ("ci", "LISTED", False),
        ("ci", "MODIFIED", True),
    ]


def test_rights_that_lack_quotas_leave_no_word_and_no_gap(api, pod, once, stored, capsys):
    api.start(pod, "hello")
    api.faults.append(lambda ask, reply: ask.plural in ("resourcequotas", "limitranges") and reply.refuse(403, "no"))
    once()
    assert api.seen("list", "resourcequotas") and stored.texts() == ["hello"]
    assert not stored.gaps() and "resourcequotas" not in capsys.readouterr().err
