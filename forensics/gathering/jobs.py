"""Asks GitHub for jobs, and keeps its answer. The client is slow to import, so it waits until it is needed."""

from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING, Any

from forensics.analysis.database import query
from forensics.gathering.sources import Sources
from forensics.gathering.stores import writable
from forensics.progress import working
from forensics.queries import read_query
from forensics.question import Question
from forensics.store.location import Store

if TYPE_CHECKING:
    from forensics.github.lookup import Answer


def gather_run(store: Store, sources: Sources, question: Question) -> Question:
    """Stores the jobs of the run that the question names. The question comes back with notes on how that went."""
    if sources.offline or not question.names_run:
        return question
    from forensics.github.lookup import fetch_jobs

    hints = query(store, read_query("github_hints"), {"run_id": question.run_id}, cluster=question.cluster).dicts()[0]
    with working("Asking GitHub"):
        answer = fetch_jobs(question, hints["config_urls"], hints["repositories"])
        answer = _followed_up(store, sources, question, answer, hints["runner_groups"])
        _keep(store, sources, answer)
    return replace(question, notes=(*question.notes, *answer.notes))


def gather_recent(
    store: Store, sources: Sources, host: str | None, repository: str, since: datetime | None, until: datetime | None
) -> list[str]:
    """Stores a repository's recent jobs, and returns notes on how that went."""
    from forensics.github.lookup import fetch_recent_jobs

    with working("Asking GitHub"):
        answer = fetch_recent_jobs(repository, host, since, until)
        _keep(store, sources, answer)
    return answer.notes


def _followed_up(
    store: Store, sources: Sources, question: Question, answer: "Answer", runner_groups: list[dict[str, Any]]
) -> "Answer":
    """Adds what GitHub knows about the jobs that failed or are held, without what is stored already."""
    from forensics.github.follow_up import follow_up, troubled
    from forensics.github.holds import GroupInUse

    jobs = troubled(answer.rows.to_dicts(), question)
    if not answer.origin or not (jobs or answer.lines):
        return answer
    stored = dict(query(store, read_query("stored_answers"), {"run_id": answer.rows["run_id"][0]}).rows)
    groups = [GroupInUse(**group) for group in runner_groups]
    lines, notes = follow_up(answer.origin, jobs, stored, groups, sources.redact)
    steps = [line for line in answer.lines if line["source"] not in stored]
    return replace(answer, lines=steps + lines, notes=answer.notes + notes)


def _keep(store: Store, sources: Sources, answer: "Answer") -> None:
    from forensics.github.asking import as_frame
    from forensics.intake import Intake

    if not answer.rows.is_empty():
        place = writable(store) if sources.keeps_answers else store.overlay or store
        with Intake(place, redact=sources.redact) as intake:
            intake.add("jobs", answer.rows)
            intake.add("logs", as_frame(answer.lines))
