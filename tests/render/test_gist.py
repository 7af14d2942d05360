import pytest

from forensics.render.gist import clip_middle, gist


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            '2026-03-02T10:00:00Z\tERROR\tReconciler error\t{"name": "build", "error": "Secret \\"app\\" not found"}',
            'ERROR Reconciler error: Secret "app" not found',
        ),
        ('{"level":"error","ts":"2026-03-02T10:00:00Z","msg":"Failed","error":"no route"}', "Failed: no route"),
        ('time=2026-03-02T10:00:00.1Z level=ERROR msg="Failed" error="no route"', "Failed: no route"),
        ("[RUNNER 2026-03-02 10:00:00Z ERR  Terminal] Out of date", "Out of date"),
        ("2026/03/02 10:00:00 Application returned an error", "Application returned an error"),
        (
            'INFO\tFailed\t{"version": "0.13.0", "runner": {"name":"a","namespace":"ci"}, "code": 1}',
            'INFO Failed {"code": 1}',
        ),
        ("Must not run with sudo", "Must not run with sudo"),
    ],
)
def test_the_gist_keeps_what_went_wrong(line, expected):
    assert gist(line) == expected


def test_a_cut_text_keeps_both_ends():
    cut = clip_middle("failed to " + "wrap: " * 100 + "connection refused", 60)
    assert cut == "failed to wrap: wrap: ... wrap: wrap: connection refused"
