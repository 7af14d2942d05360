"""What to collect or pass next, where the data gives no firm answer."""

import shlex

from forensics.analysis.answers.outcomes import latest_without_jobs
from forensics.analysis.sql.engine import Row
from forensics.explanation import Gap, NextStep
from forensics.question import Question

_CHECKED_ON_GITHUB = {
    "no-matching-scale-set": "On GitHub, under Settings > Actions > Runners, see whether a runner or scale set with "
    "these labels is online for this repository; it may be in another cluster.",
    "job-not-assigned": "On GitHub, under Settings > Actions > Runner groups, see whether the scale set's group allows "
    "this repository and workflow, and whether another cluster serves the same name.",
}
_ANSWERS = frozenset({"group-admits", "group-refuses", "scale-set-gone"})


def github_checks(incidents: list[Row]) -> list[NextStep]:
    """Nobody need look up what GitHub or the cluster has answered."""
    causes = {row["cause"] for row in incidents if _ANSWERS.isdisjoint(row["signal_names"])}
    return [NextStep(why, None, cause) for cause, why in _CHECKED_ON_GITHUB.items() if cause in causes]


def for_losses(question: Question, losses: list[Gap]) -> list[NextStep]:
    command = shlex.join(["forensics", "status", *question.data_flags])
    return [NextStep("See which files are damaged, and what to do about them.", command)] if losses else []


def next_steps(question: Question, overview: Row, jobs: list[Row]) -> list[NextStep]:
    run = str(question.run_id) if question.run_id else "RUN_URL"
    if question.names_run and not jobs:
        return _for_unknown_run(question, overview, run)
    if question.names_run and (attempt := latest_without_jobs(jobs)):
        return [_for_attempt_without_jobs(attempt, run)]
    if overview["has_failed_step"] and not question.names_run and not overview["known_scale_sets"]:
        why = "Correct the step that failed. If you still suspect its runner, look at the cluster."
        return [NextStep(why, "forensics explain RUN_URL --live")]
    steps = []
    if question.scale_set and not overview["scale_set_list"]:
        known = ", ".join(one["name"] for one in overview["known_scale_sets"][:20]) or "none"
        steps.append(NextStep(f"No scale set {question.scale_set} is in the data. It has: {known}.", None))
    elif not question.names_run:
        steps.append(
            NextStep("Name the run that was slow, so that its own wait can be examined.", "forensics explain RUN_URL")
        )
    elif any(map(_lacks_scale_set, jobs)) and overview["has_cluster_data"]:
        steps.append(
            NextStep("Name the scale set that should serve the job.", f"forensics explain {run} --scale-set NAME")
        )
    again = f"forensics explain {run}" if question.names_run else "forensics explain"
    steps.append(NextStep("If it is still happening, look at the cluster now.", f"{again} --live"))
    steps.append(NextStep("Keep recording, so that next time the pods' logs outlive the pods.", "forensics collect"))
    return steps


def _lacks_scale_set(job: Row) -> bool:
    return job["scale_set"] is None and not job["is_hosted"] and job["outcome"] != "no-jobs"


def _for_attempt_without_jobs(attempt: Row, run: str) -> NextStep:
    if attempt["conclusion"] is None:
        return NextStep(
            "See on the run's page what it waits for, and ask again once it has jobs.", f"forensics explain {run}"
        )
    if attempt["conclusion"] == "startup_failure":
        return NextStep(
            "Read GitHub's error on the run's page, and correct the workflow or the setting that it names.", None
        )
    return NextStep("See on the run's page why it ended, and run it again if you need it.", None)


def _for_unknown_run(question: Question, overview: Row, run: str) -> list[NextStep]:
    if overview["has_run"]:
        home = overview["run_repository"] or "a repository"
        seen = f"Run {run} of {home} is in the data, but none of its jobs fits the other options."
        return [NextStep(seen, f"forensics explain {run}")]
    repository = shlex.quote(question.repository or "OWNER/REPO")
    return [
        NextStep(
            "The run may be in another repository, or your token may have no access to it. Name the repository, "
            "or pass the run's URL.",
            f"forensics explain {run} --repo {repository}",
        ),
        NextStep(
            "It may be a run number, as shown after # on GitHub. The id is the long number in the run's URL.",
            f"gh run list --repo {repository}",
        ),
        NextStep(
            "A job that never started leaves its id nowhere in the cluster. Without GitHub, name its scale set and "
            "when it was queued.",
            f"forensics explain {run} --scale-set NAME --since 40m",
        ),
    ]
