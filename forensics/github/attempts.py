"""A run's newest attempt may have no jobs yet. One row then stands in, so that no older attempt speaks for it."""

from typing import Any

from forensics.parsers.base.stamps import parse_stamp
from forensics.parsers.base.values import number_of

Json = dict[str, Any]

_HELD = ("pending", "waiting", "action_required")
_WHY_NO_JOBS = {
    "pending": "it waits for its concurrency group",
    "waiting": "it waits for an environment's approval",
    "action_required": "it waits for a maintainer's approval",
    "startup_failure": "its workflow file could not start",
    "cancelled": "it was cancelled before any was created",
}


def attempt_of(job_or_run: Json) -> int:
    return number_of(job_or_run.get("run_attempt"), bits=32) or 1


def with_newest_attempt(run_id: int, run: Json, jobs: list[Json]) -> tuple[list[Json], list[str]]:
    """The jobs to store, and notes. `jobs` have all ended."""
    attempt, state = attempt_of(run), str(run.get("conclusion") or run.get("status"))
    has_ended = run.get("status") == "completed"
    newest = [job for job in jobs if attempt_of(job) >= attempt]
    if newest and (has_ended or not all(_is_carried_over(job, run) for job in newest)):
        is_unfinished = run.get("status") and not has_ended
        return jobs, [f"Run {run_id} has not ended ({state}), so more jobs may follow."] if is_unfinished else []
    subject = f"Attempt {attempt} of run {run_id}" if attempt > 1 else f"Run {run_id}"
    why = _WHY_NO_JOBS.get(state, "GitHub has not created any yet")
    note = f"{subject} has no jobs ({state}), so ARC was not asked for a runner: {why}."
    earlier = [job for job in jobs if attempt_of(job) < attempt]
    # A hold that has ended is stored too, or the last stored answer would still say that it lasts.
    stands_in = earlier or state in _HELD or has_ended
    return [*earlier, _stand_in(run_id, run, state)] if stands_in else [], [note]


def _is_carried_over(job: Json, run: Json) -> bool:
    """A re-run lists again the jobs that it does not repeat."""
    ended, began = parse_stamp(job.get("completed_at")), parse_stamp(run.get("run_started_at"))
    return bool(attempt_of(job) > 1 and ended and began and ended < began)


def _stand_in(run_id: int, run: Json, state: str) -> Json:
    """A job with no id, which lets the verdict cite the hold. The `jobs` view hides it once there are real ones."""
    has_ended = run.get("status") == "completed" and state not in _HELD
    return {
        "run_id": run_id,
        "run_attempt": run.get("run_attempt"),
        "name": run.get("name"),
        "workflow_name": run.get("name"),
        "head_branch": run.get("head_branch"),
        "html_url": run.get("html_url"),
        "status": "completed" if has_ended else state if state in _HELD else "queued",
        "conclusion": state if has_ended else None,
        "completed_at": run.get("updated_at") if has_ended else None,
        "created_at": run.get("run_started_at") or run.get("created_at"),
        "labels": [],
    }
