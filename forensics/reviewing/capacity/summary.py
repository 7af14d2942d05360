"""Puts a replay's result into sentences."""

from forensics.render.wording import counted
from forensics.review.capacity import Recommendation, Trial
from forensics.reviewing.capacity.choosing import WAITING_WORTH_AN_IDLE_HOUR
from forensics.reviewing.capacity.coverage import Coverage
from forensics.reviewing.capacity.history import History, Totals
from forensics.times import format_seconds

NO_CHANGE = (
    "The limits are right as they are: no other setting saves much waiting or many idle runners, "
    f"if an idle runner-hour is worth {WAITING_WORTH_AN_IDLE_HOUR // 60} minutes of waiting."
)
BACKLOG_CUT = (
    "Some stretches begin within a real backlog, so the waits under a higher maxRunners are overstated. "
    "With --scale-set or a shorter window, they are more exact."
)
LIMITS_CHANGED = "The limits have changed since the window began, and other settings are compared with the latest."
# Reasons for a refusal.
UNKNOWN_LIMITS = "the limits are unknown: the data has neither the AutoscalingRunnerSet nor its listener's log"
UNKNOWN_START_UPS = "the data shows no runner's start-up from beginning to end"
TOO_FAR_OFF = "the replay is off by more than a fifth"
LOWER_BOUNDS = "the waits are known only as lower bounds without GitHub's job list"
TOO_MUCH_UNSEEN = "too many waits are not recorded in full"
DELETED = "the scale set has been deleted"
PAUSED = "maxRunners is now 0, which pauses the scale set"

_DAY_SECONDS = 24 * 3600
_NOTABLE_SHARE = 0.1
_LEFT_OUT = {
    "fault": "held up by a fault or its backlog",
    "unseen": "whose wait the recording does not show in full",
    "withheld": "that GitHub kept back",
}


def recommendation(best: Trial, now: Trial, history: History) -> Recommendation:
    changes = [
        f"{name} from {before} to {after}"
        for name, before, after in (
            ("minRunners", now.min_runners, best.min_runners),
            ("maxRunners", now.max_runners, best.max_runners),
        )
        if before != after
    ]
    return Recommendation(
        trial=best,
        saved_seconds=round(now.waited_seconds - best.waited_seconds, 1),
        values=_values(best, history.totals),
        change=f"Change {' and '.join(changes)} in the scale set's Helm values.",
        effect=_effect(best, now),
        caution=" ".join(_cautions(best, now, history)) or None,
        adds_slots=best.max_runners != now.max_runners,
    )


def advice(advised: Recommendation) -> str:
    saved = advised.saved_seconds
    gain = f"That {'saves' if saved > 0 else 'adds'} {format_seconds(abs(saved))} of waiting in all."
    return " ".join(filter(None, [advised.change, gain, advised.effect, advised.caution]))


def _effect(best: Trial, now: Trial) -> str:
    idle = (best.idle_runner_hours or 0) - (now.idle_runner_hours or 0)
    price = f"{abs(idle):,.1f} {'more' if idle > 0 else 'fewer'}" if round(idle, 1) else "no more"
    return (
        f"In the replay, the median wait goes from {format_seconds(now.median_seconds)} "
        f"to {format_seconds(best.median_seconds)} "
        f"and the 95th percentile from {format_seconds(now.p95_seconds)} to {format_seconds(best.p95_seconds)}, "
        f"with {price} idle runner-hours."
    )


def _cautions(best: Trial, now: Trial, history: History) -> list[str]:
    totals, cautions = history.totals, []
    if best.max_runners != now.max_runners:
        cautions.append(
            f"First check that the nodes and any quota have room for {best.max_runners} runners, "
            "which the data cannot show."
        )
        for_room = totals.scheduling_seconds + totals.unplaced_seconds + totals.refused_seconds
        if totals.unplaced_seconds or totals.refused_seconds or for_room > totals.sound_seconds * _NOTABLE_SHARE:
            cautions.append(f"Jobs already waited {format_seconds(for_room)} for their pods to be admitted and placed.")
    observed = sum(span.until - span.since for span in history.observed)
    if best.min_runners != now.min_runners and observed < _DAY_SECONDS:
        cautions.append(
            f"This rests on only {format_seconds(observed)}, and spare runners also idle through the night."
        )
    if totals.updates_eventually:
        cautions.append(
            "Set the controller's flags.updateStrategy to immediate first: "
            "under eventual, changing the limits can deadlock the listener."
        )
    return cautions


def _values(best: Trial, totals: Totals) -> str:
    warning = "# First set the controller's flags.updateStrategy to immediate, or the listener can deadlock.\n"
    most = "" if best.max_runners is None else f"maxRunners: {best.max_runners}\n"
    return f"{warning * totals.updates_eventually}minRunners: {best.min_runners}\n{most}"


def refusal(reasons: list[str]) -> str:
    return f"Nothing is recommended, because {', and because '.join(reasons)}."


def no_room(totals: Totals) -> str:
    waited = format_seconds(max(totals.unplaced_seconds, totals.refused_seconds))
    if totals.unplaced_seconds >= totals.refused_seconds:
        return f"the nodes are the limit: jobs waited {waited} for pods that fitted no node"
    return f"a quota or a policy is the limit: jobs waited {waited} for pods that it refused"


def too_few(started: int, needed: int) -> str:
    return f"the jobs are too few: {started:,} ran undisturbed, and it takes {needed}"


def nothing_to_replay(history: History, coverage: Coverage) -> str:
    if not history.totals.jobs:
        idle_hours = (history.totals.idle_seconds or 0) / 3600
        return "no job asked for a runner" + f", and runners stood idle for {idle_hours:,.1f} hours" * (idle_hours >= 1)
    if set(coverage.left_out) - {"earlier"} <= {"fault"} and (coverage.left_out["fault"] or history.is_sampled):
        return "a fault held up every job, and no capacity cures that"
    if set(coverage.left_out) == {"earlier"}:
        return "every job was queued before the window began"
    return "no job's wait can be replayed"


def basis(history: History, coverage: Coverage, error: float | None) -> list[str]:
    """What was replayed, and how well."""
    sentences = []
    if error is not None:
        jobs = counted(coverage.replayed, "job")
        if history.is_sampled:
            stretches = f"{len(history.stretches):,} stretches of time"
            jobs = f"{coverage.replayed:,} of {counted(history.totals.jobs, 'job')}, from {stretches},"
        sentences.append(f"Replaying {jobs} under the real limits misses the real waits by {error:.0%}.")
        if coverage.started == 1:
            sentences.append("One job gives the replay its own start-up time, so that proves little.")
    left_out = [
        f"{counted(coverage.left_out[standing], 'job')} {words}"
        for standing, words in _LEFT_OUT.items()
        if coverage.left_out[standing]
    ]
    if left_out and (coverage.replayed or set(coverage.left_out) - {"earlier"} != {"fault"}):
        where = " in those stretches" if history.is_sampled else ""
        sentences.append(f"The replay leaves out {' and '.join(left_out)}{where}.")
    return sentences
