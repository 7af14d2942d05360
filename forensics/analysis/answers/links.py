"""Puts a job's broken link into words, and says where to look for its owner."""

from forensics.analysis.answers.commands import Aim, runnable
from forensics.analysis.rules.fix_steps import read_step
from forensics.analysis.sql.engine import Row
from forensics.explanation import CHAIN, BrokenLink, NextStep
from forensics.times import format_duration

# By the states of queries/answers/chain_states.sql.
_SEEN = {
    "at-gate": "GitHub held the job for an approval, a timer or a concurrency group",
    "refused": "GitHub did not offer the job to a scale set whose runner group refuses it",
    "not-offered": "The listener was polling and had room, but GitHub did not offer it the job",
    "let-through": "GitHub kept the job from a listener that had room, as it does for an approval, a timer or a "
    "concurrency group",
    "listening": "The listener was polling, but GitHub did not offer it the job",
    "no-scale-set": "No scale set in this data asked GitHub for jobs with these labels",
    "scale-set-absent": "The scale set did not exist",
    "listener-not-made": "The controller left the scale set without a listener",
    "listener-not-scheduled": "The listener's pod got no node",
    "listener-not-started": "The listener's pod had a node, but did not start",
    "listener-down": "The listener had exited, and no new one got a session",
    "listener-silent": "The listener's log was watched, and it finished no poll",
    "at-limit": "The scale set was at maxRunners, so the listener asked for no more runners",
    "turning-over": "The scale set was at maxRunners, and each slot went on to an earlier job",
    "runner-asked-for": "The listener asked for a runner, but the controller made none",
    "runner-not-registered": "The controller made a runner, but did not register it with GitHub",
    "runner-not-pod-created": "The controller registered a runner, but created no pod for it",
    "runner-not-scheduled": "A runner's pod was created, but got no node",
    "runner-not-started": "A runner's pod had a node, but its runner container did not start",
    "runner-not-connected": "A runner's container started, but it did not connect to GitHub",
    "runner-failing": "Runners started, but ended without taking a job",
    "runner-idle": "A runner was connected and idle, but GitHub did not start the job on it",
    "runner-lost": "The job was running, and did not end in a step of its workflow",
    "runner-troubled": "The job failed in a step of its workflow, and its runner showed signs of a fault",
}
_UNSEEN = {
    "offered": "whether a listener was offered the job",
    "scaled": "whether the listener asked for a runner",
    "registered": "whether the controller registered a runner",
    "pod-created": "whether the controller created a runner's pod",
    "scheduled": "whether a runner's pod got a node",
    "started": "whether a runner's container started",
    "connected": "whether a runner connected to GitHub",
    "job-started": "whether GitHub started the job on a runner",
    "job-ended": "what became of the job's runner",
}
_NOT_RECORDED = {
    "listener": "the listener's log stops before that",
    "controller": "the controller's log is not in the data",
    "scheduler": "the pod's status and events are not in the data",
    "kubelet": "the pod's status and events are not in the data",
    "runner": "the runner's log is not in the data",
}
_PODS_EVENTS = "kubectl get events -n {namespace} --field-selector involvedObject.kind=Pod"
LOOKS = {
    owner: read_step({"step": "now", "why": why, "command": command})
    for owner, (why, command) in {
        "github": ("On the run's page, see whether it waited for an approval, a timer or a concurrency group.", ""),
        "scale-set": ("Compare the scale sets' names and limits with the job.", "kubectl get autoscalingrunnersets -A"),
        "listener": (
            "Read the listener's last lines.",
            "kubectl logs -n {controller_namespace} -l {listener_labels} --tail=40",
        ),
        "listener's pod": (
            "Read the events of the listener's pod.",
            "kubectl describe pods -n {controller_namespace} -l {listener_labels}",
        ),
        "controller": (
            "Read the controller's last lines.",
            "kubectl logs -n {controller_namespace} -l {controller_labels} --tail=60",
        ),
        "scheduler": ("Read why no node takes the pod.", _PODS_EVENTS),
        "kubelet": ("Read what the kubelet says of the pod.", _PODS_EVENTS),
        "runner": (
            "Find the runners' pods, and read their logs.",
            "kubectl get pods -n {namespace} -l {runner_labels}",
        ),
    }.items()
}


def link_from(row: Row) -> BrokenLink:
    return BrokenLink(
        held=CHAIN[CHAIN.index(row["link"]) - 1],
        next=row["link"],
        owner=row["owner"],
        seen=row["is_seen"],
        since=row["since"],
        until=None if row["is_open"] else row["until"],
        overdue_since=row["overdue_since"],
        usual_seconds=None if row["usual_seconds"] is None else round(row["usual_seconds"], 3),
        summary=_sentence(row),
    )


def where_to_look(row: Row, aim: Aim) -> list[NextStep]:
    if row["owner"] is None:
        return []
    is_listeners_pod = row["link"] == "offered" and row["owner"] in ("scheduler", "kubelet")
    look = LOOKS["listener's pod" if is_listeners_pod else row["owner"]]
    step = runnable(look.step, {name: row[name] for name in ("name", "namespace", "controller_namespace")}, aim)
    return [NextStep(step.why, step.command or None)]


def _sentence(row: Row) -> str:
    if row["is_seen"]:
        return f"{_SEEN[row['state'].removeprefix('own-')]}{_period(row)}."
    gap = row["gap"]
    lack = f"{gap['source']} has a gap ({gap['reason']})" if gap else _NOT_RECORDED.get(row["owner"])
    return f"We could not see {_UNSEEN[row['link']]}{_period(row)}: {lack or 'the data does not cover it'}."


def _period(row: Row) -> str:
    since, until = row["since"], row["until"]
    if since is None or until is None or row["link"] == "job-ended":
        return ""
    return f", for {format_duration(until - since)} {'since' if row['is_open'] else 'from'} {since:%H:%M:%S}"
