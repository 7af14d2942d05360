"""The search of the finished zip, and the words that are listed for its owner."""

import io
import zipfile
from pathlib import Path

import polars as pl
import pytest

from forensics.errors import ForensicsError
from forensics.report import bundle
from forensics.report.leaks import ReplacedNames, find_leaks
from forensics.report.remaining import MOST_SHOWN, Remaining

KEY = {"org-1": "Zorg_Inc", "group-1": "R&D Okapi", "198.18.0.1": "10.2.3.4", "set-1": "build", "repo-1": "flex"}
KEY |= {"org-2": "onospa"}


def parquet(**columns):
    pl.DataFrame(columns).write_parquet(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize(
    ("member", "content", "leak"),
    [
        ("logs/zorg-inc.log", "", "zorg-inc"),
        ("report.md", r"of ZORG\_INC.", "zorg-inc"),
        ("report.html", "<b>R&amp;D Okapi</b>", "r&d okapi"),
        ("store/a.parquet", parquet(labels=[["x", "myzorg_inc2"]]), "zorg-inc"),
        ("store/a.parquet", parquet(text=["v10 at 10.2.3.4:80"]), "10.2.3.4"),
        ("store/a.parquet", parquet(body=["node-role.kubernetes.io/zorg-inc"]), "zorg-inc"),
        ("store/a.parquet", parquet(text=["flex"]), "flex"),
        ("report.html", "display: flex; font: monospace; build 10.2.3.45 org-1", None),
        ("report.html", "of Onospa", "onospa"),
        ("report.html", "of OnospaProd", "onospa"),
    ],
    ids=range(10),
)
def test_every_member_is_searched_as_a_reader_would_see_it(member, content, leak):
    with zipfile.ZipFile("a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(member, content)
    assert find_leaks(Path("a.zip"), KEY) == ({leak: member} if leak else {})


def test_a_name_inside_arcs_own_words_is_no_leak():
    text = "container kubernetes.io/hostname github.com/actions/checkout"
    assert ReplacedNames({"org-1": "contain", "repo-1": "hostname", "repo-2": "checkout"}).replace_in(text) == text


def test_a_zip_that_holds_a_name_is_refused(monkeypatch):
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("issue.md", "About Zorg_Inc")
    monkeypatch.setattr(bundle, "_fitting_bundle", lambda *_: bundle.Bundle(Path("a.zip"), 1, None, [], KEY))
    with pytest.raises(
        ForensicsError, match=r"issue\.md would still hold the name 'zorg-inc'.*--redact '..i.zorg.inc'"
    ):
        bundle.build_bundle(None, None, None)


def test_the_list_of_remaining_words_stays_short():
    lines = Remaining([f"quokka{number}" for number in range(1000)], ["build"]).lines()
    assert len(lines) < 10
    assert f"and {1000 - MOST_SHOWN} less likely ones" in " ".join(" ".join(lines).split())
