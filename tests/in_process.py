"""Runs a command in the test's own process, which spares it a second or two of starting up."""

from typer.testing import CliRunner

from forensics.cli.app import with_commands


def run(*arguments, code=0):
    """Where a failure's message, a signal or a pipe is what is tested, use the `forensics` fixture instead."""
    done = CliRunner().invoke(with_commands(), list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == code, done.output
    return done
