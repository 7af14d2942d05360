import csv
import io
import json
from datetime import datetime, timedelta
from decimal import Decimal

import pytest

from forensics.render.tables import aligned, print_csv, print_json_rows


def test_columns_line_up_under_wide_characters_and_rows_stay_on_one_line():
    rows = [("日本", 5, timedelta(seconds=61)), ("a\nb\x1b", 1200, None)]
    assert list(aligned(["name", "n", "wait"], rows)) == [
        "NAME         N   WAIT",
        "日本         5  1m 1s",
        "a\\nb\\x1b  1200      -",
    ]


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1+1", "@SUM(A1)", "  =1", "\t=1", "\n=1", "＝1"])
def test_no_csv_cell_is_a_formula(capsys, formula):
    print_csv([formula, "number", "text"], [(formula, -3, 'a,"b"\n\x1b')])
    assert list(csv.reader(io.StringIO(capsys.readouterr().out))) == [
        [f"'{formula}", "number", "text"],
        [f"'{formula}", "-3", 'a,"b"\n\\x1b'],
    ]


def test_json_is_valid_for_every_type_and_keeps_repeated_columns(capsys):
    row = (
        datetime.fromisoformat("2026-03-02T01:00+01:00"),
        float("nan"),
        [Decimal("1.5"), {"k": timedelta(seconds=2)}],
        "\x1b\x9b",
    )
    print_json_rows(["a", "a", "a_1", "b"], [row])
    printed = capsys.readouterr().out
    assert printed.isascii()
    assert json.loads(printed) == [{"a": "2026-03-02T00:00:00Z", "a_2": "nan", "a_1": [1.5, {"k": 2}], "b": "\x1b\x9b"}]


def test_no_rows_are_an_empty_array(capsys):
    print_json_rows(["a"], [])
    assert json.loads(capsys.readouterr().out) == []
