"""From a question and its sources to a case that can answer it."""

from collections.abc import Iterator
from contextlib import contextmanager

from forensics.analysis.case import Case, open_case
from forensics.gathering.cluster import gather_live
from forensics.gathering.jobs import gather_run
from forensics.gathering.sources import Sources
from forensics.gathering.stores import open_store
from forensics.question import Question
from forensics.render.terminal import warn


@contextmanager
def investigate(sources: Sources, question: Question) -> Iterator[Case]:
    with open_store(sources) as store:
        if sources.look:
            question = gather_live(store, sources, sources.look, question)
        else:
            question = gather_run(store, sources, question)
        with open_case(store, question) as case:
            yield case
            for note in case.reading.damage_notes:
                warn(note)
