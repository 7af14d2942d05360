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
from forensics.cli.pipes import outliving_its_reader
from forensics.errors import ForensicsError
from forensics.render.terminal import warn
from forensics.times import parse_duration

_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000  # at Python's 700, a tenth of a quick answer goes on looking for garbage

COMMANDS = {
    "collect": "collect",
    "serve": "serve",
    "import": "import_files",
    "explain": "explain",
    "timeline": "timeline",
    "logs": "logs",
    "runs": "runs",
    "stats": "stats",
    "review": "review",
    "report": "report",
    "status": "status",
    "sql": "sql",
    "causes": "causes",
    "prune": "prune",
}
# They only print rows. The others have work to finish, or an exit code to give, whether anyone reads or not.
_LISTINGS = ("timeline", "logs", "runs", "stats", "sql")
_INTERRUPTED = 130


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
    cli = typer.Typer(
        add_completion=names is COMMANDS,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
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
    sys.stdout = outliving_its_reader(sys.stdout, ends_command=any(word in _LISTINGS for word in sys.argv[1:2]))
    sys.stderr = outliving_its_reader(sys.stderr)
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
    except SystemExit:
        pass  # the pipe was found closed by the last flush
    except KeyboardInterrupt:
        code = _INTERRUPTED
    except OSError as error:
        code = 1
        warn(f"forensics: {error}; check the disk and the output's destination")
    return code


def main() -> None:
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    # Everything is on disk on return. A normal exit would wait for any upload that a dead bucket has left hanging.
    os._exit(_run())
