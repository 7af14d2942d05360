"""The verdict in one sentence."""

from forensics.analysis.answers.outcomes import HEALTHY, job_from, latest_without_jobs
from forensics.analysis.sql.engine import Row
from forensics.explanation import BrokenLink, Evidence, Finding, Verdict
from forensics.question import Question


def summary(
    question: Question,
    verdict: Verdict,
    findings: list[Finding],
    jobs: list[Row],
    overview: Row,
    odd_lines: list[Evidence],
    link: BrokenLink | None,
) -> str:
    if verdict == "diagnosed":
        return diagnosis(findings, names_run=question.names_run)
    if question.names_run and (attempt := latest_without_jobs(jobs)):
        return job_from(attempt).outcome
    if question.names_run and verdict == "inconclusive" and link and _says_more(link, findings):
        return f"No known cause is proven. {link.summary}"
    if verdict == "inconclusive" and findings:
        return hint(findings[0])
    if question.names_run:
        return _of_run(question, jobs)
    named = question.runner or question.scale_set
    if verdict == "healthy":
        started = f"Every job of {named} started normally" if named else "Every job in the data started normally"
        failed = sum(job["outcome"] == "user-failure" for job in jobs)
        return f"{started}; {failed} then failed in a step of the workflow." if failed else f"{started}."
    return _without_a_cause(f" for {named}" if named else "", overview, odd_lines)


def with_losses(said: str, verdict: Verdict, count: int) -> str:
    """Without a cause, the loss is the news: the rest of the data must not pass for all of it."""
    if not count:
        return said
    files = "A file of the store is" if count == 1 else f"{count} files of the store are"
    if verdict == "diagnosed":
        return f"{said} {files} damaged, so this may not be all."
    return f"{files} damaged, so a fault may be hidden. From the rest: {said}"


def hint(possible: Finding) -> str:
    return f"No firm cause. One is possible: {possible.summary}"


def _says_more(link: BrokenLink, hints: list[Finding]) -> bool:
    """A hint at a fault is no answer for a job that GitHub kept."""
    return link.seen and link.next != "job-ended" and (not hints or link.owner == "github")


def diagnosis(findings: list[Finding], *, names_run: bool) -> str:
    confident = [finding for finding in findings if finding.confidence != "possible"]
    consequences = {(finding.scale_set, cause) for finding in confident for cause in finding.led_to}
    roots = [finding for finding in confident if (finding.scale_set, finding.cause) not in consequences]
    if len(roots) <= 1:
        return findings[0].summary
    if names_run:
        return _in_order(findings[0], roots)
    ongoing = sum(finding.state == "ongoing" for finding in roots)
    return f"{len(roots)} incidents, {ongoing} of them ongoing." if ongoing else f"{len(roots)} incidents."


def _in_order(main: Finding, roots: list[Finding]) -> str:
    """Faults that held the same jobs one after another. The one that matters most gets its whole sentence."""
    jobs = set(main.job_ids)
    by_cause = {one.cause: one for one in reversed(roots) if jobs.intersection(one.job_ids)} | {main.cause: main}
    dated = sorted(((one.started_at, one) for one in by_cause.values() if one.started_at), key=lambda pair: pair[0])
    if len(dated) < 2 or main.started_at is None:
        return main.summary
    return " ".join(
        f"{'Then' if number else 'First'}, at {start:%H:%M:%S}: {main.summary if one is main else _in_brief(one)}"
        for number, (start, one) in enumerate(dated)
    )


def _in_brief(finding: Finding) -> str:
    return f"{finding.title} (until {finding.ended_at:%H:%M:%S})." if finding.ended_at else f"{finding.title}."


def _of_run(question: Question, jobs: list[Row]) -> str:
    if not jobs:
        return f"{'Run' if question.run_id else 'Job'} {question.run_id or question.job_id} is not in the data."
    worst = min(jobs, key=lambda job: (job["outcome"] in HEALTHY, job["outcome"] == "normal"))
    if worst["outcome"] == "normal":
        return "The job started normally." if len(jobs) == 1 else f"All {len(jobs)} jobs started normally."
    outcome = job_from(worst).outcome
    has_subject = worst["outcome"] in ("user-failure", "no-jobs")
    return outcome if has_subject else f"The job {outcome[0].lower()}{outcome[1:]}"


def _without_a_cause(subject: str, overview: Row, odd_lines: list[Evidence]) -> str:
    if overview["has_foreign_pods"] and not overview["has_cluster_data"]:
        return "No pod in the data is named like ARC's. Give the controller's, the listener's or a runner's output."
    if overview["has_failed_step"] and not subject:
        return (
            "A job failed in one of its own steps, and no line proves a fault of ARC. These lines say most about why."
        )
    if odd_lines:
        stand_out = "one line stands" if len(odd_lines) == 1 else "these lines stand"
        return f"No known cause is proven{subject}, but {stand_out} out."
    return f"The data shows no known fault{subject}."
