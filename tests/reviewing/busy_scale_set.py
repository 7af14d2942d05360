"""Writes what `small_arc.play` played as the files that ARC and GitHub would have left."""

from tests.queries.scenario import ScaleSet, at

NO_LIMIT = 2**31 - 1
WAITS_FOR_NODE = 300  # a longer start-up is that of a pod that fits no node


class BusyScaleSet(ScaleSet):
    def runner(self, number=0):
        return f"{self.runner_set}-runner-{''.join('bcdfghjklm'[int(digit)] for digit in f'{number:05}')}"

    def record_runners(self, played):
        for runner in played.runners:
            start_up = runner.ready - runner.created
            self.start_runner(runner.created, runner.number, start_up)
            if start_up > WAITS_FOR_NODE:
                self.event(
                    runner.created, "FailedScheduling", "0/3 nodes are available: 3 Insufficient cpu.", runner.number
                )

    def record_limits(self, played, limits):
        for time, (least, most) in limits.items():
            self.declare(time, "MODIFIED" if time else "ADDED", minRunners=least, maxRunners=most)
        for time, assigned, least, most in played.decisions:
            bounds = {"min": least, "max": most or NO_LIMIT}
            counts = {"assigned job": assigned, "decision": min(least + assigned, bounds["max"])}
            self.listener(time, "Calculated target runner count", **counts, **bounds)
        self.listener(0, "Ephemeral runner set scaled.", namespace=self.namespace, name=self.runner_set)

    def record_jobs(self, played, first_run_id, until, with_github=True):
        for run_id, job in enumerate(played.jobs, first_run_id):
            has_ended, runner = job.ended < until, None
            if job.started is not None:
                runner = self.runner(job.runner)
                self.take_job(job.started, run_id, job.runner)
                if has_ended:
                    self.says(job.ended, f"{at(job.ended)}Z: Job compile completed with result: Succeeded", job.runner)
            if with_github:
                end = {"conclusion": "cancelled" if job.ended == job.cancelled else "success", "completed": job.ended}
                self.queue(run_id, job.queued, started=job.started, runner=runner, **end if has_ended else {})
