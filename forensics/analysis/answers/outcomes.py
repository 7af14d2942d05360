"""How each job went, in words."""

from datetime import timedelta

from forensics.analysis.sql.engine import Row
from forensics.explanation import BrokenLink, Job, Span
from forensics.times import format_duration

HEALTHY = frozenset({"normal", "slow", "user-failure", "hosted", "carried-over"})

_SENTENCES = {
    "normal": "Started normally.",
    "slow": "Started without a fault, but spent {longest} in {stage}{usual}.",
    "user-failure": "ARC did its part: the job started normally, then {failure}.",
    "hosted": "Ran on GitHub's own runners, not on ARC.",
    "carried-over": "Did not run again: its result is from an earlier attempt.",
    "hosted-waiting": "Asks for GitHub's own runners, not for ARC's.",
    "late": "Started late, after {longest} in {stage}{usual}, and the data shows no cause.",
    "kept-by-github": "Started normally once GitHub offered it.",
    "waited-unseen": "May have waited before the cluster heard of it; only GitHub's job list can say how long.",
    "suspect": "Started, and then a fault on ARC's side may have hit its runner.",
    "failed-unseen": "Started, then failed{where}, and the data does not show whether ARC had a part in it.",
    "never-started": "Ended without ever getting a runner, and the data shows no cause.",
    "waiting": "Has no runner yet, and the data shows no cause.",
}
_WHY_NO_JOBS = {
    None: "GitHub has not created any yet",
    "startup_failure": "GitHub could not start its workflow (startup_failure)",
    "cancelled": "it was cancelled before GitHub created any",
}


def latest_without_jobs(jobs: list[Row]) -> Row | None:
    """The row that stands in for the run's latest attempt, if that has no jobs and no gate holds it."""
    latest = max(jobs, key=lambda job: job["attempt"] or 1, default=None)
    return latest if latest and latest["outcome"] == "no-jobs" else None


def job_from(row: Row, link: BrokenLink | None = None) -> Job:
    return Job(
        id=row["job_id"],
        name=row["name"],
        attempt=row["attempt"],
        scale_set=row["scale_set"],
        runner=row["runner"],
        conclusion=row["conclusion"],
        wait=[Span(since=span["since"], until=span["until"], stage=span["stage"]) for span in row["wait"]],
        status=row["status"],
        outcome=_sentence(row),
        causes=row["causes"],
        at_least=row["at_least"],
        broken_link=link,
    )


def _sentence(row: Row) -> str:
    if row["outcome"] == "diagnosed":
        return f"{_fate(row)}; cause: {', '.join(row['causes'])}."
    if row["outcome"] == "no-jobs":
        subject = f"Attempt {row['attempt']}" if (row["attempt"] or 1) > 1 else "The run"
        why = _WHY_NO_JOBS.get(row["conclusion"], f"GitHub ended it ({row['conclusion']}) without creating any")
        return f"{subject} has no jobs, so ARC was not asked for a runner: {why}."
    step = f'its own step "{row["failed_step"]}" failed' if row["failed_step"] else "failed in its own steps"
    usual = row["usual_stage_seconds"]
    return _SENTENCES[row["outcome"]].format(
        longest=("at least " if row["at_least"] else "") + _duration(row["longest_seconds"] or 0),
        stage=f"the stage {row['longest_stage']}",
        usual="" if usual is None else f" (usually {_duration(usual)} on this scale set)",
        where=f' in the step "{row["failed_step"]}"' if row["failed_step"] else "",
        failure="timed out" if row["conclusion"] == "timed_out" else step,
    )


def _fate(row: Row) -> str:
    if not row["has_started"]:
        return "Never got a runner" if row["status"] == "completed" else "Still queued"
    ending = {"success": "succeeded", "failure": "failed", "cancelled": "was cancelled", "timed_out": "timed out"}
    return f"Started, then {ending[row['conclusion']]}" if row["conclusion"] in ending else "Started"


def _duration(seconds: float) -> str:
    return format_duration(timedelta(seconds=seconds))
