"""One question about a run, a scale set or a fleet, opened on one store."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from forensics.analysis.answers.verdict import assemble
from forensics.analysis.digests.span import Span
from forensics.analysis.reading import Reading, open_reading
from forensics.analysis.sql.engine import MEGABYTES, Engine, Parameters, Result, table, view
from forensics.analysis.sql.literals import literal, select_files
from forensics.explanation import Explanation
from forensics.queries import read_query
from forensics.question import Question
from forensics.store.location import Store
from forensics.story import StoryLine

_BASELINE_SECONDS = 3 * 3600  # a stage's usual time is taken from the jobs this near to the subject
_STATES_SECONDS = 3600  # a listener that polled this long before a wait is known to be in the data
_ROUNDING_SECONDS = 1
_KNOWN_TO_PARTS = ("asked", "subject_scope", "run_jobs", "cited_lines", "story_span")


class Case:
    def __init__(self, store: Store, question: Question, reading: Reading) -> None:
        self.store = store
        self.question = question
        self.reading = reading
        self._engine = reading.engine
        self._explanation: Explanation | None = None
        self._damaged = reading.damaged  # as known when that was made
        reading.offer(table if question.names_run else view, candidate_jobs=self._select_candidates)
        reading.offer(
            nearby_jobs=self._select_nearby_jobs,
            nearby_states=self._select_nearby_states,
            nearby_odd_facts=self._select_nearby_odd_facts,
            homes_of_asked_runner=self._select_homes_of_runner,
            incidents_of_asked_runner=self._select_incidents_of_runner,
        )
        if question.names_run and (question.scale_set or question.until):
            reading.assume(self.query(read_query("assumption")).dicts())

    def query(self, sql: str, parameters: Parameters | None = None) -> Result:
        return self.reading.despite_changes(lambda: self._engine.query(sql, parameters))

    def explain(self) -> Explanation:
        if not self._explanation or self._damaged != self.reading.damaged:
            self._explanation = self.reading.despite_changes(lambda: assemble(self.reading, self.question))
            self._damaged = self.reading.damaged
        return self._explanation

    def parts(self, *, with_elsewhere: bool = False) -> Iterator[Engine]:
        """The stored rows around the subject, a period at a time and the latest first. No row is in two parts."""
        moments = self.query(read_query("telling_moments"), {"with_elsewhere": with_elsewhere}).rows
        known = {name: view(select_files([self.reading.keep(self._engine, name)])) for name in _KNOWN_TO_PARTS}
        for part in self.reading.parts([Span.of(*moment) for moment in moments]):
            part.give(**known)
            yield part

    def story(self, every_line: bool, limit: int) -> list[StoryLine]:
        """In time order. Over the limit, cited and telling lines are kept first, then the latest."""
        return self.reading.despite_changes(
            partial(self._story, "whole_story" if every_line else "folded_story", limit)
        )

    def _story(self, told: str, limit: int) -> list[StoryLine]:
        paths, is_full = [], False
        for part in self.parts():
            # Of the periods before a full story, only a run's few cited lines are worth the time.
            if not is_full or (self.question.names_run and part.rows("FROM cited_lines WHERE is_shown(time)")):
                paths.append(self.reading.keep(part, "story_lines"))
                self._engine.give(gathered_story=view(select_files(paths)))
                is_full = self._engine.query(f"SELECT count(*) FROM {told}").rows[0][0] >= limit
        return [
            StoryLine(*row) for row in self._engine.query(read_query("story"), {"story": told, "limit": limit}).rows
        ]

    def _select_candidates(self) -> str:
        ledger, run_id, job_id = self.reading.ledger, self.question.run_id, self.question.job_id
        if run_id is not None:
            periods, condition = [one for one in ledger.periods if one.may_have_run(run_id)], f"run_id = {run_id}"
        elif job_id is not None:
            periods, condition = [one for one in ledger.periods if one.may_have_job(job_id)], f"job_id = {job_id}"
        else:
            window = Span.of(self.question.since, self.question.until)
            periods, condition = [one for one in ledger.periods if one.may_have_jobs(window)], "true"
        return f"{ledger.select_from('judged_jobs', periods)} WHERE {condition}"

    def _select_nearby_jobs(self) -> str:
        ledger, near = self.reading.ledger, self._window().widened(_BASELINE_SECONDS)
        jobs = ledger.select_from("judged_jobs", (one for one in ledger.periods if one.may_have_jobs(near)))
        return f"{jobs} WHERE {near.condition('queued_at')}"

    def _select_nearby_odd_facts(self) -> str:
        ledger, near = self.reading.ledger, self._window().widened(_ROUNDING_SECONDS)
        return ledger.select_from("odd_facts", (one for one in ledger.periods if one.may_have_odd_facts(near)))

    def _select_nearby_states(self) -> str:
        waits = self._engine.query("SELECT epoch(min(queued_at)), epoch(max(waited_until)) FROM held_jobs").rows[0]
        ledger, near = self.reading.ledger, Span.of(*waits).widened(_STATES_SECONDS)
        states = ledger.select_from("scale_set_states", (one for one in ledger.periods if one.may_have_states(near)))
        return f"{states} WHERE {near.condition('since', 'until')}"

    def _select_homes_of_runner(self) -> str:
        ledger, runner = self.reading.ledger, self.question.runner
        return (
            f"{ledger.select_from('runner_homes', ledger.periods if runner else ())} WHERE runner = {literal(runner)}"
        )

    def _select_incidents_of_runner(self) -> str:
        return f"{self.reading.ledger.select('incident_runners')} WHERE runner = {literal(self.question.runner)}"

    def _window(self) -> Span:
        return Span.of(*self._engine.query("SELECT epoch(since), epoch(until) FROM subject_scope").rows[0])


@contextmanager
def open_case(store: Store, question: Question, megabytes: int = MEGABYTES) -> Iterator[Case]:
    with open_reading(store, question, megabytes) as reading:
        yield Case(store, question, reading)
