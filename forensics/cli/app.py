"""The list of commands, and the one place where failures become an exit code."""

import gc
import importlib
import os
import sys
from collections.abc import Iterable, Sequence
from typing import Annotated

import typer

from forensics import __version__, progress
from forensics.cli.options import with_option_groups
from forensics.errors import ForensicsError
from forensics.render.terminal import warn
from forensics.times import parse_duration

_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000  # at Python's 700, a tenth of a quick answer goes on looking for garbage

COMMANDS = {
    "collect": "collect",
    "import": "import_files",
    "explain": "explain",
    "timeline": "timeline",
    "logs": "logs",
    "runs": "runs",
    "stats": "stats",
    "report": "report",
    "status": "status",
    "sql": "sql",
    "causes": "causes",
    "prune": "prune",
}


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"forensics {__version__}")
        raise typer.Exit


def forensics(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Records Actions Runner Controller and explains why a run waited or failed."""


def with_commands(names: Iterable[str] = COMMANDS) -> typer.Typer:
    cli = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
    cli.callback()(forensics)
    for name in names:
        module = importlib.import_module(f"forensics.cli.{COMMANDS[name]}")
        cli.command(name)(with_option_groups(getattr(module, COMMANDS[name])))
    return cli


def app(arguments: Sequence[str]) -> None:
    """Runs a command line. Where it starts with a command, the others are not loaded."""
    named = [word for word in arguments[:1] if word in COMMANDS]
    with_commands(named or COMMANDS)(arguments, prog_name="forensics")


def _switch_progress_on() -> None:
    after = os.environ.get("FORENSICS_PROGRESS_AFTER")
    if after == "never" or sys.stderr is None:
        return
    try:
        progress.switch_on(parse_duration(after).total_seconds() if after else progress.QUIET_SECONDS)
    except ValueError:
        raise ForensicsError(
            f"FORENSICS_PROGRESS_AFTER is {after!r}; set it to a length such as 30s, or never"
        ) from None


def _run() -> int:
    code = 0
    try:
        try:
            _switch_progress_on()
            app(sys.argv[1:])
        except SystemExit as stop:
            code = stop.code if isinstance(stop.code, int) else int(stop.code is not None)
        except ForensicsError as error:
            code = 1
            warn(f"forensics: {error}")
        sys.stdout.flush()
    except BrokenPipeError:
        pass  # the reader, such as `head`, has seen enough
    except OSError as error:
        code = 1
        warn(f"forensics: {error}; check the disk and the output's destination")
    return code


def main() -> None:
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    # Everything is on disk on return. A normal exit would wait for any upload that a dead bucket has left hanging.
    os._exit(_run())
