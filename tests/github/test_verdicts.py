"""Many runs in one store, most asked about months later. Every answer is also tested against the others' noise."""

import json
import shutil
from datetime import UTC
from functools import cache
from types import SimpleNamespace

import pytest

from forensics.analysis.case import open_case
from forensics.analysis.database import query
from forensics.analysis.digests import digesting
from forensics.gathering.jobs import gather_run
from forensics.gathering.sources import Sources
from forensics.question import Question
from forensics.store.location import Store
from tests.github import answers
from tests.github.answers import CANCELLED, EXITED, LOST, REPO, UNFINISHED, deployment, group
from tests.github.conftest import Hub
from tests.queries.scenario import Scenario, at, stamp
from tests.queries.test_chain import cannot_pull, polls
from tests.report.building import built

HOUR = 3600
END = HOUR + 1500
STEP = "##[group]Run make"
HOOK = "##[group]Run '/home/runner/k8s/index.js'"
GROUP_END = "##[endgroup]"
NO_SPACE = "cp: error writing 'out.bin': No space left on device"
SECRET = "ghp_" + "a1B2" * 9
# Each run's jobs are of one kind, so that one question to GitHub serves many cases.
FAILED, HELD, GATED, HEALTHY, OTHER, PUBLIC, TWO_GATES, IMPORTED, REOPENED, APPROVED, STALE = range(1, 12)
RERUN, BROKEN = 12, 13


class World:
    def __init__(self, folder, hub, blobs):
        self.scenario, self.hub, self.blobs, self.ids = Scenario(folder), hub, blobs, {}

    def fail(self, name, log=None, annotations=(), seen=True, conclusion="failure", **more):
        """The job starts long before an hour's end, and ends well after it."""
        more["completed"], home = HOUR + 1200, self.scenario.scale_set(name)
        if seen:
            job = home.declare().run(FAILED, 600, conclusion=conclusion, **more)
        else:
            job = self.scenario.job(FAILED, [name], 600, 604, more.pop("runner", home.runner()), conclusion, **more)
        answers.serve_log(self.hub, self.blobs, job, log and answers.log(*log))
        answers.serve_annotations(self.hub, job, *annotations)
        self.ids[name] = job
        return home

    def hold(self, name, namespace="ci", **spec):
        home = self.scenario.scale_set(name, namespace).declare(metadata={"uid": f"{namespace}-{name}"}, **spec)
        for seconds in range(0, END, 110):
            home.poll(seconds)
        if name not in self.ids:
            self.ids[name] = home.queue(HELD, 10)

    def failures(self):
        own_failure = [(605, "Failed to download action 'a/b'. Error: Name or service not known"), (606, STEP)]
        own_failure.insert(0, (600, "Waiting for a runner to pick up this job..."))
        own_failure += [(607, NO_SPACE), (608, STEP), (609, f"ld: cannot find -lssl for {SECRET}"), (610, EXITED)]
        self.fail("own", own_failure, ["Process completed with exit code 1."])
        self.fail("own-unseen", [(606, STEP), (609, "FAILED test_cart.py: assert 1 == 2"), (610, EXITED)], seen=False)
        script = [(606, STEP), (606, f"grep -v '{NO_SPACE}' log"), (606, "shell: sh -e {0}"), (606, GROUP_END)]
        self.fail("in-script", [*script, (610, EXITED)])
        self.fail("after-script", [*script, (607, NO_SPACE), (610, EXITED)])
        self.fail("in-group", [*script, (607, "##[group]Run tests"), (608, NO_SPACE), (609, GROUP_END), (610, EXITED)])
        self.fail("asserted", [(606, STEP), (607, f"AssertionError: the copy failed: {NO_SPACE}"), (610, EXITED)])
        unready = (
            "##[error]Error: pod failed to come online with error: Pod a-workflow is unhealthy with phase status Failed"
        )
        self.fail("unprepared", [(606, HOOK), (607, unready), (607, EXITED), (609, HOOK), (610, EXITED)])
        hooked = [(606, STEP), (606, HOOK), (607, NO_SPACE), (608, EXITED)]
        self.fail("uncleaned", [*hooked, (609, HOOK), (610, EXITED)])
        self.fail("tolerated-in-pod", [*hooked, (609, STEP), (609, HOOK), (610, EXITED)])
        self.fail("in-test", [(606, STEP), (607, f"E   AssertionError: assert '' == '{NO_SPACE}'"), (610, EXITED)])
        self.fail("tolerated", [(606, STEP), (607, NO_SPACE), (608, EXITED), (609, STEP), (610, EXITED)])
        self.fail("disk", [(606, STEP), (700, NO_SPACE), (HOUR + 1900, EXITED)])
        self.fail("disk-unseen", [(606, STEP), (700, NO_SPACE), (701, EXITED)], seen=False, runner="vm")
        self.scenario.job(OTHER, ["disk-unseen"], 690, 695, "vm", "failure")
        shutdown = [(606, STEP), (HOUR + 1190, "##[error]The runner has received a shutdown signal.")]
        self.fail("stopped", shutdown, seen=False, conclusion="cancelled")
        self.fail("lost", annotations=[LOST], steps=UNFINISHED)
        self.fail("lost-unseen", annotations=[LOST], seen=False, steps=[])
        self.fail("unfinished", seen=False, steps=UNFINISHED)
        self.fail("oom", annotations=[LOST], steps=UNFINISHED).pod_exits(HOUR - 1500, 137, "OOMKilled")
        evicted = self.fail("evicted", annotations=[LOST], steps=UNFINISHED)
        evicted.event(HOUR - 1500, "Evicted", "The node was low on resource: memory.")
        self.fail("cancelled", [(606, STEP), (607, NO_SPACE), (608, CANCELLED)], conclusion="cancelled")
        self.fail("forced", seen=False, conclusion="cancelled", steps=UNFINISHED)
        self.fail("hosted", annotations=[LOST], seen=False, steps=UNFINISHED, runner="GitHub Actions 7")
        self.fail("stale", seen=False, conclusion="success", steps=UNFINISHED)
        lost = next(job for job in self.scenario._jobs if job["id"] == self.ids["unfinished"])
        self.scenario._jobs.append(lost | {"id": 99, "run_attempt": 2, "created_at": stamp(END - 60)})
        self.scenario.scale_set("lost").run(HEALTHY, HOUR + 1190, runner=1)

    def holds(self):
        self.groups = [
            group("Default", visible=False, default=True),
            group("Open Door"),
            group("Shut Door", visible=False),
            group("Shut Door", inherited=True),
            group("mended", visible=False),
            group("odd", visible=False, visibility="all"),
            group("deploys", restricted_to_workflows=True, selected_workflows=["acme/x/.github/workflows/cd.yml@main"]),
            group("builds", restricted_to_workflows=True, selected_workflows=["acme/shop/.github/workflows/ci.yml@v1"]),
        ]
        answers.serve_groups(self.hub, self.groups)
        answers.serve_run(self.hub, HELD)
        self.hold("default")
        for name, named in (("open", "open door"), ("shut", "shut door"), ("unlisted", "gone"), ("twice", "Shut Door")):
            self.hold(name, runnerGroup=named)
        for name in ("mended", "odd", "deploys", "builds"):
            self.hold(name, runnerGroup=name)
        self.hold("twice", "ci2", runnerGroup="Open Door")
        self.hold("of-repository", githubConfigUrl="https://github.com/acme/shop")
        self.hold("of-enterprise", githubConfigUrl="https://github.com/enterprises/big", runnerGroup="Shut Door")
        self.refused_beside_faults()
        answers.serve_run(self.hub, PUBLIC, private=False)
        self.ids["public"] = self.scenario.job(PUBLIC, ["open"], 10)

    def refused_beside_faults(self):
        crowded = self.scenario.scale_set("crowded").declare(runnerGroup="Shut Door")
        for seconds in range(0, END, 110):
            crowded.poll(seconds, assigned=3, limit=1)
            crowded.event(seconds, "FailedScheduling", "0/3 nodes are available: 3 Insufficient cpu.")
        self.ids["crowded"] = crowded.queue(HELD, 10)
        reopened = self.scenario.scale_set("reopened").declare(runnerGroup="Shut Door")
        for seconds in range(0, 900, 50):
            reopened.poll(seconds)
        reopened.poll(900, assigned=1)
        reopened.start_runner(900, connects_after=60)
        reopened.queue(REOPENED, 10)
        answers.serve_run(self.hub, REOPENED)
        stale = self.scenario.scale_set("opened-into-a-fault").declare(runnerGroup="Shut Door")
        polls(stale, 0, 400)
        polls(stale, 400, END, assigned=1)
        cannot_pull(stale, 400, END)
        stale.queue(STALE, 10)
        answers.serve_run(self.hub, STALE)

    def move_on(self):
        """GitHub's side changes between two questions."""
        next(one for one in self.groups if one["name"] == "mended")["visible"] = True
        self.hub.routes[f"{REPO}/actions/runs/{APPROVED}/pending_deployments"] = []
        (job,) = (job for job in self.jobs if job["run_id"] == REOPENED)
        started = {"status": "in_progress", "started_at": stamp(962), "runner_name": "reopened-x7k2p-runner-9qz4b"}
        self.hub.serve_jobs("acme/shop", REOPENED, [job | started])

    def gates(self):
        self.scenario.job(APPROVED, ["ubuntu-latest"], 10, status="waiting")
        self.hub.routes[f"{REPO}/actions/runs/{APPROVED}/pending_deployments"] = [deployment("eu", "monalisa")]
        self.ids["gated"] = self.scenario.job(GATED, ["shut"], 10, status="waiting")
        pending = [deployment("release", "monalisa", "night-owls", minutes=30)]
        self.hub.routes[f"{REPO}/actions/runs/{GATED}/pending_deployments"] = pending
        self.scenario.job(TWO_GATES, ["ubuntu-latest"], 10, status="waiting")
        pending = [deployment("eu", "monalisa"), deployment("us", minutes=5)]
        self.hub.routes[f"{REPO}/actions/runs/{TWO_GATES}/pending_deployments"] = pending

    def reruns(self):
        """Their first attempts went well, and their second have no jobs."""
        again = {"run_attempt": 2, "run_started_at": stamp(900), "updated_at": stamp(901)}
        for run, state in (
            (RERUN, {"status": "queued"}),
            (BROKEN, {"status": "completed", "conclusion": "startup_failure"}),
        ):
            self.scenario.job(run, ["ubuntu-latest"], 10, 12, f"GitHub Actions {run}", "success")
            answers.serve_run(self.hub, run, **again, **state)

    def gh_run_view(self):
        """Two jobs that were lost in the same second, and one whose step had failed before."""
        ended = {"status": "completed", "conclusion": "failure", "startedAt": stamp(604), "completedAt": stamp(900)}
        failed = [{"name": "Test", "status": "completed", "conclusion": "failure"}, *UNFINISHED]
        jobs = [
            {"databaseId": 80 + n, "steps": steps} | ended for n, steps in enumerate([UNFINISHED, UNFINISHED, failed])
        ]
        run = {"url": f"https://github.com/acme/shop/actions/runs/{IMPORTED}", "startedAt": stamp(600), "jobs": jobs}
        self.scenario.write("run.json", 0, json.dumps(run, indent=1))

    def publish(self):
        """The store gets the cluster's side alone."""
        self.jobs, self.scenario._jobs = self.scenario._jobs, []
        for run in {job["run_id"] for job in self.jobs}:
            self.hub.serve_jobs("acme/shop", run, [job for job in self.jobs if job["run_id"] == run])
        self.scenario.last_until(END)
        self.scenario.save()

    def ask(self, run):
        self.hub.requests.clear()
        question = Question(run_id=run, repository="acme/shop")
        notes = gather_run(self.scenario.store, Sources(self.scenario.store.address), question).notes
        return SimpleNamespace(notes=notes, paths=[path for path, _ in self.hub.requests])

    def explain(self, run=None, job=None, **more):
        with open_case(self.scenario.store, Question(run_id=run, job_id=job, **more)) as case:
            return case.explain()


def set_clock(patch, seconds):
    for module in ("lookup", "holds"):
        patch.setattr(f"forensics.github.{module}.now", lambda: at(seconds))


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    world = World(tmp_path_factory.mktemp("world"), Hub().start(), Hub().start())
    world.failures()
    world.holds()
    world.gates()
    world.reruns()
    world.gh_run_view()
    world.publish()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GITHUB_API_URL", world.hub.url)
        patch.setenv("GH_TOKEN", "dummy")
        patch.setenv("NO_PROXY", "127.0.0.1")
        patch.setattr("forensics.github.follow_up.MOST_FAILED_JOBS", 30)
        world.asked = {run: world.ask(run) for run in (FAILED, GATED, HEALTHY, OTHER, PUBLIC, TWO_GATES)}
        for run in (RERUN, BROKEN):
            world.ask(run)
        set_clock(patch, 300)
        world.asked |= {run: world.ask(run) for run in (REOPENED, STALE)}
        set_clock(patch, END)  # the listeners' polls must reach this far
        world.asked |= {run: world.ask(run) for run in (HELD, APPROVED)}
        world.move_on()
        set_clock(patch, END + 1)
        world.asked_again = {run: world.ask(run) for run in (HELD, FAILED, GATED, REOPENED, APPROVED)}
    world.hub.stop()
    world.blobs.stop()
    world.run = cache(world.explain)
    world.findings = lambda run, name: [one for one in world.run(run).findings if world.ids[name] in one.job_ids]
    return world


@pytest.mark.parametrize(
    ("name", "expected"),
    {
        "own": [],
        "own-unseen": [],
        "in-script": [],
        "after-script": [("disk-full", "confirmed")],
        "in-group": [("disk-full", "confirmed")],
        "asserted": [("disk-full", "possible")],
        "unprepared": [("job-pod-failed", "confirmed")],
        "uncleaned": [("disk-full", "confirmed")],
        "tolerated-in-pod": [("disk-full", "possible")],
        "in-test": [],
        "tolerated": [("disk-full", "possible")],
        "disk": [("disk-full", "confirmed")],
        "disk-unseen": [("disk-full", "confirmed")],
        "stopped": [("pod-disrupted", "likely")],
        "lost": [("pod-disrupted", "likely")],
        "lost-unseen": [("pod-disrupted", "likely")],
        "unfinished": [("pod-disrupted", "likely")],
        "oom": [("oom-killed", "confirmed")],
        "evicted": [("pod-disrupted", "confirmed")],
        "cancelled": [("disk-full", "possible")],
        "forced": [("pod-disrupted", "possible")],
        "hosted": [],
        "stale": [],
    }.items(),
)
def test_a_failed_job_has_its_own_cause_and_no_other(world, name, expected):
    findings = world.findings(FAILED, name)
    assert [(one.cause, one.confidence) for one in findings] == expected
    assert all(one.job_ids == [world.ids[name]] for one in findings)


@pytest.mark.parametrize("name", ["oom", "evicted"])
def test_the_clusters_account_leads_and_githubs_supports_it(world, name):
    (finding,) = world.findings(FAILED, name)
    assert [quote.said_by == "GitHub" for quote in finding.evidence] == [False, True, True]
    assert "GitHub cannot tell" not in finding.summary


@pytest.mark.parametrize(
    ("name", "odd_line"), [("own", "cannot find -lssl"), ("own-unseen", "FAILED test_cart.py: assert 1 == 2")]
)
def test_a_workflows_own_failure_is_healthy_with_its_own_odd_lines(world, name, odd_line):
    answer = world.explain(job=world.ids[name])
    assert answer.verdict == "healthy"
    assert odd_line in answer.unclaimed_errors[0].text
    assert not any("Waiting for a runner" in quote.text for quote in answer.unclaimed_errors)
    assert {quote.source for quote in answer.unclaimed_errors} == {
        f"github.com/acme/shop/actions/runs/{FAILED}/job/{world.ids[name]}/log"
    }


@pytest.mark.parametrize("run", [HEALTHY, OTHER])
def test_nothing_leaks_onto_another_run_of_the_scale_set_or_the_runner(world, run):
    assert (world.run(run).findings, world.run(run).unclaimed_errors) == ([], [])


def test_a_runners_name_alone_makes_no_scale_set(world):
    assert not any("unseen" in name for name in world.run(FAILED).subject.scale_sets)


@pytest.mark.parametrize(
    ("name", "confidence", "words", "checks_group"),
    [
        ("shut", "confirmed", '"Shut Door" of ci/shut does not admit acme/shop', False),
        ("crowded", "confirmed", '"Shut Door" of ci/crowded does not admit acme/shop', False),
        ("default", "confirmed", '"Default" of ci/default does not admit acme/shop', False),
        ("deploys", "confirmed", "admits only selected workflows", False),
        ("builds", "likely", "but only for selected workflows", False),
        ("open", "likely", '"Open Door" admits acme/shop', False),
        ("mended", "likely", '"mended" admits acme/shop', False),
        ("of-enterprise", "likely", '"Shut Door" admits acme/shop', False),
        *(
            (name, "likely", "did not offer it the job.", True)
            for name in ("unlisted", "odd", "twice", "of-repository")
        ),
    ],
)
def test_only_the_scale_sets_own_group_can_confirm_that_a_job_is_not_offered(
    world, name, confidence, words, checks_group
):
    (finding,) = world.findings(HELD, name)
    assert (finding.cause, finding.confidence) == ("job-not-assigned", confidence)
    assert words in finding.summary
    assert any("runner group allows" in step.why for step in finding.fix) == checks_group
    assert (finding.evidence[0].said_by == "GitHub") != checks_group


def test_a_refused_job_is_githubs_whatever_the_cluster_does(world):
    (job,) = (job for job in world.run(HELD).jobs if job.id == world.ids["crowded"])
    assert (job.broken_link.owner, job.broken_link.seen) == ("github", True)


def test_a_refusal_ends_when_the_job_is_offered_and_was_no_gate(world):
    answer = world.run(REOPENED)
    assert [(one.cause, one.ended_at) for one in answer.findings] == [("job-not-assigned", at(900))]
    assert (answer.jobs[0].wait[0].stage, answer.jobs[0].wait[0].since) == ("unassigned", at(10))


def test_an_old_refusal_does_not_excuse_a_fault_that_followed_an_offer(world):
    answer = world.run(STALE)
    assert [(one.cause, one.state) for one in answer.findings] == [
        ("image-pull-failed", "ongoing"),
        ("job-not-assigned", "recovered"),
    ]
    assert answer.broken_link.owner == "kubelet"


def test_reviewers_who_have_approved_are_no_longer_named(world):
    (finding,) = world.run(APPROVED).findings
    assert (finding.cause, "monalisa" in finding.summary) == ("waiting-on-github-gate", False)


def test_a_lost_job_that_a_re_run_carried_over_is_one_incident(world):
    quoted = " ".join(quote.text for one in world.explain().findings for quote in one.evidence)
    assert [f'"id": {job},' in quoted for job in (world.ids["unfinished"], 99)] == [True, False]


def test_a_job_that_failed_in_its_own_step_is_not_said_to_have_ended_outside_one(world):
    links = {job.id: job.broken_link for job in world.run(FAILED).jobs}
    assert "failed in a step of its workflow" in links[world.ids["disk"]].summary
    assert "did not end in a step" in links[world.ids["lost"]].summary


def test_a_teams_rule_on_a_fetched_log_concerns_that_job_alone(world, tmp_path):
    rule = "SELECT *, 'confirmed' AS confidence FROM lines WHERE contains(text, '-lssl')"
    (tmp_path / "no-ssl.sql").write_text(f'/*\ntitle = "The image lacks OpenSSL"\n*/\n{rule}')
    shutil.copytree(world.scenario.store.root, tmp_path / "copy", ignore=shutil.ignore_patterns("cache"))
    with open_case(Store.at(str(tmp_path / "copy")), Question(rules=(tmp_path,))) as case:
        assert [one.job_ids for one in case.explain().findings if one.cause == "no-ssl"] == [[world.ids["own"]]]


def test_nobody_is_sent_to_look_up_what_github_has_answered(world):
    assert world.explain(job=world.ids["open"]).next_steps == []
    assert "Runner groups" in world.run(HELD).next_steps[0].why


def test_a_gate_names_its_environment_reviewers_and_timer(world):
    (finding,) = world.run(GATED).findings
    assert (finding.cause, finding.confidence) == ("waiting-on-github-gate", "confirmed")
    assert all(part in finding.summary for part in ('"release"', '"monalisa", "night-owls"', "2026-03-02T10:30:10Z"))
    assert "monalisa" in finding.fix[0].why


def test_of_several_environments_none_is_said_to_be_the_jobs(world):
    (finding,) = world.run(TWO_GATES).findings
    assert "environment" not in finding.summary
    assert sum(quote.said_by == "GitHub" for quote in finding.evidence) == 2


def test_opening_a_group_to_a_public_repository_comes_with_a_warning(world):
    (finding,) = world.run(PUBLIC).findings
    assert finding.confidence == "confirmed"
    assert "acme/shop is public" in finding.summary
    assert "pull request" in finding.fix[0].warning


def test_an_imported_job_with_an_unfinished_step_cites_that_step(world):
    findings = world.run(IMPORTED).findings
    assert sorted((one.cause, one.confidence, *one.job_ids) for one in findings) == [
        ("pod-disrupted", "likely", 80),
        ("pod-disrupted", "likely", 81),
    ]
    (quote,) = findings[0].evidence
    lines = (world.scenario.folder / "input" / quote.source).read_text().splitlines()
    assert json.loads("".join(lines[quote.line - 1 : quote.line + 3])) == UNFINISHED[1]


def test_what_is_asked_and_kept(world):
    assert [path.partition("?")[0].rpartition("/")[2] for path in world.asked[HEALTHY].paths] == ["jobs", str(HEALTHY)]
    assert [asked.notes for run, asked in world.asked.items() if run != OTHER] == [()] * 9
    assert world.blobs.tokens == {None}
    assert not any(f"/{world.ids['hosted']}/" in path for path in world.asked[FAILED].paths)
    assert not any(f"/{world.ids['own']}/" in path for path in world.asked_again[FAILED].paths)
    # Only the runner groups and one approval changed between the two questions.
    counted = """
        SELECT count(*) - count(DISTINCT (source, line, if(has_changed, logged_at, NULL))),
            count(*) FILTER (contains(text, $secret))
        FROM (SELECT *, contains(source, 'groups') OR run_id = $approved AS has_changed FROM stored_logs)
    """
    assert query(world.scenario.store, counted, {"secret": SECRET, "approved": APPROVED}).rows == [(0, 0)]


def test_the_answers_do_not_depend_on_the_cuts(world, monkeypatch, tmp_path):
    shutil.copytree(world.scenario.store.root, tmp_path / "cut", ignore=shutil.ignore_patterns("cache"))
    monkeypatch.setattr(digesting, "cuts", lambda _: [int(at(HOUR).replace(tzinfo=UTC).timestamp())])
    for run in (FAILED, HELD, GATED):
        with open_case(Store.at(str(tmp_path / "cut")), Question(run_id=run)) as case:
            assert case.explain() == world.run(run)
    assert len(list(tmp_path.glob("cut/cache/digest-*"))) == 2


def test_an_anonymized_report_has_its_own_runs_answers_without_their_names(world):
    with open_case(world.scenario.store, Question(run_id=GATED)) as case:
        report = built(case, anonymize=True)
    everything = " ".join(report.files.values())
    assert report.warnings == []
    assert all(stand_in in report.files["report.md"] for stand_in in ("env-1", "reviewer-1", "reviewer-2"))
    assert not [word for word in ("monalisa", "night-owls", '"release"', "Shut Door", "-lssl") if word in everything]


@pytest.mark.parametrize(
    ("run", "scale_set", "why"),
    [
        (RERUN, None, "not created any yet"),
        (RERUN, "crowded", "not created any yet"),
        (BROKEN, None, "could not start"),
    ],
)
def test_an_attempt_without_jobs_says_so_and_points_nowhere_in_arc(world, run, scale_set, why):
    said = world.explain(run, scale_set=scale_set)
    assert said.summary.startswith("Attempt 2 has no jobs") and why in said.summary
    assert not said.findings and not any(one.broken_link for one in (said, *said.jobs))
    assert ["run's page" in step.why for step in said.next_steps] == [True]
