"""`forensics import`."""

import os
from enum import StrEnum
from typing import Annotated

import typer

from forensics.cli.options import DEFAULT_STORE, RedactOption, StoreOption
from forensics.errors import ForensicsError
from forensics.progress import working
from forensics.render.terminal import inert


class InputFormat(StrEnum):
    TEXT = "text"
    LOG = "log"
    STERN = "stern"
    JSON = "json"
    YAML = "yaml"
    CSV = "csv"
    TABLE = "table"
    DESCRIBE = "describe"


def import_files(
    paths: Annotated[list[str], typer.Argument(metavar="PATH", help="Files, folders, archives, or - for stdin.")],
    store: StoreOption = None,
    cluster: Annotated[str | None, typer.Option(metavar="NAME", help="The cluster that the files came from.")] = None,
    redact: RedactOption = None,
    as_format: Annotated[
        InputFormat | None, typer.Option("--as", help="Read every file as this, instead of guessing.")
    ] = None,
) -> None:
    """Add logs, kubectl output, log-store exports and GitHub's job lists to the store.

    The format is found from the content, and importing a file twice doubles nothing.

    Example: kubectl logs -n arc-systems deploy/arc-gha-rs-controller | forensics import -
    """
    # Polars' allocator returns memory within a second and must fault it in again, which costs a quarter of the time.
    os.environ.setdefault("_RJEM_MALLOC_CONF", "dirty_decay_ms:10000")

    from forensics.importer.run import import_paths
    from forensics.importer.summary import describe_file, describe_total
    from forensics.intake import Intake
    from forensics.redaction.output import for_output
    from forensics.store.location import Store

    address = store or DEFAULT_STORE
    redacted = for_output(redact or [])
    with working("Storing"), Intake(Store.at(address), cluster=cluster, redact=redact or []) as intake:
        results = import_paths(paths, intake, as_format=as_format)
    for result in results:
        print(inert(redacted(describe_file(result))).replace("\n", " "))
    if not any(result.rows for result in results):
        raise ForensicsError("nothing was imported; give logs, kubectl's output, a log store's export or a job list")
    print(inert(describe_total(results, address)))
