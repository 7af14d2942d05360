"""What keeps a job from a runner on GitHub's side: an environment's rules, or a runner group's."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from pathlib import PurePosixPath

from forensics.github.asking import Found, Request, Topic, source_of, sourced
from forensics.github.client import Client
from forensics.github.reference import parse_scope
from forensics.parsers.base.stamps import parse_stamp
from forensics.parsers.base.values import Document, dig, list_of, number_of, text_of
from forensics.parsers.rows.job_lines import answer_line
from forensics.parsers.rows.records import Row
from forensics.times import format_time, now

_DEPLOYMENTS = Topic("the run's pending deployments", "Actions: read, or the repo scope")
_GROUPS = Topic("the runner groups", "the organization permission Self-hosted runners: read, or the admin:org scope")
_USUAL_WAIT = timedelta(minutes=2)  # a job that has been queued for less is not worth three requests
_TIMER_BITS = 20  # its minutes, of which GitHub allows 30 days

Stored = Mapping[str, Sequence[str]]  # the lines of each source's latest answer


@dataclass(frozen=True)
class GroupInUse:
    """As a scale set's spec gives it."""

    config_url: str
    name: str | None

    def may_serve(self, job: Row) -> bool:
        """A repository's own scale set is in no group."""
        host, path = parse_scope(self.config_url) or ("", "")
        owner = job["repository"].partition("/")[0]
        return host == job["host"] and (path.lower() == owner.lower() or path.startswith("enterprises/"))

    def may_be(self, group: Document) -> bool:
        return str(group.get("name")).lower() == self.name.lower() if self.name else group.get("default") is True


def is_held(job: Row) -> bool:
    return job["status"] == "waiting" or _stays_queued(job)


def hold_requests(jobs: Sequence[Row], stored: Stored, groups: Sequence[GroupInUse]) -> list[Request]:
    waiting = [job for job in jobs if job["status"] == "waiting"]
    queued = [job for job in jobs if _stays_queued(job)]
    serving = [group for group in groups if queued and group.may_serve(queued[0])]
    return [
        *([Request(_DEPLOYMENTS, partial(_deployments, waiting, stored))] if waiting else []),
        *([Request(_GROUPS, partial(_groups, queued, stored, serving))] if serving else []),
    ]


def _stays_queued(job: Row) -> bool:
    return bool(job["status"] == "queued" and job["created_at"] and now() - job["created_at"] >= _USUAL_WAIT)


def _deployments(jobs: Sequence[Row], stored: Stored, client: Client) -> Found:
    pending = client.first_page(f"{_run_path(jobs[0])}/pending_deployments")
    # An empty answer needs a line too, to replace one that named reviewers.
    answer = list(map(_deployment, pending)) or [{"pending_deployments": 0}]
    return Found(_news(jobs, "pending-deployments", answer, stored))


def _deployment(pending: Document) -> Document:
    minutes = number_of(pending.get("wait_timer"), bits=_TIMER_BITS)
    started = parse_stamp(pending.get("wait_timer_started_at"))
    reviewers = (dig(one, "reviewer") for one in list_of(pending.get("reviewers")))
    return {
        "environment": text_of(dig(pending, "environment", "name")),
        "reviewers": [name for one in reviewers if (name := text_of(dig(one, "login") or dig(one, "slug")))],
        "wait_timer_ends_at": _stamp(started + timedelta(minutes=minutes)) if minutes and started else None,
    }


def _groups(jobs: Sequence[Row], stored: Stored, serving: Sequence[GroupInUse], client: Client) -> Found:
    owner, _, name = jobs[0]["repository"].partition("/")
    run = client.get(_run_path(jobs[0]))
    if dig(run, "repository", "owner", "type") == "User":
        return Found()
    path = f"orgs/{owner}/actions/runner-groups"
    groups = [group for group in client.items(path, "runner_groups") if any(one.may_be(group) for one in serving)]
    if not groups:
        return Found(note="GitHub lists no runner group for this organization that the scale sets name.")
    # The run knows the name that a renamed repository has now.
    name = text_of(dig(run, "repository", "name")) or name
    visible = [group.get("id") for group in client.items(path, "runner_groups", visible_to_repository=name)]
    answer = [_group(group, run, jobs[0]["repository"], is_visible=group.get("id") in visible) for group in groups]
    return Found(_news(jobs, "runner-groups", answer, stored))


def _group(group: Document, run: Document, repository: str, *, is_visible: bool) -> Document:
    private = dig(run, "repository", "private")
    return {
        "runner_group": text_of(group.get("name")),
        "repository": repository,
        "visible_to_repository": is_visible,
        "visibility": text_of(group.get("visibility")),
        "allows_public_repositories": group.get("allows_public_repositories"),
        "repository_is_public": not private if isinstance(private, bool) else None,
        "restricted_to_workflows": group.get("restricted_to_workflows") is True,
        **({"lists_workflow": _lists_workflow(group, run)} if group.get("restricted_to_workflows") else {}),
        "default": group.get("default") is True,
        "inherited": group.get("inherited") is True,
    }


def _lists_workflow(group: Document, run: Document) -> bool | None:
    """By file name alone, since a run does not say which of its files defines a job, or at which ref."""
    selected = group.get("selected_workflows")
    if not isinstance(selected, list) or not run.get("path") or any("*" in str(one) for one in selected):
        return None
    used = [run["path"], *(dig(one, "path") for one in list_of(run.get("referenced_workflows")))]
    return not set(map(_file_name, selected)).isdisjoint(map(_file_name, used))


def _file_name(workflow: object) -> str:
    return PurePosixPath(str(workflow).partition("@")[0]).name.lower()


def _news(jobs: Sequence[Row], part: str, answer: list[Document], stored: Stored) -> list[Row]:
    """An answer is filed with its job, under the time at which that was created. It is stored again if it changes."""
    asked_at = now()
    lines = []
    for job in jobs:
        if list(map(_fields, stored.get(source_of(job, part), ()))) != answer:
            dated = [answer_line(job, one | {"asked_at": _stamp(asked_at)}, job["created_at"]) for one in answer]
            lines += sourced(job, part, [line | {"logged_at": asked_at} for line in dated])
    return lines


def _fields(text: str) -> Document | None:
    try:
        return {key: value for key, value in json.loads(text).items() if key != "asked_at"}
    except ValueError:  # a team's own redaction may have cut into it
        return None


def _run_path(job: Row) -> str:
    return f"repos/{job['repository']}/actions/runs/{job['run_id']}"


def _stamp(moment: datetime) -> str:
    return format_time(moment.replace(microsecond=0))
