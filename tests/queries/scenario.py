"""Writes made-up incidents as the files that an operator would have, and explains them."""

import json
from datetime import datetime, timedelta
from pathlib import Path

from forensics.analysis.case import open_case
from forensics.importer.run import import_paths
from forensics.intake import Intake
from forensics.question import Question
from forensics.store.location import Store

START = datetime(2026, 3, 2, 10)
DAY = 86400
SECRET_ERROR = 'failed to resolve app config: failed to get kubernetes secret: "ci/gh-auth"'
WITHHELD = (
    "Creating a new AutoscalingListener is waiting for the running and pending runners to finish. "
    "Waiting for the running and pending runners to finish:"
)


def at(seconds):
    return START + timedelta(seconds=seconds)


def stamp(seconds):
    return None if seconds is None else f"{at(seconds).isoformat()}Z"


def confident(findings):
    return [finding.cause for finding in findings if finding.confidence != "possible"]


class Scenario:
    """Times are seconds after START."""

    def __init__(self, folder: Path):
        self.folder = folder
        self.store = Store.at(str(folder / "store"))
        self._files = {}
        self._jobs = []
        self._version = 0

    def scale_set(self, name="build", namespace="ci"):
        return ScaleSet(self, name, namespace)

    def write(self, path, seconds, text):
        self._files.setdefault(path, []).append((seconds, text))

    def pod_log(self, namespace, pod, container, seconds, text, uid=None):
        path = f"pods/{namespace}_{pod}_{uid or uid_of(pod)}/{container}/0.log"
        self.write(path, seconds, f"{at(seconds):%Y-%m-%dT%H:%M:%S.%f}001Z stdout F {text}")

    def controller(self, seconds, text):
        self.pod_log("arc", "arc-gha-rs-controller-5c7d9f46b-q2xlt", "manager", seconds, text)

    def watched(self, seconds, kind, metadata, change="MODIFIED", **body):
        self._version += 1
        metadata = {"uid": uid_of(kind + metadata["name"]), "resourceVersion": str(self._version)} | metadata
        group = "v1" if kind in ("Pod", "Event") else "actions.github.com/v1alpha1"
        thing = {"apiVersion": group, "kind": kind, "metadata": metadata, **body}
        self.write("watch.jsonl", seconds, json.dumps({"time": stamp(seconds), "type": change, "object": thing}))

    def event(self, seconds, kind, name, reason, message, namespace="ci", severity="Warning"):
        about = {"kind": kind, "name": name, "namespace": namespace}
        times = {"firstTimestamp": stamp(seconds), "lastTimestamp": stamp(seconds)}
        metadata = {"name": f"{name}.{self._version}", "namespace": namespace}
        self.watched(
            seconds, "Event", metadata, involvedObject=about, reason=reason, message=message, type=severity, **times
        )

    def job(self, run_id, labels, queued, started=None, runner=None, conclusion=None, **more):
        site = more.pop("site", "https://github.com/acme/shop")
        completed = more.pop("completed", None if conclusion is None else (started or queued) + 60)
        status = "completed" if conclusion else "in_progress" if runner else "queued"
        job_id = run_id * 100 + len(self._jobs)
        self._jobs.append(
            {
                "id": job_id,
                "run_id": run_id,
                "run_attempt": 1,
                "name": "compile",
                "html_url": f"{site}/actions/runs/{run_id}/job/{job_id}",
                "status": status,
                "conclusion": conclusion,
                "created_at": stamp(queued),
                "started_at": stamp(queued if started is None else started),
                "completed_at": stamp(completed),
                "labels": labels,
                "runner_name": runner or "",
                "steps": [{"name": "Run make", "status": "completed", "conclusion": conclusion}] if conclusion else [],
            }
            | more
        )
        return job_id

    def last_until(self, seconds):
        self.controller(seconds, f"{stamp(seconds)}\tINFO\tRegistering scale set metrics")

    def save(self, store=None, cluster=None):
        files = self.folder / "input"
        files.mkdir(parents=True, exist_ok=True)
        for path, lines in self._files.items():
            (files / path).parent.mkdir(parents=True, exist_ok=True)
            ordered = sorted(lines, key=lambda line: line[0])
            (files / path).write_text("".join(f"{text}\n" for _, text in ordered), encoding="utf-8")
        if self._jobs:
            (files / "jobs.json").write_text(json.dumps({"total_count": len(self._jobs), "jobs": self._jobs}, indent=1))
        with Intake(store or self.store, cluster=cluster) as intake:
            import_paths([str(files)], intake)
        return files

    def explain(self, run_id=None, **question):
        if not self.store.exists():
            self.save()
        with open_case(self.store, Question(run_id=run_id, **question)) as case:
            return case.explain()


def uid_of(name):
    digits = f"{int.from_bytes(name.encode()) % (2**127 - 1):032x}"
    return f"{digits[:8]}-{digits[8:12]}-{digits[12:16]}-{digits[16:20]}-{digits[20:]}"


class ScaleSet:
    def __init__(self, scenario, name, namespace):
        self.scenario, self.name, self.namespace = scenario, name, namespace
        self.id = f"{namespace}/{name}"
        self.runner_set = f"{name}-x7k2p"
        self.labels = {
            "actions.github.com/scale-set-name": name,
            "actions.github.com/scale-set-namespace": namespace,
        }

    def runner(self, number=0):
        return f"{self.runner_set}-runner-9qz4{'bcdfghjklm'[number]}"

    def declare(self, seconds=0, change="ADDED", metadata=None, status=None, **spec):
        spec = {"githubConfigUrl": "https://github.com/acme", "githubConfigSecret": "gh-auth"} | spec
        metadata = self._metadata(self.name) | (metadata or {})
        self.scenario.watched(seconds, "AutoscalingRunnerSet", metadata, change, spec=spec, status=status or {})
        return self

    def controller(self, seconds, message, logger="EphemeralRunner", runner=0, level="INFO", **fields):
        name = {"AutoscalingRunnerSet": self.name, "EphemeralRunnerSet": self.runner_set}.get(logger)
        about = {"name": name or self.runner(runner), "namespace": self.namespace}
        context = json.dumps({"version": "0.13.0", logger.lower(): about} | fields)
        self.scenario.controller(seconds, f"{stamp(seconds)}\t{level}\t{logger}\t{message}\t{context}")

    def error(self, seconds, error, message="Failed to create ephemeral runners secret", **more):
        self.controller(seconds, message, level="ERROR", error=error, **more)

    def listener(self, seconds, message, **fields):
        self._listener_line(seconds, f"{stamp(seconds)}\tINFO\tlistener-app.listener\t{message}\t{json.dumps(fields)}")

    def listener_dies(self, seconds, error):
        self.listener(seconds - 1, "Ephemeral runner set scaled.", namespace=self.namespace, name=self.runner_set)
        self._listener_line(seconds, f"{at(seconds):%Y/%m/%d %H:%M:%S} Application returned an error: {error}")

    def poll(self, seconds, assigned=0, limit=10):
        counts = {"assigned job": assigned, "decision": min(assigned, limit), "min": 0, "max": limit}
        self.listener(seconds, "Calculated target runner count", **counts)
        self.listener(seconds, "Ephemeral runner set scaled.", namespace=self.namespace, name=self.runner_set)
        self.listener(seconds, "Getting next message", lastMessageID=1)

    def says(self, seconds, text, runner=0, container="runner"):
        self.scenario.pod_log(self.namespace, self.runner(runner), container, seconds, text, self._pod_uid(runner))

    def event(self, seconds, reason, message, runner=0, suffix="", **more):
        self.scenario.event(seconds, "Pod", self.runner(runner) + suffix, reason, message, self.namespace, **more)

    def pod(self, seconds, state=None, runner=0, change="MODIFIED", container="runner", metadata=None, **status):
        labels = self.labels | {"actions-ephemeral-runner": "True"}
        metadata = self._metadata(self.runner(runner)) | {"labels": labels} | (metadata or {})
        if state:
            key = "containerStatuses" if container == "runner" else "initContainerStatuses"
            status[key] = [{"name": container, "state": state}]
        if change == "ADDED":
            metadata["creationTimestamp"] = stamp(seconds)
        self.scenario.watched(seconds, "Pod", metadata, change, spec={}, status=status)

    def pod_exits(self, seconds, code, reason="Error", **more):
        ended = {"exitCode": code, "reason": reason, "finishedAt": stamp(seconds)}
        self.pod(seconds, {"terminated": ended}, **more)

    def runner_status(self, seconds, runner=0, change="MODIFIED", metadata=None, **status):
        metadata = self._metadata(self.runner(runner)) | {"creationTimestamp": stamp(seconds)} | (metadata or {})
        self.scenario.watched(seconds, "EphemeralRunner", metadata, change, spec={}, status=status)

    def start_runner(self, seconds, runner=0, connects_after=3):
        self.controller(seconds, "Creating ephemeral runner JIT config", runner=runner)
        self.controller(seconds, "Created ephemeral runner JIT config", runner=runner)
        self.controller(seconds, "Created ephemeral runner pod", runner=runner)
        self.says(seconds + connects_after, f"{at(seconds + connects_after)}Z: Listening for Jobs", runner)

    def take_job(self, seconds, run_id, runner=0):
        job = {"ownerName": "acme", "repoName": "shop", "workflowRunId": run_id, "jobDisplayName": "compile"}
        self.listener(seconds, "Updating job info for the runner", runnerName=self.runner(runner), **job)

    def run(self, run_id, queued, started=None, runner=0, conclusion="success", **more):
        """A job whose runner is created four seconds before it starts."""
        started = started or queued + 4
        self.poll(queued, assigned=1)
        self.start_runner(started - 4, runner)
        self.take_job(started, run_id, runner)
        return self.scenario.job(run_id, [self.name], queued, started, self.runner(runner), conclusion, **more)

    def queue(self, run_id, queued, **more):
        return self.scenario.job(run_id, [self.name], queued, **more)

    def _metadata(self, name):
        return {"name": name, "namespace": self.namespace, "labels": self.labels}

    def _pod_uid(self, runner):
        return uid_of("Pod" + self.runner(runner))

    def _listener_line(self, seconds, text):
        self.scenario.pod_log("arc", f"{self.name}-{len(self.namespace)}c7d9f46-listener", "listener", seconds, text)
