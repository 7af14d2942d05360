import pytest
from hypothesis import given
from hypothesis import strategies as st

from forensics.github.reference import RunReference, parse_repository, parse_run

RUN = "https://github.com/acme/web/actions/runs/17"


def web(**ids):
    return RunReference("github.com", "acme/web", **ids)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" 17000000042\n", RunReference(run_id=17000000042)),
        (f"{RUN}/", web(run_id=17)),
        (f"<{RUN}?pr=3>", web(run_id=17)),
        (f"{RUN}/workflow", web(run_id=17)),
        (f"{RUN}/attempts/2", web(run_id=17, attempt=2)),
        (f"{RUN}/job/48#step:3:1", web(run_id=17, job_id=48)),
        (f"{RUN}/jobs/5", web(run_id=17)),
        ("www.GitHub.com/acme/web/actions/runs/17", web(run_id=17)),
        ("https://github.com/acme/web/runs/48?check_suite_focus=true", web(job_id=48)),
        ("https://github.com/acme/web/pull/3/checks?check_run_id=48", web(job_id=48)),
        ("https://api.github.com/repos/acme/web/actions/jobs/48", web(job_id=48)),
        ("https://git.example:8443/api/v3/repos/a/b.js/actions/runs/1", RunReference("git.example:8443", "a/b.js", 1)),
        ("https://api.acme.ghe.com/repos/a/b/actions/runs/1/jobs", RunReference("acme.ghe.com", "a/b", 1)),
        ("https://github.com@other.example/a/b/actions/runs/1", RunReference("other.example", "a/b", 1)),
    ],
)
def test_runs(text, expected):
    assert parse_run(text) == expected


@pytest.mark.parametrize(
    "text", ["", "0", "abc", "9" * 19, "١٢", f"{RUN}x", "https://github.com/acme/web/pull/3", "github.com/../b/runs/1"]
)
def test_what_is_no_run(text):
    with pytest.raises(ValueError, match="is not a run; give its id"):
        parse_run(text)


@pytest.mark.parametrize(
    ("text", "host"),
    [
        ("acme/web", None),
        ("git.example/acme/web", "git.example"),
        ("https://me:secret@github.com/acme/web.git", "github.com"),
        ("git@github.com:acme/web.git", "github.com"),
        ("ssh://git@git.example:2222/acme/web", "git.example"),
    ],
)
def test_repositories(text, host):
    assert parse_repository(text) == (host, "acme/web")


@pytest.mark.parametrize("text", ["web", "a/..", "a/b/c/d", "a/b?x", "https://me:secret@github.com/acme"])
def test_what_is_no_repository(text):
    with pytest.raises(ValueError, match="is not a repository") as refusal:
        parse_repository(text)
    assert "secret" not in str(refusal.value)


@given(st.text())
def test_whatever_follows_a_run_url_it_names_that_repository_or_is_refused(tail):
    try:
        assert parse_run(RUN + tail).repository == "acme/web"
    except ValueError as refusal:
        assert "is not a run" in str(refusal)
