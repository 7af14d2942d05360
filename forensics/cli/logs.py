from contextlib import ExitStack
from itertools import chain, islice
from typing import Annotated

import typer

from forensics.cli.options import DataOptions, SinceOption, UntilOption
from forensics.progress import working
from forensics.render.terminal import print_lines, warn


def logs(
    pod: Annotated[str, typer.Argument(metavar="POD", help="A pod's or a runner's name, or NAMESPACE/NAME.")],
    data: DataOptions,
    container: Annotated[
        str | None, typer.Option("--container", "-c", metavar="NAME", help="Only this container.")
    ] = None,
    since: SinceOption = None,
    until: UntilOption = None,
    raw: Annotated[bool, typer.Option("--raw", help="Only the lines: no headings and no times.")] = False,
) -> None:
    """Print a pod's logs, every attempt, long after it is gone.

    ARC reuses a runner's name for each retry, so one name may be several pods. Gaps in the log are named on stderr.

    Example: forensics logs build-gdmrq-runner-6825s
    """
    from forensics.cli.session import reading
    from forensics.listings.pod_log import PodLog
    from forensics.redaction.output import for_output

    namespace, _, name = pod.removeprefix("pod/").rpartition("/")
    with ExitStack() as stack:
        with working("Reading the log"):
            store = stack.enter_context(reading(data))
            log = PodLog(store, name, namespace or None, container, data.cluster, since, until, data.redact or [])
            lines = log.raw_lines() if raw else log.headed_lines()
            first = list(islice(lines, 1))  # the wait is for this one
        print_lines(chain(first, lines))
        for note in map(for_output(data.redact), log.notes()):
            warn(note)
