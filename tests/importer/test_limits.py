"""Large Lists, YAML aliases and long lines, with the limits made small. benchmarks/import_limits.py has real sizes."""

import gzip
import io
import json

import polars as pl
import pytest
import yaml

from forensics.parsers.base import lists, long_lines, paging
from forensics.parsers.base.paging import Pager
from forensics.redaction.frames import RowRedactor
from tests.importer.recording import pick

LINE = "2026-03-02T10:00:07Z\tINFO\tHello\n"
VOLUME = {"name": "v", "configMap": {"items": [{"key": "a", "path": 'é ]}"\n'}]}}
PODS = [{"metadata": {"name": f"p{number}"}, "spec": {"volumes": [VOLUME] * (number % 3)}} for number in range(40)]
OBJECTS = [{"apiVersion": "v1", "kind": "Pod", **pod} for pod in PODS]
OBJECTS[7] = {"apiVersion": "v1", "data": {"key": "aHVudGVyMg=="}, "kind": "Secret"}
OBJECTS[30] = {"kind": "Event", "involvedObject": {"kind": "Pod", "name": "p1"}, "reason": "Failed", "message": "No"}
LISTS = {
    "kubectl's": {"apiVersion": "v1", "items": OBJECTS, "kind": "List", "metadata": {"resourceVersion": ""}},
    "kind first": {"kind": "PodList", "apiVersion": "v1", "metadata": {"resourceVersion": "7"}, "items": PODS},
    "kind last": {"items": PODS, "metadata": {}, "kind": "PodList"},
    "secrets, kind last": {"apiVersion": "v1", "items": PODS, "kind": "SecretList"},
    "bare": OBJECTS,
}
WRITERS = {
    "JSON": lambda value: json.dumps(value, indent=4) + "\n",
    "JSON on one line": lambda value: json.dumps(value, ensure_ascii=False),
    "YAML with aliases": lambda value: yaml.safe_dump(value, sort_keys=False, explicit_start=True),
}


@pytest.fixture
def shrink(monkeypatch):
    def shrink():
        monkeypatch.setattr(paging, "PAGE_CHARACTERS", 2000)
        monkeypatch.setattr(paging, "LINE_CHARACTERS", 4000)
        monkeypatch.setattr(paging, "DOCUMENT_CHARACTERS", 4000)
        monkeypatch.setattr(paging, "PART_CHARACTERS", 1500)
        monkeypatch.setattr(lists, "PART_CHARACTERS", 1500)
        monkeypatch.setattr(long_lines, "KEPT_CHARACTERS", 100)

    return shrink


def outcome(imported):
    tables = {
        table: [{**row, "capture": None} for row in imported.tables[table]] for table in ("objects", "events", "logs")
    }
    return tables, imported.result.left_out, imported.result.lines, imported.result.problem


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("name", LISTS)
def test_a_large_list_gives_the_rows_of_a_small_one(load, shrink, name, writer):
    text = WRITERS[writer](LISTS[name])
    whole = outcome(load(text))
    assert len(whole[0]["objects"]) + len(whole[0]["events"]) + whole[1].total() == 40
    shrink()
    assert outcome(load(gzip.compress(text.replace("\n", "\r\n").encode("utf-16")))) == whole
    assert len(list(Pager(io.BufferedReader(io.BytesIO(text.encode()))).pages())) > 1


def test_what_surrounds_large_lists_keeps_its_lines(load, shrink):
    text = LINE.join(
        ["$ kubectl get\n", *(f"{write(LISTS['kind first']).rstrip()}\n" for write in WRITERS.values()), ""]
    )
    whole = outcome(load(text))
    shrink()
    assert outcome(load(text)) == whole
    assert (len(whole[0]["objects"]), len(whole[0]["logs"])) == (120, 5)


@pytest.mark.parametrize("writer", WRITERS)
def test_a_truncated_list_keeps_the_items_before_the_cut(load, shrink, writer):
    shrink()
    text = WRITERS[writer](LISTS["kind first"])
    imported = load(text[: text.index("p35")])
    assert [row["name"] for row in imported.objects][:35] == [f"p{number}" for number in range(35)]
    assert "YAML" in writer or "the List is cut short" in imported.result.problem


def test_a_broken_item_costs_only_itself(load, shrink):
    shrink()
    text = WRITERS["JSON"](LISTS["kubectl's"]).replace('"kind": "Secret"', '"kind" "Secret"')
    imported = load(text)
    assert (len(imported.objects), imported.logs) == (38, [])
    assert f"item at line {text[: text.index('aHVu')].count(chr(10)) - 2} is not valid" in imported.result.problem


@pytest.mark.parametrize("writer", ["JSON", "JSON on one line"])
def test_items_with_masked_values_are_kept(load, shrink, writer):
    shrink()
    text = WRITERS[writer](LISTS["kind first"]).replace('"name": "v"', '"name": ***').replace('"p39"', "<pod name>")
    imported = load(text)
    assert ([row["name"] for row in imported.objects][38:], imported.result.problem) == (["p38", "<pod name>"], None)


def test_every_broken_item_is_counted_and_a_log_line_inside_one_stays(load, shrink):
    shrink()
    text = WRITERS["JSON"](LISTS["kind first"]).replace('"name": "p2', '"name" "p2').replace('"p5"\n', f'"p5"\n{LINE}')
    imported = load(text)
    assert (len(imported.objects), imported.result.problem[:22]) == (28, "12 List items at lines")
    assert pick(imported.logs, "line", "text") == [(text.splitlines().index(LINE.strip()) + 1, LINE.strip())]


@pytest.mark.parametrize("writer", ["JSON", "JSON on one line"])
@pytest.mark.parametrize("after", [LINE * 3, LINE * 300, LINE * 2 + LINE.replace("\n", '\t{"a": 1}\n')], ids=range(3))
def test_the_lines_after_a_list_that_is_cut_inside_a_string_are_kept(load, shrink, writer, after):
    shrink()
    text = WRITERS[writer](LISTS["kind first"])
    cut = text[: text.index("p35") + 2] + "\n"
    logs = [row for row in pick(load(cut + after).logs, "line", "text") if "Hello" in row[1]]
    assert logs == list(enumerate(after.splitlines(), cut.count("\n") + 1))


def test_a_long_log_line_among_documents_is_cut(load, shrink, monkeypatch):
    shrink()
    monkeypatch.setattr(paging, "DOCUMENT_CHARACTERS", 100_000)
    long = "word " * 1000
    imported = load(f"apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\nstatus:\n  message: {long}\n---\n{long}\n{LINE}")
    assert pick(imported.logs, "line", "text")[-2:] == [(8, "word " * 20 + "[cut]"), (9, LINE.strip())]
    assert (imported.bodies[0]["status"]["message"], imported.result.problem[:14]) == (long.strip(), "line 8 is over")


def test_a_long_stream_of_objects_is_cut_between_them(load, shrink):
    shrink()
    for text in ("".join(map(WRITERS["JSON"], OBJECTS)), "".join(map(WRITERS["YAML with aliases"], OBJECTS))):
        imported = load(text)
        assert (len(imported.objects), imported.logs, imported.result.problem) == (38, [], None)


@pytest.mark.parametrize(
    ("start", "record", "advice"),
    [
        ("[\n", '{"line": "x"},\n', "jq -c '.[]'"),
        ('{\n"events": [\n', '{"line": "x"},\n', "jq -c '.KEY[]'"),
        ("time,line\n", "1,x\n", "export a shorter time"),
    ],
)
def test_the_advice_for_a_huge_document_fits_it(load, shrink, start, record, advice):
    shrink()
    assert advice in load(start + record * 2000).result.problem


def test_aliases_are_counted_for_the_whole_file_and_other_documents_still_load(load, monkeypatch):
    monkeypatch.setattr("forensics.parsers.structured.yaml_loading.YAML_ALIASED_NODES", 25)
    aliased = "kind: Pod\nspec:\n  a: &a [1, 2, 3, 4]\n  b: [*a, *a]\n---\n"
    imported = load(aliased * 30 + "kind: Pod\nmetadata:\n  name: plain\n")
    assert [row["line"] for row in imported.objects] == [1, 6, 151]
    assert imported.bodies[0]["spec"]["b"] == [[1, 2, 3, 4]] * 2
    assert "aliases past 25 values at line 11" in imported.result.problem


@pytest.mark.parametrize("length", [4001, 9000])
@pytest.mark.parametrize("ending", ["", "\n" + LINE * 2])
def test_a_long_line_is_cut_and_the_next_keep_their_numbers(load, shrink, length, ending):
    shrink()
    long = ("word " * length)[:length]
    imported = load(f"{long}\n{LINE}{'y' * 4000}\n{long}{ending}")
    cut, whole = "word " * 19 + "word [cut]", LINE.strip()
    texts = [cut, whole, "y" * 4000, cut, *([whole] * 2 if ending else [])]
    assert pick(imported.logs, "line", "text") == list(enumerate(texts, 1))
    assert imported.result.problem.startswith("lines 1, 4 are over")


@pytest.mark.parametrize(
    "form",
    [
        "https://jane:Zq9,xWv7Zq9xWv7@proxy.example.com/",
        '"password": "Zq9 xWv7 Zq9 xWv7"',
        "AKIAZQ9XWV7ZQ9XWV7ZQ",
        '{"data":{"a":"Zq9xWv7","b":"Zq9xWv7"},"kind":"Secret"}',
    ],
)
def test_no_cut_leaves_a_part_of_a_secret(form):
    lines = [f"{'.' * (long_lines.KEPT_CHARACTERS - kept - 1)} {form} and more" for kept in range(0, len(form), 2)]
    shown = RowRedactor()(pl.DataFrame({"text": [long_lines.shortened(line)[-200:] for line in lines]}))
    assert not [text for text in shown["text"] if "zq9" in text.lower() or "xwv" in text.lower()]
