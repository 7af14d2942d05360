"""Forms that a secret takes in the wild, and errors that look like them. Both are listed in files beside this one."""

import json
import random
import string
from pathlib import Path

import polars as pl
import pytest

from forensics.redaction.frames import RowRedactor
from forensics.redaction.markers import MARKER
from forensics.redaction.output import for_output
from tests.redaction.test_commands import run
from tests.report.contents import text_of

redact = for_output()
SECRETS = (
    "Xk29dLq0zP4mWv",
    "hunter22x",
    "s3cr3t-Wq_77",
    "9f86d081884c7d65",
    "QWERTYzebraHOUND",
    "P4zz!w0rd#9x",
    "84736251",
)


def listed(name):
    _, *lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    texts = [line for line in lines if line and ("§" in line or not line.startswith("# "))]
    return [text.replace("¶", "\n").replace("\\e", "\x1b") for text in texts]


FORMS, INNOCENT = listed("forms.txt"), listed("innocent.txt")


def shows(text, secret):
    """Any five characters in a row give a secret away."""
    return any(secret[start : start + 5] in text for start in range(len(secret) - 4))


def as_rows(texts):
    """What polars makes of the same texts, each a capture of its own."""
    rows = pl.DataFrame({"text": [text.split("\n") for text in texts]}).with_row_index("capture").explode("text")
    shown = RowRedactor()(rows.with_columns(pl.col("capture").cast(pl.String)))
    return shown.group_by("capture", maintain_order=True).agg(pl.col("text").str.join("\n"))["text"].to_list()


@pytest.mark.parametrize("secret", SECRETS)
def test_no_part_of_a_secret_stays_in_any_form(secret):
    texts = [form.replace("§", secret) for form in FORMS]
    shown = list(map(redact, texts))
    assert [text for text in shown if shows(text, secret)] == []
    assert [text.count("\n") for text in shown] == [text.count("\n") for text in texts]
    assert list(map(redact, shown)) == shown
    assert as_rows(texts) == shown


def test_errors_and_routine_lines_keep_every_word():
    assert list(map(redact, INNOCENT)) == INNOCENT
    assert as_rows(INNOCENT) == INNOCENT


def containers(text):
    lines = text.split("\n")
    event = {
        "kind": "Event",
        "metadata": {"name": "e"},
        "involvedObject": {"kind": "Pod", "name": "a"},
        "message": text,
    }
    yield "paste", text
    yield "runtime", "\n".join(f"2026-03-02T10:00:00.{at:09}Z stdout F {line}" for at, line in enumerate(lines))
    yield "job", "\n".join(f"2026-03-02T10:00:00.{at:07}Z {line}" for at, line in enumerate(lines))
    yield "zap", f"2026-03-02T10:00:00Z\tERROR\tReconciler error\t{json.dumps({'error': text})}"
    yield "slog", f"time=2026-03-02T10:00:00.000Z level=INFO msg={json.dumps(text)} attempt=1"
    yield "event", json.dumps(event)


def test_no_form_reaches_the_store_from_any_kind_of_file():
    secret = "84736251"  # nothing but its context gives it away
    Path("input").mkdir()
    for number, form in enumerate(FORMS):
        for kind, text in containers(form.replace("§", secret)):
            if "\n" in form or kind in ("paste", "slog"):
                Path(f"input/{number}-{kind}.txt").write_text(f"{text}\n", encoding="utf-8")
    run("import", "input")
    stored = "\n".join(text_of(path.name, path.read_bytes()) for path in Path(".forensics").rglob("*.parquet"))
    assert len(MARKER.findall(stored)) > 2 * len(FORMS)
    assert [line for line in stored.splitlines() if secret in line] == []


def test_a_key_of_no_known_vendor_goes_whole_by_its_look():
    chance = random.Random(7)
    keys = ["zz_live_" + "".join(chance.choices(string.ascii_letters + string.digits, k=40)) for _ in range(200)]
    shown = [redact(f"the service refused {key}, twice") for key in keys]
    assert shown.count("the service refused [redacted:random], twice") >= 194


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("+ mysql -h db -u ci -p§ ledger", "+ mysql -h db -u ci -p¤ ledger"),
        ("-o user=ci,pass=§,vers=3.0: mount failed", "-o user=ci,pass=¤,vers=3.0: mount failed"),
        ("token: § was rejected with 401", "token: ¤ was rejected with 401"),
        ("invalid token § for user ci", "invalid token ¤ for user ci"),
        ('{"password":84736251,"port":5432}', '{"password":"¤","port":5432}'),
        ("+ password: |2\n+     §\n+ replicas: 2", "+ password: |2\n+     ¤\n+ replicas: 2"),
    ],
)
def test_the_words_around_a_secret_stay(text, expected):
    assert MARKER.sub("¤", redact(text.replace("§", SECRETS[0]))) == expected


@pytest.mark.parametrize(
    "form",
    [
        "@@ -30,3 +30,3 @@\n         - --licence\n-        - §\n+        - --seed=§",
        'error when applying patch: {"data":{"login":"§"}}',
        "+ echo §\n+ docker login --password-stdin r.test",
        "+ curl -H 'X-Partner: §' https://a.test",
        "  login: §",
    ],
)
def test_a_made_up_value_goes_where_nothing_names_it(form):
    texts = [form.replace("§", secret) for secret in SECRETS[:3]]
    assert as_rows(texts) == list(map(redact, texts))
    assert {MARKER.sub("§", redact(text)) for text in texts} == {form}


def test_a_passwords_punctuation_does_not_end_it():
    for password in ("Vq7&k9=Zrw2x", "Tq7;Zr=9xw2k", "a,b'c\"d)e", "Wrong-Horse-Battery"):
        assert redact(f"mysql --password={password} -h db") == "mysql --password=[redacted:named-secret] -h db"
        assert redact(f"password: {password} # required") == "password: [redacted:named-secret]"


def test_a_token_that_a_terminal_wrapped_loses_its_tail():
    shown = redact("cloning with gh" + "p_a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5\nP6q7R8 failed: 403\nretrying")
    assert shown == "cloning with [redacted:github-token]\n[redacted:github-token] failed: 403\nretrying"


def test_a_number_under_a_secrets_key_leaves_an_object():
    body = json.dumps({"spec": {"options": {"password": 84736251, "port": 5432}}})
    shown = json.loads(RowRedactor()(pl.DataFrame({"body": [body]}))["body"][0])
    assert shown["spec"]["options"] == {"password": "[redacted:named-secret]", "port": 5432}
