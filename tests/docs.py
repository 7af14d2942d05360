"""Writes the pages of docs/ that are generated: python -m tests.docs"""

import inspect
import textwrap
from pathlib import Path

import typer.main

from forensics.analysis.rules.catalogue import load_causes
from forensics.analysis.rules.versions import ANY_VERSION
from forensics.cli.app import with_commands
from forensics.render.wording import labelled
from forensics.reviewing.risks.catalogue import load_risks

DOCS = Path(__file__).parent.parent / "docs"
STAMP = "<!-- Generated from {} by `python -m tests.docs`. Change that, not this page. -->"

COMMANDS_INTRO = """\
`forensics COMMAND --help`, or `-h`, prints the same text.
`forensics --install-completion` sets up completion for bash, zsh, fish or PowerShell, and `--show-completion` only
prints the script.

Results go to stdout; progress and warnings go to stderr.
Progress shows once work has taken two seconds: a bar on a terminal, and elsewhere a line every ten seconds.
`FORENSICS_PROGRESS_AFTER` sets another delay, such as `30s`, or `never`. Times are UTC.

| Exit code | Meaning |
|---|---|
| 0 | Answered, whatever the verdict |
| 1 | Could not answer, or `--check` could not see past a damaged file; one line names the cause and the way out |
| 2 | Wrong usage |
| 3 | `explain --check` found a cause |
| 130 | Stopped by Ctrl-C |

A reader that closes the pipe early, such as `head`, is no failure: a listing ends with 0, and any other command
finishes its work and gives its own code.

`explain --format json` follows [explanation.schema.json](../forensics/explanation.schema.json)."""

CAUSES_INTRO = """\
`forensics causes ID` prints an entry in the terminal. In a verdict, the names in braces are filled in. The fixes
here are each cause's general ones; most messages have a closer one in the [wording table](wording.md).
[diagnosis.md](diagnosis.md) says how a cause is tied to a run, and [extending.md](extending.md) how to add your own."""


def table(header, rows):
    lines = [" | ".join(cell.replace("|", "\\|") for cell in row) for row in (header, *rows)]
    return "\n".join([f"| {lines[0]} |", "|---" * len(header) + "|", *(f"| {line} |" for line in lines[1:])])


def text(words):
    return " ".join(words.split()).replace("<", "&lt;")


def commands_page():
    commands = typer.main.get_command(with_commands()).commands
    summaries = [(f"[`{name}`](#{name})", text(one.help.split("\n\n")[0])) for name, one in commands.items()]
    parts = ["# Commands", STAMP.format("forensics/cli/"), table(["Command", "Does"], summaries), COMMANDS_INTRO]
    for name, command in commands.items():
        parts += command_section(name, command)
    return parts


def command_section(name, command):
    arguments = [one.metavar for one in command.params if one.param_type_name == "argument"]
    parts = [f"## {name}", f"`{' '.join(['forensics', name, *arguments, '[OPTIONS]'])}`"]
    for paragraph in inspect.cleandoc(command.help).split("\n\n"):
        example = paragraph.removeprefix("Example: ")
        parts.append(f"```sh\n{example}\n```" if example != paragraph else text(paragraph))
    return [*parts, table(["Argument or option", "Meaning"], map(parameter_row, command.params))]


def parameter_row(parameter):
    if parameter.param_type_name == "argument":
        return f"`{parameter.metavar}`", text(parameter.help)
    choices = "|".join(getattr(parameter.type, "choices", ()))
    value = "" if parameter.is_flag else f" {choices or parameter.metavar or 'N'}"
    sentences = [
        parameter.help.removesuffix("."),
        parameter.required and "Required",
        parameter.default and f"Default: {parameter.default}",
        parameter.envvar and f"Also read from `{parameter.envvar}`",
    ]
    return f"`{', '.join(parameter.opts)}{value}`", text(". ".join(filter(None, sentences)) + ".")


def causes_page():
    causes = load_causes().causes
    index = [(cause.group, link(cause.id), text(cause.title)) for cause in causes]
    parts = ["# Causes", STAMP.format("queries/causes/"), CAUSES_INTRO, table(["Where", "Id", "What"], index)]
    for group in dict.fromkeys(cause.group for cause in causes):
        parts += [f"## {group}", *(part for one in causes if one.group == group for part in cause_section(one))]
    return parts


def link(cause_id):
    return f"[`{cause_id}`](#{cause_id})"


def cause_section(cause):
    parts = [f"### {cause.id}", f"**{text(cause.title)}.** {text(cause.explanation)}"]
    if cause.leads_to:
        parts.append(f"It can lead to {', '.join(map(link, cause.leads_to))}.")
    if cause.known_bug:
        parts.append(f"[Known bug]({cause.known_bug.url}) in ARC {cause.known_bug.versions}.")
    return [*parts, "\n".join(fix_item(*pair) for pair in labelled(cause.fix))]


def fix_item(label, step):
    warning = f" **Warning:** {text(step.warning)}" if step.warning else ""
    command = f"\n  ```sh\n  {step.command}\n  ```" if step.command else ""
    values = "\n" + textwrap.indent(f"```yaml\n{step.values}\n```", "  ") if step.values else ""
    return f"- **{label}:** {text(step.why)}{warning}{values}{command}"


def risks_page():
    risks, _ = load_risks({cause.id for cause in load_causes().causes})
    index = [(link(risk.id), text(risk.title), f"[`{risk.cause}`](causes.md#{risk.cause})") for risk in risks]
    before, after = Path(__file__).with_name("risks_page.md").read_text(encoding="utf-8").split("THE RISKS")
    parts = ["# Risks", STAMP.format("queries/risks/ and tests/risks_page.md"), before.strip()]
    parts += [table(["Id", "What", "Invites"], index), *(part for risk in risks for part in risk_section(risk))]
    return [*parts, after.strip()]


def risk_section(risk):
    steps = labelled([step.worded_for(ANY_VERSION) for step in risk.steps])
    sources = ", ".join(f"[{number}]({address})" for number, address in enumerate(risk.references, 1))
    about = f"**{text(risk.title)}.** {text(risk.explanation)} Sources: {sources}."
    return [f"### {risk.id}", about, "\n".join(fix_item(*pair) for pair in steps)]


PAGES = {"commands.md": commands_page, "causes.md": causes_page, "risks.md": risks_page}


def page(name):
    return "\n\n".join(PAGES[name]()) + "\n"


if __name__ == "__main__":
    for name in PAGES:
        (DOCS / name).write_text(page(name), encoding="utf-8")
