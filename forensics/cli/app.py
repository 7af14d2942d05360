"""The list of commands, and the one place where failures become an exit code."""

import importlib
import os
import sys
from typing import Annotated

import typer

from forensics import __version__
from forensics.cli.options import with_option_groups
from forensics.errors import ForensicsError
from forensics.render.terminal import warn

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
    try:
        app.command(_name)(with_option_groups(getattr(importlib.import_module(f"forensics.cli.{_module}"), _module)))
    except ModuleNotFoundError:
        continue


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


def main() -> None:
    try:
        app(prog_name="forensics")
    except ForensicsError as error:
        warn(f"forensics: {error}")
        sys.exit(1)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
