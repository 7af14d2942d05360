"""What identifies a team at AWS, Azure or Google Cloud: accounts, subscriptions, tenants, projects and resources."""

import re
from collections.abc import Collection

import polars as pl

from forensics.report.patterns import IS, NAME, WORD_START, matches_in
from forensics.report.stand_ins import StandIns

_PROJECT = r"[a-z][a-z0-9-]{4,28}[a-z0-9]"
# The names among them are replaced like any other.
CLOUD_PLACES = (
    rf"(?i:resource[ _-]?groups?(?:[_-]?name)?)(?:/|{IS}| \\*['\"])(?P<cloud>{NAME})",
    rf"/providers/(?i:microsoft)\.[A-Za-z]+/[A-Za-z]+/(?P<cloud>{NAME})",
    rf"(?:^|[^A-Za-z0-9])(?:projects/|gce://|gke_)(?P<cloud>{_PROJECT})",
    rf"(?i:project(?:[ _-]?(?:id|name))?)(?:{IS}| \\*['\"])(?P<cloud>{_PROJECT})",
    rf"(?:@|[^a-z0-9.-])(?P<cloud>{_PROJECT})\.(?:iam\.gserviceaccount\.com|svc\.id\.goog)",
    rf"--project[ =](?P<cloud>{_PROJECT})",
    rf"arn:aws[a-z-]*:[a-z0-9-]+:[a-z0-9-]*:[0-9]{{12}}:[a-z-]+[/:](?:{NAME}/)*(?P<cloud>{NAME})",
    rf":assumed-role/(?P<cloud>{NAME})",
    rf"(?:gs://|s3://|:s3:::)(?P<cloud>{NAME})",
    r"(?:^|[^A-Za-z0-9.-])(?:s3(?:[.-][a-z0-9-]+){0,2}\.amazonaws|storage\.googleapis|storage\.cloud\.google)\.com/"
    rf"(?:(?:[a-z]+/)?storage/v1/b/)?(?P<cloud>{NAME})",
)

_GUID = "[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
# Kubernetes' UIDs and GitHub's ids have this shape too, and stay.
_AZURE_ID = (
    r"(?i:(?:subscriptions?|tenants?|client|principal|application|directory|identity|object[ _-]?id|app[ _-]?id)"
    r"[ _-]?(?:id|identifier|with identifier)?|microsoftonline\.com|windows\.net)"
    rf"""[\\"' :=/]{{1,40}}(?:value[\\"' :]+)?({_GUID})"""
)
_AZURE_VARIABLE = rf"""(?:AZURE|ARM)_[A-Z_]+[\\"', :=]+(?:value[\\"' :]+)?({_GUID})"""
_LONG_NUMBER = r"[^0-9\n]{0,40}[0-9]{12,}.?"
_NAMED_NUMBER = r"""(?:(?i:account|project)[A-Za-z_ -]{0,8}[\\"' :=/]+)([0-9]{4}-[0-9]{4}-[0-9]{4}|[0-9]{10,13})"""
_TWELVE_DIGITS = re.compile(r"(.*?)(?<![A-Za-z0-9])([0-9]{12})(?![A-Za-z0-9])(.?)")
_COUNTS = re.compile(
    r"(?i)(?:runs?|jobs?|(?<![a-z])id|(?-i:I[dD])|storage|memory|hugepages|bytes|size|available|capacity|quantity|limit"
    r"|limited|used|using|request(?:ed|s)?|version|duration|offset|total|free|took)(?: of| is| was)?[^A-Za-z]*$|^\.$"
)
_OWNS = re.compile(r"(?i)(?:account|owner|registry|project|aws)[ _-]?(?:id)?[^A-Za-z]*$")
_RESOURCE = r"(?P<type>vpc|vpce|subnet|sg|vol|eni|fs|fsap|snap|lt|nat|igw|rtb|ami)-[0-9a-f]{8}(?:[0-9a-f]{9})?"
_ID = re.compile(
    rf"{WORD_START}(?P<id>(?P<guid>{_GUID})|{_RESOURCE}|[0-9]{{4}}-[0-9]{{4}}-[0-9]{{4}}|[0-9]{{10,13}})(?![A-Za-z0-9])"
)
_MAY_HOLD_ID = re.compile(r"-[0-9a-fA-F]{4}|[0-9]{10}")


class Accounts:
    """Learns which GUIDs and long numbers are a cloud's. Twelve digits are, unless they count or number something."""

    def __init__(self) -> None:
        self._certain: set[str] = set()
        self._likely: set[str] = set()
        self._counts: set[str] = set()

    def add_rows(self, rows: pl.DataFrame) -> None:
        for column in {"run_id", "job_id"}.intersection(rows.columns):
            self._counts.update(map(str, rows[column].unique()))

    def add_texts(self, texts: pl.Series) -> None:
        for place in (_AZURE_ID, _AZURE_VARIABLE, _NAMED_NUMBER):
            self._certain.update(one.lower() for found in matches_in(texts, place) for one in re.findall(place, found))
        for found in filter(None, map(_TWELVE_DIGITS.match, matches_in(texts, _LONG_NUMBER))):
            before, number, _ = found.groups()
            is_count = _COUNTS.search(before) and not _OWNS.search(before)
            (self._counts if is_count else self._likely).add(number)

    def found(self) -> set[str]:
        return self._certain | (self._likely - self._counts)


class CloudIds:
    def __init__(self, stand_ins: StandIns, accounts: Collection[str]) -> None:
        self._stand_ins = stand_ins
        self._accounts = accounts

    def replace_in(self, text: str) -> str:
        return _ID.sub(lambda match: match["lead"] + self._replace(match), text) if _MAY_HOLD_ID.search(text) else text

    def _replace(self, match: re.Match[str]) -> str:
        """Each keeps its shape, and a number stays one that JSON allows."""
        written = match["id"]
        if kind := match["type"]:
            return self._stand_ins.of(written, kind, lambda number: f"{kind}-{number:08x}")
        in_arn = len(written) == 12 and re.match(":[a-z]", match.string[match.end() : match.end() + 2])
        if written.lower() not in self._accounts and not in_arn:
            return written
        if match["guid"]:
            return self._stand_ins.of(written, "guid", lambda number: f"00000000-0000-0000-0000-{number:012x}")
        return self._stand_ins.of(written, "account", lambda number: f"9999{number:08d}")
