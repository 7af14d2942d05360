import json

import polars as pl
import pytest

from forensics.redaction.frames import RowRedactor
from forensics.redaction.output import for_output
from tests.redaction import canaries


def lines(texts, capture="one", **columns):
    return pl.DataFrame({"capture": capture, "text": pl.Series(texts, dtype=pl.String), **columns})


def test_polars_picks_every_row_that_a_rule_would_change():
    texts = [text for _, text in canaries.ONE_LINE]
    rows = RowRedactor()(lines([*texts, None], list(map(str, range(len(texts) + 1))), message=[*texts, None]))
    assert rows["text"].to_list() == rows["message"].to_list() == [*map(for_output(), texts), None]


@pytest.mark.parametrize("texts", [texts for _, texts in canaries.MANY_LINES])
def test_a_block_is_followed_across_batches_and_other_captures(texts):
    redact, shown = RowRedactor(), []
    for text in texts:
        rows = redact(pl.concat([lines([text]), lines(["      plain"], "other")]))
        assert rows["text"][1] == "      plain"
        shown.append(rows["text"][0])
    assert "\n".join(shown) == for_output()("\n".join(texts))
    assert not canaries.is_in("".join(shown))


def test_pods_that_share_a_file_do_not_share_a_block():
    rows = lines(["env:", "started", f"  A: {canaries.MARK}", "  B: 1"], pod=["a", "b", "a", "b"])
    assert RowRedactor()(rows)["text"].to_list() == ["env:", "started", "  A: [redacted:env-value]", "  B: 1"]


def test_a_teams_pattern_is_read_as_python_reads_it_in_every_column():
    rows = lines(["a <x> b"], source="<x>.log", labels=[["<x>"]])
    assert RowRedactor([r"\<x\>(?!y)"])(rows).row(0) == (
        "one",
        "a [redacted:custom] b",
        "[redacted:custom].log",
        ["[redacted:custom]"],
    )


def test_an_object_loses_its_literal_values_and_keeps_its_names():
    runner = {
        "metadata": {"annotations": {**canaries.annotations(), "actions.github.com/patch-id": "3"}},
        "spec": {"spec": canaries.pod_spec(), "proxy": {"http": {"url": f"http://me:{canaries.MARK}@proxy.test"}}},
        "status": {"runnerJITConfig": canaries.MARK, "message": f"exited\nDATABASE={canaries.MARK}"},
    }
    rows = RowRedactor()(pl.DataFrame({"body": [json.dumps(runner), None]}))
    assert not canaries.is_in(rows["body"][0])
    shown = json.loads(rows["body"][0])
    container, written = shown["spec"]["spec"]["containers"][0], runner["spec"]["spec"]["containers"][0]
    assert container["command"] == ["/bin/sh", "-c", "[redacted:argument] /home/runner/run.sh"]
    assert container["args"][-1] == "--update-strategy=eventual"
    assert container["env"] == [{"name": "DATABASE", "value": "[redacted:env-value]"}, written["env"][1]]
    assert (container["image"], container["resources"]) == (written["image"], written["resources"])
    assert shown["metadata"]["annotations"]["actions.github.com/patch-id"] == "3"
    assert RowRedactor()(rows).equals(rows)
