"""Replaces a team's names with consistent stand-ins, keeping the wording and the relations that diagnosis needs."""

import json
import re
from collections.abc import Iterable
from functools import lru_cache

import polars as pl

from forensics.analysis.case import Case
from forensics.analysis.sql.engine import Engine
from forensics.queries import read_query
from forensics.report.addresses import Addresses
from forensics.report.cloud_ids import CloudIds
from forensics.report.contexts import Contexts
from forensics.report.input_files import FileNames
from forensics.report.leaks import ReplacedNames
from forensics.report.name_positions import stands_as_name, word_before_slash
from forensics.report.names import KINDS, Names
from forensics.report.patterns import NOBODYS, PUBLIC_PREFIX, WORD_START, any_of
from forensics.report.scratch import BATCH_ROWS, relation
from forensics.report.stand_ins import StandIns, canonical, unescaped
from forensics.report.vocabulary import is_wording
from forensics.store.schema import TABLES

_STAND_IN = rf"(?:{'|'.join(KINDS)}|file)-[0-9]+(?![A-Za-z0-9])"
# ARC derives this from the namespace, which a list of likely names would give back.
_LISTENER_HASH = re.compile(r"(?<=-)[bcdf4-9]{6,8}(?=-listener)")
_HASH_DIGITS = str.maketrans("0123456789", "456789bcdf")
_NAME_COLUMNS = frozenset({"branch", "cluster", "host", "namespace", "runner_group"})
_FIXED_COLUMNS = frozenset({"change", "conclusion", "format", "kind", "level", "logger", "status", "type"})
_LONG_COLUMNS = frozenset({"body", "text"})


class Anonymizer:
    def __init__(self, names: Names, near_misses: Iterable[tuple[str, str]] = ()) -> None:
        self._near_misses = {canonical(label): scale_set for label, scale_set in near_misses}
        self._names = names.by_canonical_name()
        self._stand_ins = StandIns(self._names)
        hosts = [one for name in self._names.values() if "host" in name.kinds for one in name.spellings]
        self._addresses = Addresses(self._stand_ins, hosts)
        words = [word for word, name in self._names.items() if not (name.kinds == {"host"} and "." in word)]
        self._pattern = re.compile(
            rf"{WORD_START}(?:{PUBLIC_PREFIX}[\w.-]+|{NOBODYS}"
            rf"|(?P<name>(?i:{any_of(words)}))(?![A-Za-z0-9])|{_STAND_IN})"
        )
        self._contexts = Contexts(self._names.values())
        self._cloud_ids = CloudIds(self._stand_ins, names.accounts.found())
        self._files = FileNames(self._stand_ins, names.files.telling(self._names))
        self._replaced: ReplacedNames | None = None
        self.text = lru_cache(4096)(self._text)

    def key(self) -> dict[str, str]:
        """Each stand-in used so far, and what it stands for."""
        return self._stand_ins.key()

    def insist(self) -> ReplacedNames:
        """From now on, `text` replaces the names replaced so far wherever they are, whatever they seem to be there."""
        self._replaced = ReplacedNames(self.key())
        self.text.cache_clear()
        return self._replaced

    def rows(self, rows: pl.DataFrame) -> pl.DataFrame:
        if "body" in rows.columns:
            bodies = [
                _without_machine(body) if kind == "Node" else body for kind, body in rows.select("kind", "body").rows()
            ]
            rows = rows.with_columns(body=pl.Series(bodies, dtype=pl.String))
        if "labels" in rows.columns:
            labels = [one and [label and self.name(label) for label in one] for one in rows["labels"].to_list()]
            rows = rows.with_columns(labels=pl.Series(labels, dtype=pl.List(pl.String)))
        return rows.with_columns(self._column(rows[name]) for name in _text_columns(rows.schema))

    def name(self, value: str) -> str:
        """For a value that is known to be a name, whatever word it is."""
        name = self._names.get(canonical(value))
        return self._stand_in(value) if name and "host" not in name.kinds else self.text(value)

    def _column(self, column: pl.Series) -> pl.Series:
        change = self.name if column.name in _NAME_COLUMNS else self.text
        return column.replace({value: change(value) for value in column.drop_nulls().unique(maintain_order=True)})

    def _text(self, text: str) -> str:
        text = self._contexts.replace_in(self._files.replace_in(text), self._stand_in)
        text = self._pattern.sub(self._replace, self._cloud_ids.replace_in(self._addresses.replace_in(text)))
        text = _LISTENER_HASH.sub(self._hash, text) if "-listener" in text else text
        return self._replaced.replace_in(text) if self._replaced else text

    def _replace(self, match: re.Match[str]) -> str:
        word = match["name"]
        name = self._names.get(canonical(word)) if word else None
        if name is None:
            return match[0]
        if is_wording(canonical(word)):
            text, (start, end) = match.string, match.span("name")
            before, after = text[max(0, start - 120) : start], text[end : end + 120]
            if not self._follows_its_owner(before) and not stands_as_name(unescaped(word), name, before, after):
                return match[0]
        return match["lead"] + self._stand_in(word)

    def _stand_in(self, word: str) -> str:
        """A mistyped label stays as close to its scale set's name as it was."""
        meant = self._near_misses.get(canonical(word))
        if meant is None:
            return self._stand_ins.of(word, self._names[canonical(word)].kind)
        scale_set = self.name(meant)
        return self._stand_ins.of(word, scale_set, lambda number: f"{scale_set}x{number}")

    def _follows_its_owner(self, before: str) -> bool:
        """As in OWNER/REPO and NAMESPACE/NAME."""
        word = canonical(word_before_slash(before) or "") if before.endswith("/") else ""
        owner = self._names.get(word)
        return owner is not None and (
            "org" in owner.kinds or ("ns" in owner.kinds and before[-len(word) - 2 :][0] != "/")
        )

    def _hash(self, match: re.Match[str]) -> str:
        return self._stand_ins.of(match[0], "hash", lambda number: f"{number:08d}".translate(_HASH_DIGITS))


def short_columns(schema: pl.Schema) -> list[str]:
    """The columns that `Anonymizer.rows` changes, in its order, but for a table's one long text."""
    labels = ["labels"] if "labels" in schema else []
    return [*labels, *(name for name in _text_columns(schema) if name not in _LONG_COLUMNS)]


def anonymizer_for(case: Case, *, with_settings: bool = False) -> Anonymizer:
    """Knows the names in the question and in the rows around all that its explanation tells of.

    A review also quotes settings, which may have been stored long before any of that.
    """
    names = Names()

    def learn() -> None:
        for part in case.parts(with_elsewhere=True):
            learn_names(names, part)
        if with_settings:
            names.add_settings(case.query("SELECT cluster, kind, namespace, name, body FROM known_settings").rows)

    case.reading.despite_changes(learn)
    return anonymizer_knowing(names, case)


def learn_names(names: Names, part: Engine, batch_rows: int = BATCH_ROWS) -> None:
    for table in TABLES:
        examined = relation(part, read_query("examined_rows", "report").replace("$table", table))
        for batch in examined.to_arrow_reader(batch_rows):
            names.add_rows(pl.DataFrame(batch))


def anonymizer_knowing(names: Names, case: Case) -> Anonymizer:
    """Adds the question's names to those learnt from the case's parts."""
    question = case.question
    namespace, _, scale_set = (question.scale_set or "").rpartition("/")
    for kind, value in (("ns", namespace), ("set", scale_set), ("host", question.host), ("cluster", question.cluster)):
        names.add(kind, [value])
    names.add("cluster", [question.context])
    for kind, column in (("ns", "namespace"), ("set", "name"), ("cluster", "cluster")):
        names.add(kind, [value for (value,) in case.query(f"SELECT {column} FROM scale_sets").rows])
    names.add_repositories([question.repository, *re.findall(r"[\w.-]+/[\w.-]+", " ".join(question.notes))])
    names.add_texts(pl.Series([question.runner, *question.notes], dtype=pl.String))
    nearest = case.query(read_query("nearest_scale_sets", "report")).dicts()
    return Anonymizer(names, [(row["label"], row["meant"]) for row in nearest if row["is_typo"]])


def _text_columns(schema: pl.Schema) -> list[str]:
    return [name for name, kind in schema.items() if kind == pl.String and name not in _FIXED_COLUMNS]


def _without_machine(body: str) -> str:
    """A node lists its cloud identity, and every image that any team ran on it."""
    node = json.loads(body)
    node.get("spec", {}).pop("providerID", None)
    for key in ("images", "volumesAttached", "volumesInUse"):
        node.get("status", {}).pop(key, None)
    for key in ("machineID", "systemUUID", "bootID"):
        node.get("status", {}).get("nodeInfo", {}).pop(key, None)
    return json.dumps(node, separators=(",", ":"), ensure_ascii=False)
