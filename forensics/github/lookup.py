"""Fetches jobs as rows for the store. Trouble never raises: it becomes a note beside the answer."""

import math
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import groupby, islice

import polars as pl

from forensics.github.asking import has_just_ended, source_of_run, unfinished_steps
from forensics.github.attempts import Json, attempt_of, with_newest_attempt
from forensics.github.client import Client
from forensics.github.refusals import GitHubError, NotFound
from forensics.github.repositories import Candidate, candidates
from forensics.github.tokens import how_to_sign_in
from forensics.parsers.rows.github import JOB_COLUMNS, job_row
from forensics.parsers.rows.records import Row
from forensics.question import Question
from forensics.times import format_time, now

MOST_RUNS_OPENED = 200  # each costs one request of the hourly 5,000
_MOST_RUNS_LISTED = 1000  # GitHub's own limit on a filtered list
_DEFAULT_WINDOW = timedelta(days=1)
_SMALLEST_LIKELY_ID = 1_000_000
_UNSTARTED = ("queued", "waiting", "pending")


@dataclass(frozen=True)
class Answer:
    rows: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=JOB_COLUMNS))
    notes: list[str] = field(default_factory=list)
    repository: str | None = None
    origin: Candidate | None = None
    lines: list[Row] = field(default_factory=list)  # for the logs table


def fetch_jobs(question: Question, config_urls: list[str], known_repositories: list[str]) -> Answer:
    """Every job of every attempt of the question's run."""
    possible = candidates(question.host, question.repository, config_urls, known_repositories)
    if not possible:
        return Answer(notes=["GitHub was not asked, as the repository is unknown; pass the run's URL, or --repo."])
    notes = []
    for host, on_host in groupby(sorted(possible, key=lambda one: one.host != possible[0].host), lambda one: one.host):
        tried = list(on_host)
        try:
            with closing(Client(host, host_chosen=tried[0].host_chosen)) as client:
                for candidate in tried:
                    try:
                        return _ask_about_run(client, candidate, question)
                    except NotFound:
                        continue
                notes.append(_not_found(client, tried, question))
        except GitHubError as error:
            guess = f" (guessed from {tried[0].guessed_from})" if tried[0].guessed_from else ""
            notes.append(f"GitHub could not be asked about {tried[0].repository}{guess}: {error}.")
    return Answer(notes=notes)


def fetch_recent_jobs(repository: str, host: str | None, since: datetime | None, until: datetime | None) -> Answer:
    """The jobs of the runs created in the window (by default, the past day), and of older ones that still wait."""
    target = candidates(host, repository, [], [])[0]
    until = until or now()
    jobs: list[Json] = []
    notes = []
    try:
        with closing(Client(target.host, host_chosen=target.host_chosen)) as client, ThreadPoolExecutor(4) as pool:
            try:
                run_ids = _recent_runs(client, repository, since or until - _DEFAULT_WINDOW, until)
            except NotFound:
                return Answer(notes=[f"GitHub has no repository {repository} (404): {_access_hint(client)}."])
            if len(run_ids) > MOST_RUNS_OPENED:
                notes.append(
                    f"Only {MOST_RUNS_OPENED} of the window's runs were fetched from GitHub, those that did not "
                    "succeed first; narrow it with --since and --until."
                )
            for found in pool.map(
                lambda one: _jobs_unless_deleted(client, repository, one), run_ids[:MOST_RUNS_OPENED]
            ):
                jobs += found
    except GitHubError as error:
        outcome = "gave only part of the runs of" if jobs else "could not be asked about"
        notes.append(f"GitHub {outcome} {repository}: {error}.")
    return _answer(target, jobs, notes)


def _ask_about_run(client: Client, candidate: Candidate, question: Question) -> Answer:
    actions = f"repos/{candidate.repository}/actions"
    run_id = question.run_id or client.get(f"{actions}/jobs/{question.job_id}").get("run_id")
    if not isinstance(run_id, int):
        raise NotFound
    jobs = _jobs_of(client, candidate.repository, run_id)
    notes = []
    if candidate.guessed_from:
        notes.append(f"The repository {candidate.host}/{candidate.repository} comes from {candidate.guessed_from}.")
    if _may_lack_an_attempt(jobs, question):
        try:
            jobs, more_notes = with_newest_attempt(run_id, client.get(f"{actions}/runs/{run_id}"), jobs)
            notes += more_notes
        except GitHubError as error:
            if not jobs:
                raise
            if not isinstance(error, NotFound):
                notes.append(f"GitHub did not say whether run {run_id} has been started again: {error}.")
    return _answer(candidate, jobs, notes)


def _may_lack_an_attempt(jobs: list[Json], question: Question) -> bool:
    """Only a run whose jobs have all ended can be run again."""
    if not jobs:
        return True
    is_about_newest = not question.job_id and (question.attempt or math.inf) >= max(map(attempt_of, jobs))
    return is_about_newest and all(job.get("status") == "completed" for job in jobs)


def _jobs_of(client: Client, repository: str, run_id: int) -> list[Json]:
    return list(client.items(f"repos/{repository}/actions/runs/{run_id}/jobs", "jobs", filter="all"))


def _jobs_unless_deleted(client: Client, repository: str, run_id: int) -> list[Json]:
    try:
        return _jobs_of(client, repository, run_id)
    except NotFound:
        return []


def _recent_runs(client: Client, repository: str, since: datetime, until: datetime) -> list[int]:
    """Those that may never have started come first: the cluster's own data knows the others."""
    start, end = (format_time(moment.replace(microsecond=0)) for moment in (since, until))
    searches = [{"status": status, "created": f"<={end}"} for status in _UNSTARTED] + [{"created": f"{start}..{end}"}]
    runs = [
        run
        for search in searches
        for run in islice(
            client.items(f"repos/{repository}/actions/runs", "workflow_runs", **search), _MOST_RUNS_LISTED
        )
    ]
    runs.sort(key=lambda run: run.get("conclusion") in ("success", "skipped"))
    return list(dict.fromkeys(run["id"] for run in runs if isinstance(run.get("id"), int)))


def _answer(origin: Candidate, jobs: list[Json], notes: list[str]) -> Answer:
    shared = {"capture": os.urandom(8).hex(), "time": now(), "host": origin.host, "repository": origin.repository}
    rows = [
        row | shared | {"line": line, "source": source_of_run(row | shared)}
        for line, row in enumerate(map(job_row, jobs), start=1)
    ]
    unfinished = [(row, steps) for row, job in zip(rows, jobs, strict=True) if (steps := unfinished_steps(row, job))]
    lines = [line for row, steps in unfinished if not has_just_ended(row) for line in steps]
    if any(has_just_ended(row) for row, _ in unfinished):
        notes = [*notes, "A job ended seconds ago, and GitHub may not have all its steps yet; ask again in a minute."]
    return Answer(pl.DataFrame(rows, schema=JOB_COLUMNS), notes, origin.repository, origin, lines)


def _not_found(client: Client, tried: list[Candidate], question: Question) -> str:
    subject = f"run {question.run_id}" if question.run_id else f"job {question.job_id}"
    places = ", ".join(one.repository for one in tried)
    if tried[0].guessed_from:
        places += f" (guessed from {' and '.join(dict.fromkeys(str(one.guessed_from) for one in tried))})"
    reasons = ["it is in another repository (pass its URL, or --repo)", _access_hint(client)]
    if question.run_id and question.run_id < _SMALLEST_LIKELY_ID:
        reasons.insert(0, "this is a run number, and the id is the long number in the run's URL")
    return f"GitHub has no {subject} in {places} (404). Either {'; or '.join(reasons)}."


def _access_hint(client: Client) -> str:
    if client.is_app:
        return "the GitHub App is not installed there, or lacks Actions: read"
    if client.signed_in:
        return "the token has no access there (it needs Actions: read, or the repo scope)"
    return f"it is private, and no token was found ({how_to_sign_in(client.host)})"
