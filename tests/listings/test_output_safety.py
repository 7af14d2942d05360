"""A store written before a rule existed: every command must still hide the secret and keep the text inert."""

import pytest

from tests.listings.conftest import line, store_unredacted
from tests.render.examples import at

TOKEN = "gh" + "p_" + "A1b2C3d4E5" * 4
KEY_LINE = "MIIEow" + "Qk9HVVNLRVk" * 5
TEXT = f"=cmd \x1b[2J {TOKEN} codename"


@pytest.mark.parametrize(
    "command",
    [
        ("logs", "runner-a"),
        ("logs", "runner-a", "--raw"),
        ("timeline", "--all"),
        ("timeline", "--all", "--format=csv"),
        ("status",),
        ("sql", "SELECT text, [text], {'key': text}, encode(text) FROM logs"),
        ("sql", "SELECT text FROM logs", "--format=csv"),
        ("sql", "SELECT text FROM logs", "--format=json"),
    ],
    ids=" ".join,
)
def test_old_rows_are_redacted_and_inert_on_the_way_out(run, command):
    store_unredacted("logs", [line(1, TEXT, at(0))])
    gap = {
        "kind": "logs",
        "source": "x",
        "pod": "runner-a",
        "gap": True,
        "reason": TEXT,
        "since": at(0),
        "until": at(1),
    }
    store_unredacted("coverage", [gap])
    printed = run(*command, "--redact", "code(name)")
    assert "=cmd" in printed.out
    assert not [
        one
        for one in (TOKEN, "codename", "\x1b", "\n=cmd" * ("--format=csv" in command))
        if one and one in "".join(printed)
    ]


@pytest.mark.parametrize("command", [("logs", "runner-a"), ("timeline", "--all")])
def test_a_key_over_several_lines_is_redacted_too(run, command):
    texts = ["-----BEGIN RSA " + "PRIVATE KEY-----", KEY_LINE, "-----END RSA " + "PRIVATE KEY-----", "after"]
    store_unredacted("logs", [line(number, text, at(number)) for number, text in enumerate(texts)])
    printed = run(*command).out
    assert "after" in printed
    assert KEY_LINE not in printed
