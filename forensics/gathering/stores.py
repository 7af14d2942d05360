"""The store that a question is answered from, and the place for what is gathered on the way."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from forensics.errors import ForensicsError
from forensics.gathering.sources import Sources
from forensics.render.terminal import warn
from forensics.store.location import Store

_LEAST_FREE_BYTES = 4 << 20


@contextmanager
def open_store(sources: Sources, unread: list[str] | None = None) -> Iterator[Store]:
    """The store, or a temporary one filled from the paths, with room for what GitHub and the cluster may add.

    `unread` is given a line for each file in which a setting may have been missed.
    """
    with tempfile.TemporaryDirectory(prefix="forensics-") as folder:
        scratch = Store.at(folder)
        if sources.paths:
            lines = _import(sources, scratch)
            if unread is not None:
                unread += lines
            yield scratch
            return
        store = Store.at(sources.store)
        if not sources.look and not store.exists():
            raise ForensicsError(
                f"nothing to read in {store.address}; run `forensics collect` or `forensics import`, "
                "or pass --from PATH"
            )
        yield store.with_overlay(scratch)


def writable(store: Store) -> Store:
    """The store itself, or its temporary overlay where it is read-only or its disk is full."""
    from forensics.intake import Intake

    if not store.exists():
        return store
    if store.overlay and not store.remote and shutil.disk_usage(store.root).free < _LEAST_FREE_BYTES:
        return store.overlay
    try:
        with Intake(store):
            return store
    except ForensicsError:
        if store.overlay is None:
            raise
        return store.overlay


def _import(sources: Sources, store: Store) -> list[str]:
    from forensics.importer.run import import_paths
    from forensics.intake import Intake
    from forensics.store.folder import DiskFull

    try:
        with Intake(store, redact=sources.redact) as intake:
            results = import_paths(list(sources.paths), intake)
    except DiskFull as error:
        raise ForensicsError(
            f"cannot write to {tempfile.gettempdir()}: No space left on device; free some space there, or set TMPDIR"
        ) from error
    problems = [f"{result.source}: {result.problem}" for result in results if result.problem]
    if not store.exists():
        reason = problems[0] if len(problems) == 1 else "give files with logs, or with kubectl's or GitHub's output"
        raise ForensicsError(f"nothing to read in {', '.join(sources.paths)}; {reason}")
    for problem in problems:
        warn(problem)
    return [f"{result.source}: {doubt}" for result in results if (doubt := result.doubt_about_settings)]
