import gzip
import io
import os
import stat
import tarfile
import zipfile

import pytest

from forensics.importer import archives
from tests.importer.recording import Imported, pick
from tests.importer.rewrites import tarred, zipped, zstd

LINE = b"2026-03-02T10:00:07Z\tINFO\tHello\n"


def test_members_are_named_inside_their_archives(load):
    inner = tarred({"./logs/a.log.gz": gzip.compress(b"\n" + LINE)})
    imported = load(zipped({"b.tgz": inner, "c": zstd(LINE), "__MACOSX/._c": b"\0" * 9}), "all")
    assert pick(imported.logs, "source", "line") == [
        ("all!b.tgz!logs/a.log.gz", 1),
        ("all!b.tgz!logs/a.log.gz", 2),
        ("all!c", 1),
    ]
    assert [result.source for result in imported.results] == ["all!b.tgz!logs/a.log.gz", "all!c"]


def test_a_layout_inside_an_archive_names_the_pod(load):
    imported = load(tarred({"ci_a_0a1b2c3d-0000-4000-8000-000000000001/runner/0.log": LINE}))
    assert pick(imported.logs, "namespace", "pod", "container") == [("ci", "a", "runner")]


def test_paths_and_links_never_reach_outside(tmp_path):
    outside = tmp_path / "outside"
    outside.write_text("canary")
    folder = tmp_path / "in"
    folder.mkdir()
    (folder / "link").symlink_to(outside)
    (folder / "loop").symlink_to(folder)
    os.mkfifo(folder / "pipe")
    with tarfile.open(folder / "a.tar", "w") as archive:
        for kind in (tarfile.SYMTYPE, tarfile.LNKTYPE):
            entry = tarfile.TarInfo("link")
            entry.type, entry.linkname = kind, str(outside)
            archive.addfile(entry)
    with zipfile.ZipFile(folder / "b.zip", "w") as archive:
        link = zipfile.ZipInfo("link")
        link.external_attr = (stat.S_IFLNK | 0o777) << 16
        archive.writestr(link, str(outside))
        archive.writestr("../../escaped", LINE)
    before = sorted(tmp_path.parent.rglob("escaped"))
    imported = Imported(folder)
    assert pick(imported.logs, "source", "message") == [("b.zip!../../escaped", "Hello")]
    assert sorted(tmp_path.parent.rglob("escaped")) == before
    assert "leaves the folder" in imported.results[-1].problem


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: tarred({"a": data})])
def test_a_cut_archive_keeps_what_came_before_and_says_so(load, pack):
    packed = pack(b"".join(b"line %d\n" % number for number in range(20_000)))
    imported = load(packed[: len(packed) // 2])
    assert imported.texts[:5000] == [f"line {number}" for number in range(5000)]
    assert "cut short" in imported.results[0].problem


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4, "not text"),
        (b"PK\x03\x04 and no more", "damaged"),
        (b"[" * 100_000, "over 100 levels"),
        (b'{"kind":"Pod","spec":' + b'{"a":' * 200 + b"1" + b"}" * 201, "over 100 levels"),
        (b"kind: Pod\nspec:\n" + b"- " * 100_000, "over 100 levels"),
        (b"kind: Pod\nspec: &a [*a]", "aliases"),
        (
            b"kind: Pod\nk0: &k0 [x, x]\n"
            + b"".join(b"k%d: &k%d [*k%d, *k%d]\n" % (n + 1, n + 1, n, n) for n in range(60)),
            "aliases",
        ),
        (zipped({"blank": b"\n" * (65 << 20)}), "500 times"),
    ],
    ids=range(8),
)
def test_a_refusal_names_its_cause_and_the_other_files_load(tmp_path, content, cause):
    (tmp_path / "bad").write_bytes(content)
    (tmp_path / "good").write_bytes(LINE)
    imported = Imported(tmp_path)
    bad, good = imported.results
    assert cause in bad.problem
    assert (good.problem, good.rows["logs"], imported.objects) == (None, 1, [])
    assert bad.rows["logs"] == (len(content.splitlines()) if "plain lines" in bad.problem else 0)


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize(("limit", "cause"), [("MAX_ENTRIES", "entries"), ("MAX_UNPACKED_BYTES", "unpacks to over")])
def test_an_archives_size_and_entries_are_limited(load, monkeypatch, pack, limit, cause):
    monkeypatch.setattr(archives, limit, 5)
    assert cause in load(pack({str(number): LINE for number in range(9)})).results[-1].problem


def test_archives_nest_only_so_deep(load):
    content = LINE
    for _ in range(8):
        content = zipped({"a": content})
    assert "nests archives" in load(content).result.problem


def test_an_encrypted_member_is_named(load):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("a", LINE)
        archive.infolist()[0].flag_bits |= 1
    assert "encrypted" in load(data.getvalue()).result.problem
