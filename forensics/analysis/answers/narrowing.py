"""One scale set's share of an answer about several."""

from dataclasses import replace

from forensics.analysis.answers.summary import diagnosis, hint, with_losses
from forensics.explanation import Explanation, Finding, Verdict


def scale_sets_of(whole: Explanation) -> list[str]:
    named = [*(one.scale_set for one in whole.findings), *(job.scale_set for job in whole.jobs)]
    return sorted({*whole.subject.scale_sets, *filter(None, named)})


def narrowed(whole: Explanation, scale_set: str) -> Explanation:
    """What belongs to no one scale set stays, since a controller's fault or a hole in its log may concern any."""
    jobs = [job for job in whole.jobs if job.scale_set == scale_set]
    job_ids = {job.id for job in jobs}

    def concerns(finding: Finding) -> bool:
        if finding.scale_set:
            return finding.scale_set == scale_set
        return finding.is_shared or not job_ids.isdisjoint(finding.job_ids)

    findings = list(filter(concerns, whole.findings))
    gaps = [gap for gap in whole.gaps if gap.scale_set in (None, scale_set)]
    losses = sum(gap.is_loss for gap in gaps)
    verdict, said = _verdict(whole, scale_set, findings)
    if losses and verdict == "healthy":
        verdict = "inconclusive"
    causes = {None, *(one.cause for one in findings)}
    return replace(
        whole,
        subject=replace(whole.subject, scale_sets=[scale_set]),
        verdict=verdict,
        summary=with_losses(said, verdict, losses),
        findings=findings,
        elsewhere=list(filter(concerns, whole.elsewhere)),
        jobs=jobs,
        gaps=gaps,
        next_steps=[step for step in whole.next_steps if step.cause in causes and verdict != "healthy"],
        unclaimed_errors=[one for one in whole.unclaimed_errors if one.scale_set in (None, scale_set)],
        environment=replace(
            whole.environment, scale_sets=[one for one in whole.environment.scale_sets if one.name == scale_set]
        ),
        broken_link=next((job.broken_link for job in jobs if job.broken_link == whole.broken_link), None),
    )


def _verdict(whole: Explanation, scale_set: str, findings: list[Finding]) -> tuple[Verdict, str]:
    if any(one.confidence != "possible" for one in findings):
        return "diagnosed", diagnosis(findings, names_run=whole.subject.run_id is not None)
    if findings:
        return "inconclusive", hint(findings[0])
    if whole.unlisted_incidents > 0:
        return "inconclusive", f"No incident of {scale_set} is listed, but some are left out. Ask with --scale-set."
    if scale_set in whole.healthy_scale_sets:
        return "healthy", f"Every job of {scale_set} started normally."
    return "inconclusive", f"No known cause is proven for {scale_set}."
