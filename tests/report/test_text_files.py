import json

import polars as pl

from forensics.report.text_files import log_files, object_files
from forensics.store.schema import conform

HOSTILE = "../../\x1b]0;title\x07"


def rows(table, **values):
    return pl.DataFrame(conform(table, pl.DataFrame(values).to_arrow())).with_columns(rank=1)


def test_a_hostile_row_gives_a_plain_file_with_a_plain_name():
    logs = rows("logs", source=HOSTILE, text=HOSTILE).with_columns(component=pl.lit("runner"), owner=pl.lit(HOSTILE))
    objects = rows("objects", kind=HOSTILE, name="a", body=json.dumps({"note": HOSTILE}))
    files = log_files(logs) | object_files(objects, rows("events", kind=HOSTILE, name="a", message=HOSTILE))
    assert list(files) == ["logs/runner_0_title_.log", "objects/_0_title_s.yaml"]
    for text in files.values():
        assert text.count("]0;title") == 2
        assert "\x1b" not in text
