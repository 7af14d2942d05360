import sys
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from forensics.cli.answering import FOUND, AnonymizeOption, Format, cleaner
from forensics.cli.options import DataOptions, KubeOptions, LiveOption, SubjectOptions
from forensics.errors import ForensicsError
from forensics.progress import working

if TYPE_CHECKING:
    from forensics.explanation import Explanation
    from forensics.story import StoryLine


def explain(
    subject: SubjectOptions,
    data: DataOptions,
    kube: KubeOptions,
    live: LiveOption = False,
    output_format: Annotated[Format, typer.Option("--format", help="How to print the verdict.")] = Format.text,
    verbose: Annotated[
        bool, typer.Option("--verbose", help="Print all of the text verdict, not only what fits 24 rows.")
    ] = False,
    anonymize: AnonymizeOption = False,
    check: Annotated[
        bool,
        typer.Option(
            "--check", help="Exit 3 on a confirmed or likely cause; with no RUN, on one that has not recovered."
        ),
    ] = False,
) -> None:
    """Say why a run waited or failed, with proof and a fix. With no RUN, list the incidents.

    The text fits 24 rows of 80 columns, and its last line counts what did not fit. A step of a fix is shown whole or
    not at all. Where no cause is proven, the odd lines come first, each with who said it.

    Example: forensics explain https://github.com/acme/shop/actions/runs/17000000042
    """
    from forensics.cli.session import investigation
    from forensics.listings.answer import cleaned_answer

    with working("Reading the evidence"), investigation(data, subject, kube, live) as case:
        if not anonymize:  # a path or a bucket names people
            case.question = replace(case.question, data_flags=data.as_flags())
        clean = cleaner(case, data, anonymize)
        explanation, story = cleaned_answer(
            case, clean, with_story=output_format is Format.markdown, with_every_line=output_format is Format.html
        )
    _print(explanation, story, output_format, verbose)
    if check:
        _check(explanation, names_run=case.question.names_run)


def _check(explanation: "Explanation", *, names_run: bool) -> None:
    if any(one.confidence != "possible" and (names_run or one.state != "recovered") for one in explanation.findings):
        raise typer.Exit(FOUND)
    if any(gap.is_loss for gap in explanation.gaps):
        sys.stdout.flush()  # so that the answer comes first, where both streams go to one log
        raise ForensicsError("could not answer --check, since a damaged file may hide a fault; run `forensics status`")


def _print(explanation: "Explanation", story: "list[StoryLine]", output_format: Format, verbose: bool) -> None:
    if output_format is Format.json:
        from forensics.render.json_text import indented

        print(indented(explanation.to_json()))
    elif output_format is Format.text:
        from forensics.render.text import print_explanation

        print_explanation(explanation, verbose=verbose)
    else:
        from forensics.render.html import to_html
        from forensics.render.markdown import to_markdown

        render = to_html if output_format is Format.html else to_markdown
        sys.stdout.buffer.write(render(explanation, story).encode(errors="replace"))
