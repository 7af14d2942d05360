"""The list of commands, and the one place where failures become an exit code."""

import importlib
import os
import sys
from typing import Annotated

import typer

from forensics import __version__, progress
from forensics.cli.options import with_option_groups
from forensics.errors import ForensicsError
from forensics.render.terminal import warn
from forensics.times import parse_duration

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

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
for _name, _module in COMMANDS.items():
    app.command(_name)(with_option_groups(getattr(importlib.import_module(f"forensics.cli.{_module}"), _module)))


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"forensics {__version__}")
        raise typer.Exit


@app.callback()
def forensics(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Records Actions Runner Controller and explains why a run waited or failed."""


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
            app(prog_name="forensics")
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
    # Everything is on disk on return. A normal exit would wait for any upload that a dead bucket has left hanging.
    os._exit(_run())
