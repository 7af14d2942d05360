"""Assembles the explanation from the queries' rows."""

from functools import partial

from forensics.analysis.answers import advice
from forensics.analysis.answers.clocks import clock_notes, misdating_notes
from forensics.analysis.answers.commands import Aim
from forensics.analysis.answers.findings import evidence_from, finding_from
from forensics.analysis.answers.links import link_from, where_to_look
from forensics.analysis.answers.newer_arc import newer_arc_notes
from forensics.analysis.answers.outcomes import HEALTHY, job_from, latest_without_jobs
from forensics.analysis.answers.summary import summary, with_losses
from forensics.analysis.reading import Reading
from forensics.analysis.sql.engine import Row
from forensics.explanation import Environment, Explanation, Finding, Gap, NextStep, ScaleSet, Subject, Verdict
from forensics.question import IN_CLUSTER, Question

_MOST_GAPS = 100
_MOST_UNCLAIMED = 50


def assemble(reading: Reading, question: Question) -> Explanation:
    causes = {cause.id: cause for cause in reading.catalogue.causes}
    reading.engine.build("subject_scope")  # it says which periods the others read
    rows, revisions, (overview,), job_rows, gap_rows, unclaimed, skews = reading.engine.ask_all(
        "findings", "changes", "overview", "jobs", "subject_gaps", "unclaimed_errors", "clock_skew"
    )
    findings: list[Finding] = []
    elsewhere: list[Finding] = []
    for row in rows:
        aim = Aim(question.context_of(row["cluster"]), question.data_flags)
        (findings if row["is_subject"] else elsewhere).append(finding_from(row, causes[row["cause"]], revisions, aim))
    gaps = sorted((Gap(**row) for row in gap_rows), key=lambda gap: not gap.is_loss)
    losses = [gap for gap in gaps if gap.is_loss]
    verdict = _verdict(question, findings, overview["outcomes"])
    said = partial(summary, question, verdict)
    if losses and verdict == "healthy":
        verdict = "inconclusive"
    link_rows = _broken_links(reading)
    links = {row["job_key"]: link_from(row) for row in link_rows}
    if verdict != "diagnosed" and question.names_run and latest_without_jobs(job_rows):
        link_rows = []  # an earlier attempt keeps its links, but they do not speak for the run
    worst_link = links[link_rows[0]["job_key"]] if link_rows else None
    jobs = [job_from(row, links.get(row["job_key"])) for row in job_rows]
    odd_lines = [evidence_from(row) for row in unclaimed[:_MOST_UNCLAIMED]]
    left_out = {
        "incidents": _known(rows, is_subject=True) - len(findings),
        "incidents elsewhere": _known(rows, is_subject=False) - len(elsewhere),
        "gaps": len(gaps) - _MOST_GAPS,
        "kinds of odd lines": len(unclaimed) - _MOST_UNCLAIMED,
        "jobs with shorter waits": overview["job_count"] - len(jobs),
    }
    return Explanation(
        subject=_subject(question, overview, job_rows),
        verdict=verdict,
        summary=with_losses(said(findings, job_rows, overview, odd_lines, worst_link), verdict, len(losses)),
        as_of=overview["as_of"],
        findings=findings,
        elsewhere=elsewhere,
        jobs=jobs,
        gaps=gaps[:_MOST_GAPS],
        next_steps=advice.for_losses(question, losses)
        + advice.github_checks([row for row in rows if row["is_subject"]])
        + (_next_steps(question, overview, job_rows, link_rows) if verdict == "inconclusive" else []),
        unclaimed_errors=odd_lines,
        notes=[
            *question.notes,
            *reading.skipped_rules,
            *(note for note in reading.damage_notes if not any(gap.source in note for gap in losses)),
            *misdating_notes(overview),
            *_other_clusters(question, rows),
            *newer_arc_notes(overview, rows),
            *_caveats(question, overview, job_rows),
            *clock_notes(skews),
            *(
                f"{count} more {what} are not listed; narrow the question to see them."
                for what, count in left_out.items()
                if count > 0
            ),
        ],
        environment=_environment(overview, findings),
        broken_link=worst_link,
        healthy_scale_sets=[
            one["name"] for one in overview["scale_set_outcomes"] if HEALTHY.issuperset(one["outcomes"])
        ],
        unlisted_incidents=left_out["incidents"],
    )


def _broken_links(reading: Reading) -> list[Row]:
    return (
        reading.engine.ask_all("broken_links")[0]
        if reading.engine.rows("SELECT job_key FROM held_jobs LIMIT 1")
        else []
    )


def _verdict(question: Question, findings: list[Finding], outcomes: list[str]) -> Verdict:
    if any(finding.confidence != "possible" for finding in findings):
        return "diagnosed"
    is_healthy = outcomes and HEALTHY.issuperset(outcomes) and (question.names_run or not findings)
    return "healthy" if is_healthy else "inconclusive"


def _next_steps(question: Question, overview: Row, jobs: list[Row], links: list[Row]) -> list[NextStep]:
    looks = (where_to_look(row, Aim(question.context_of(row["cluster"]), question.data_flags)) for row in links[:1])
    return [*(step for steps in looks for step in steps), *advice.next_steps(question, overview, jobs)]


def _known(incidents: list[Row], *, is_subject: bool) -> int:
    return next((row["known_count"] for row in incidents if row["is_subject"] == is_subject), 0)


def _subject(question: Question, overview: Row, jobs: list[Row]) -> Subject:
    own = jobs[0] if jobs and question.names_run else {}
    everything = [one["name"] for one in overview["known_scale_sets"]]
    named = [question.scale_set] if question.scale_set else []
    return Subject(
        run_id=question.run_id or own.get("run_id"),
        scale_sets=everything if overview["is_everything"] else overview["scale_set_list"] or named,
        since=overview["since"],
        until=overview["until"],
        repository=own.get("repository") or question.repository,
    )


def _other_clusters(question: Question, incidents: list[Row]) -> list[str]:
    clusters = {row["cluster"] for row in incidents if row["is_subject"]} - {None, IN_CLUSTER}
    return [
        f"The evidence is from the cluster {cluster}, which is no context in your kubeconfig. Make sure that the "
        "commands go there, or pass --cluster with --context."
        for cluster in sorted(clusters)
        if not question.context_of(cluster)
    ]


def _caveats(question: Question, overview: Row, jobs: list[Row]) -> list[str]:
    notes = []
    if overview["is_legacy"]:
        notes.append(
            "Some of this comes from ARC's legacy mode (actions.summerwind.dev). Only its pods' own faults are "
            "understood; forensics explains runner scale sets."
        )
    if question.names_run and any(job["known_from"] == "cluster" for job in jobs):
        notes.append(
            "GitHub's job list is not in the data: jobs that never started are not shown, and a wait counts only "
            "from when the listener heard of the job."
        )
    return notes


def _environment(overview: Row, findings: list[Finding]) -> Environment:
    concerned = {*overview["scale_set_list"], *(finding.scale_set for finding in findings)}
    return Environment(
        arc_version=overview["arc_version"],
        kubernetes_version=overview["kubernetes_version"],
        update_strategy=overview["update_strategy"],
        scale_sets=[ScaleSet(**one) for one in overview["known_scale_sets"] if one["name"] in concerned],
    )
