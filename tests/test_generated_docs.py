import pytest
import typer.main

from forensics.cli.app import COMMANDS, with_commands
from tests.docs import DOCS, PAGES, page


@pytest.mark.parametrize("name", PAGES)
def test_the_page_is_up_to_date(name):
    assert (DOCS / name).read_text(encoding="utf-8") == page(name), "run: python -m tests.docs"


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_an_example_and_every_option_has_help(name):
    command = typer.main.get_command(with_commands()).commands[name]
    assert f"forensics {name}" in command.help.partition("Example: ")[2]
    assert [parameter.name for parameter in command.params if not parameter.help] == []
