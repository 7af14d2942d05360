"""Turns a reading command's flags into a question, and the sources of its evidence."""

from contextlib import AbstractContextManager
from dataclasses import replace
from datetime import datetime

import typer

from forensics.analysis.case import Case
from forensics.cli.options import DEFAULT_STORE, DataOptions, KubeOptions, ScopeOptions, SubjectOptions
from forensics.gathering.contexts import KubeContexts
from forensics.gathering.investigation import investigate
from forensics.gathering.jobs import gather_recent
from forensics.gathering.sources import Look, Sources
from forensics.gathering.stores import open_store
from forensics.github.reference import parse_repository, parse_run
from forensics.question import Question
from forensics.store.location import Store


def reading(data: DataOptions) -> AbstractContextManager[Store]:
    return open_store(_sources(data))


def investigation(
    data: DataOptions,
    subject: ScopeOptions,
    kube: KubeOptions | None = None,
    live: bool = False,
    *,
    lists_jobs: bool = False,
) -> AbstractContextManager[Case]:
    """A command that takes `kube` looks at the cluster when asked to, or when there is nothing else to read."""
    question, look = _question(data, subject), None
    if kube:
        question = replace(question, context=kube.context, known_contexts=KubeContexts(kube.kubeconfig))
        if live or not (data.paths or data.store or Store.at(DEFAULT_STORE).exists()):
            look = Look(kube, was_asked=live)
    return investigate(replace(_sources(data), offline=subject.offline, look=look, lists_jobs=lists_jobs), question)


def fetch_recent(
    store: Store, data: DataOptions, repo: str, since: datetime | None, until: datetime | None
) -> list[str]:
    return gather_recent(store, _sources(data), *_repository(repo), since, until)


def _sources(data: DataOptions) -> Sources:
    return Sources(data.store or DEFAULT_STORE, data.paths or (), data.redact or ())


def _question(data: DataOptions, subject: ScopeOptions) -> Question:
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
    if not isinstance(subject, SubjectOptions) or subject.run is None:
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
