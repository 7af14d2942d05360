"""Asks what only GitHub knows about the jobs that failed or are held. A refusal costs one note, and never raises."""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

from forensics.github.asking import Found, Request, Topic
from forensics.github.client import Client
from forensics.github.failures import ended_badly, failure_requests
from forensics.github.holds import GroupInUse, Stored, hold_requests, is_held
from forensics.github.refusals import Forbidden, GitHubError, NotFound
from forensics.github.repositories import Candidate
from forensics.github.tokens import how_to_sign_in
from forensics.parsers.rows.records import Row
from forensics.question import Question

MOST_FAILED_JOBS = 10
_MOST_SECONDS = 20
_AT_ONCE = 4
_HOSTED_LABEL = re.compile(r"(?:ubuntu|windows|macos)-(?:latest|slim|[0-9.]+)(?:-(?:arm|x?large|intel))?")


def troubled(jobs: Sequence[Row], question: Question) -> list[Row]:
    """The question's self-hosted jobs that failed or are held. Any job can wait for an environment."""
    return [
        job
        for job in jobs
        if job["job_id"]
        and question.job_id in (None, job["job_id"])
        and question.attempt in (None, job["attempt"])
        and (ended_badly(job) or is_held(job))
        and (job["status"] == "waiting" or not _is_hosted(job))
    ]


def follow_up(
    origin: Candidate, jobs: Sequence[Row], stored: Stored, groups: Sequence[GroupInUse], redact: Sequence[str]
) -> tuple[list[Row], list[str]]:
    """The lines that the store lacks, and notes."""
    failed = sorted(filter(ended_badly, jobs), key=_telling_first)
    requests = hold_requests(jobs, stored, groups) + failure_requests(failed[:MOST_FAILED_JOBS], stored, redact)
    found = _send_all(origin, requests) if requests else []
    notes = list(dict.fromkeys(one.note for one in found if one.note))
    if len(failed) > MOST_FAILED_JOBS:
        notes.append(
            f"GitHub was asked for the logs of {MOST_FAILED_JOBS} of the {len(failed)} jobs that failed or were "
            "cancelled; for another, pass that job's URL."
        )
    return [line for one in found for line in one.lines], notes


def _is_hosted(job: Row) -> bool:
    return (
        job["runner_group"] == "GitHub Actions"
        or (job["runner"] or "").startswith(("GitHub Actions ", "Hosted Agent"))
        or (not job["runner"] and len(job["labels"]) == 1 and bool(_HOSTED_LABEL.fullmatch(job["labels"][0])))
    )


def _telling_first(job: Row) -> tuple[object, ...]:
    """A matrix's first failure cancels the others, and one with no failed step is the likeliest to be ARC's."""
    return -(job["attempt"] or 1), job["conclusion"] == "cancelled", job["failed_step"] is not None, job["completed_at"]


def _send_all(origin: Candidate, requests: Sequence[Request]) -> list[Found]:
    refusals: dict[Topic, str] = {}
    try:
        client = Client(origin.host, host_chosen=origin.host_chosen, most_seconds=_MOST_SECONDS)
    except GitHubError as error:
        return [Found(note=f"GitHub could not be asked about the jobs: {error}.")]
    with closing(client), ThreadPoolExecutor(_AT_ONCE) as pool:
        found = list(pool.map(partial(_send, client, refusals), requests))
    return found + [Found(note=note) for note in sorted(refusals.values())]


def _send(client: Client, refusals: dict[Topic, str], request: Request) -> Found:
    topic = request.topic
    try:
        return request.send(client)
    except (Forbidden, NotFound) as error:
        # GitHub answers 404 where a token may not even know that a thing exists.
        answer = error.answer if isinstance(error, Forbidden) else "404"
        sign_in = "" if client.signed_in else f"; {how_to_sign_in(client.host)}"
        reason = f"it answered {answer}, and that needs a token with {topic.permission}{sign_in}"
    except GitHubError as error:
        reason = str(error)
    refusals.setdefault(topic, f"GitHub did not give {topic.name}: {reason}.")
    return Found()
