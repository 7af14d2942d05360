"""Builds relations when SQL first names them, each after those that it needs."""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, replace
from functools import partial
from graphlib import TopologicalSorter
from typing import Literal

from forensics.analysis.sql.workers import Connection, workers

Kind = Literal["TABLE", "VIEW", "MACRO"]


@dataclass(frozen=True)
class Step:
    """How to make the relation, or the file of macros, called `name`."""

    name: str
    kind: Kind
    create: Callable[[Connection], object]
    needs: frozenset[str] = frozenset()


Recipe = Callable[[str], Step]  # given the name; asked only when that is needed


class Builder:
    def __init__(self, connection: Connection, look_up: Callable[[str], Step | None]) -> None:
        self._connection = connection
        self._look_up = look_up
        self._given: dict[str, Recipe] = {}
        self._built: dict[str, Step] = {}
        self._macros: set[str] = set()

    def give(self, recipes: Mapping[str, Recipe]) -> None:
        """These replace whatever had their names."""
        self._given |= recipes
        self.forget(recipes)

    def forget(self, names: Iterable[str]) -> None:
        """Drops these relations, and all that were made from them."""
        stale = set(names)
        while dependents := {name for name, step in self._built.items() if step.needs & stale} - stale:
            stale |= dependents
        for step in (self._built.pop(name) for name in stale & self._built.keys()):
            if step.kind != "MACRO":  # a macro finds its relations anew each time
                self._connection.execute(f"DROP {step.kind} {step.name}")

    def build(self, names: Iterable[str]) -> None:
        """A name that is neither given nor known is left for DuckDB: it may be one of its own functions."""
        steps: dict[str, Step] = {}
        self._plan(names, steps)
        order = TopologicalSorter({name: step.needs & steps.keys() for name, step in steps.items()})
        order.prepare()
        running: dict[Future[None], Step] = {}
        with workers(self._connection) as submit:
            while order.is_active():
                running |= {submit(partial(self._run, steps[name])): steps[name] for name in order.get_ready()}
                for done in wait(running, return_when=FIRST_COMPLETED).done:
                    done.result()
                    order.done(running.pop(done).name)

    def _plan(self, names: Iterable[str], steps: dict[str, Step]) -> frozenset[str]:
        """Adds the steps that are missing, and returns the names of all steps that `names` stand for."""
        found = set()
        for name in names:
            step = self._built.get(name) or steps.get(name)
            step = step or (self._given[name](name) if name in self._given else self._look_up(name))
            if step is None:
                continue
            found.add(step.name)
            if step.name not in self._built and step.name not in steps:
                steps[step.name] = step
                needs = self._plan(step.needs, steps) - {step.name}
                steps[step.name] = replace(step, needs=needs)
        return frozenset(found)

    def _run(self, step: Step, cursor: Connection) -> None:
        if step.name not in self._macros:
            step.create(cursor)
        if step.kind == "MACRO":
            self._macros.add(step.name)
        self._built[step.name] = step
