"""From a question and its sources to a case that can answer it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from forensics.analysis.case import Case, open_case
from forensics.gathering.cluster import gather_live
from forensics.gathering.jobs import gather_recent, gather_run
from forensics.gathering.sources import Sources
from forensics.gathering.stores import open_store
from forensics.question import Question
from forensics.render.terminal import warn


@contextmanager
def investigate(sources: Sources, question: Question) -> Iterator[Case]:
    unread: list[str] = []
    with open_store(sources, unread) as store:
        question = replace(question, unread_files=tuple(unread))
        if sources.look:
            question = gather_live(store, sources, sources.look, question)
        else:
            question = gather_run(store, sources, question)
        if sources.lists_jobs and question.repository and not sources.offline:
            notes = gather_recent(store, sources, question.host, question.repository, question.since, question.until)
            question = replace(question, notes=(*question.notes, *notes))
        with open_case(store, question) as case:
            yield case
            for note in case.reading.damage_notes:
                warn(note)
