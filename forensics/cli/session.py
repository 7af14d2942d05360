"""Gets a reading command its rows: from the store, from files, from GitHub and from the cluster."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING

import typer

from forensics.analysis.case import Case, open_case
from forensics.analysis.database import query
from forensics.analysis.library import read_query
from forensics.cli.contexts import context_names
from forensics.cli.options import DEFAULT_STORE, DataOptions, KubeOptions, SubjectOptions
from forensics.errors import ForensicsError
from forensics.github.reference import parse_repository, parse_run
from forensics.question import IN_CLUSTER, Question
from forensics.render.terminal import warn
from forensics.store.location import Store

if TYPE_CHECKING:
    from forensics.github.lookup import Answer


@contextmanager
def reading(data: DataOptions) -> Iterator[Store]:
    """The store, or a temporary one filled from --from, with room for what GitHub may add."""
    with _scratch_store() as scratch:
        if data.paths:
            _import(data, scratch)
            yield scratch
        else:
            yield _existing_store(data).with_overlay(scratch)


@contextmanager
def investigation(
    data: DataOptions, subject: SubjectOptions, kube: KubeOptions | None = None, live: bool = False
) -> Iterator[Case]:
    """A command that takes `kube` looks at the cluster when asked to, or when there is nothing else to read."""
    question = _question(data, subject)
    if kube:
        question = replace(question, context=kube.context, known_contexts=context_names(kube.kubeconfig))
    has_no_data = not data.paths and not data.store and not Store.at(DEFAULT_STORE).exists()
    with ExitStack() as stack:
        if kube and (live or has_no_data):
            store = stack.enter_context(_store_for_live(data))
            question = _look_at_cluster(store, data, kube, question, subject.offline, was_asked=live)
        else:
            store = stack.enter_context(reading(data))
            question = question if subject.offline else _ask_github(store, data, question)
        yield stack.enter_context(open_case(store, question))


def fetch_recent(
    store: Store, data: DataOptions, repo: str, since: datetime | None, until: datetime | None
) -> list[str]:
    from forensics.github.lookup import fetch_recent_jobs

    host, repository = _repository(repo)
    answer = fetch_recent_jobs(repository, host, since, until)
    _keep(store, data, answer)
    return answer.notes


def _question(data: DataOptions, subject: SubjectOptions) -> Question:
    if subject.since and subject.until and subject.since > subject.until:
        raise typer.BadParameter("it is after --until", param_hint="--since")
    host, repository = _repository(subject.repo) if subject.repo else (None, None)
    question = Question(
        attempt=subject.attempt,
        host=host,
        repository=repository,
        scale_set=subject.scale_set,
        runner=subject.runner,
        since=subject.since,
        until=subject.until,
        cluster=data.cluster,
        rules=tuple(subject.rules or ()),
    )
    if subject.run is None:
        return question
    try:
        run = parse_run(subject.run)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="RUN") from None
    return replace(
        question,
        run_id=run.run_id,
        job_id=run.job_id,
        attempt=subject.attempt or run.attempt,
        host=run.host or host,
        repository=run.repository or repository,
    )


def _repository(text: str) -> tuple[str | None, str]:
    try:
        return parse_repository(text)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--repo") from None


@contextmanager
def _scratch_store() -> Iterator[Store]:
    with tempfile.TemporaryDirectory(prefix="forensics-") as folder:
        yield Store.at(folder)


def _existing_store(data: DataOptions) -> Store:
    store = Store.at(data.store or DEFAULT_STORE)
    if not store.exists():
        raise ForensicsError(
            f"nothing to read in {store.address}; run `forensics collect` or `forensics import`, or pass --from PATH"
        )
    return store


def _import(data: DataOptions, store: Store) -> None:
    from forensics.importer.run import import_paths
    from forensics.intake import Intake

    with Intake(store, redact=data.redact or ()) as intake:
        results = import_paths(data.paths or [], intake)
    problems = [f"{result.source}: {result.problem}" for result in results if result.problem]
    if not store.exists():
        reason = problems[0] if len(problems) == 1 else "give files with logs, or with kubectl's or GitHub's output"
        raise ForensicsError(f"nothing to read in {', '.join(data.paths or [])}; {reason}")
    for problem in problems:
        warn(problem)


@contextmanager
def _store_for_live(data: DataOptions) -> Iterator[Store]:
    with _scratch_store() as scratch:
        if data.paths:
            _import(data, scratch)
        yield scratch if data.paths else Store.at(data.store or DEFAULT_STORE).with_overlay(scratch)


def _writable(store: Store) -> Store:
    """The store itself, or its temporary overlay where it is read-only."""
    from forensics.intake import Intake

    if not store.exists():
        return store
    try:
        with Intake(store):
            return store
    except ForensicsError:
        if store.overlay is None:
            raise
        return store.overlay


def _keep(store: Store, data: DataOptions, answer: "Answer") -> None:
    from forensics.intake import Intake

    if not answer.rows.is_empty():
        with Intake(_writable(store), redact=data.redact or ()) as intake:
            intake.add("jobs", answer.rows)


def _ask_github(store: Store, data: DataOptions, question: Question) -> Question:
    if not question.names_run:
        return question
    from forensics.github.lookup import fetch_jobs

    hints = query(store, read_query("github_hints"), {"run_id": question.run_id}, cluster=data.cluster).dicts()[0]
    answer = fetch_jobs(question, hints["config_urls"], hints["repositories"])
    _keep(store, data, answer)
    return replace(question, notes=(*question.notes, *answer.notes))


def _look_at_cluster(
    store: Store, data: DataOptions, kube: KubeOptions, question: Question, offline: bool, was_asked: bool
) -> Question:
    from forensics.collector.running.live import snapshot

    def choose_scale_sets() -> list[str]:
        nonlocal question
        question = question if offline else _ask_github(store, data, question)
        if not (question.names_run or question.scale_set or question.runner):
            return []
        with open_case(store, question) as case:
            ((names,),) = case.query("SELECT scale_set_list FROM subject_scope").rows
        return [name.rpartition(":")[2] for name in names]

    try:
        context, notes = snapshot(
            _writable(store), kube, cluster=data.cluster, redact=data.redact or (), choose_scale_sets=choose_scale_sets
        )
    except ForensicsError as error:
        if was_asked:
            raise
        raise ForensicsError(f"there is no store and no --from to read, so the cluster was tried: {error}") from error
    if not was_asked:
        notes.append(f"What the cluster showed is now kept in {store.address}; to look again, add --live.")
    # With no --cluster, the rows carry the context's own name.
    labelled = context if data.cluster and context != IN_CLUSTER else question.context
    return replace(question, context=labelled, notes=(*question.notes, *notes))
