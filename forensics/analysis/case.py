"""One question, opened on one store."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import duckdb

from forensics.analysis.catalogue import load_causes
from forensics.analysis.engine import MEMORY_LIMIT, Engine, Parameters, Result, connect
from forensics.analysis.loading import despite_compaction, load
from forensics.analysis.verdict import assemble
from forensics.analysis.window import Window
from forensics.explanation import Explanation
from forensics.question import Question
from forensics.store.location import Store
from forensics.story import StoryLine

_STORY_COLUMNS = "time, lane, scale_set, pod, pod_uid, level, signal, source, line, text, brief"


@dataclass
class Case:
    store: Store
    question: Question
    engine: Engine
    window: Window | None

    @property
    def connection(self) -> duckdb.DuckDBPyConnection:
        return self.engine.connection

    def query(self, sql: str, parameters: Parameters | None = None) -> Result:
        return self.engine.query(sql, parameters)

    def parts(self) -> Iterator[Engine]:
        """The stored rows around the subject, a period at a time and the latest first. No row is in two parts."""
        yield self.engine

    def explain(self) -> Explanation:
        return self._explanation

    @cached_property
    def _explanation(self) -> Explanation:
        return assemble(self.engine, self.question, self.window)

    def story(self, every_line: bool, limit: int) -> list[StoryLine]:
        """In time order. Over the limit, cited and telling lines are kept first, then the latest."""
        lines = "1 AS count, time AS last_time FROM story" if every_line else "count, last_time FROM folded_story"
        priority = "is_cited DESC, is_telling DESC, time DESC, source, line"
        kept = f"SELECT {_STORY_COLUMNS}, {lines} ORDER BY {priority} LIMIT $limit"
        ordered = self.query(f"FROM ({kept}) ORDER BY time NULLS LAST, source, line", {"limit": limit})
        return [StoryLine(*row) for row in ordered.rows]


@contextmanager
def open_case(store: Store, question: Question, memory_limit: str = MEMORY_LIMIT) -> Iterator[Case]:
    with connect(load_causes(question.rules), memory_limit) as engine:
        yield Case(store, question, engine, despite_compaction(lambda: load(engine, store, question)))
