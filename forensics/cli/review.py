import sys
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from forensics.cli.answering import FOUND, AnonymizeOption, Format, cleaner
from forensics.cli.options import DataOptions, KubeOptions, LiveOption, ScopeOptions
from forensics.errors import ForensicsError
from forensics.progress import working

if TYPE_CHECKING:
    from forensics.review.whole import Review


def review(
    scope: ScopeOptions,
    data: DataOptions,
    kube: KubeOptions,
    live: LiveOption = False,
    output_format: Annotated[Format, typer.Option("--format", help="How to print the review.")] = Format.text,
    verbose: Annotated[bool, typer.Option("--verbose", help="Print every row of the text, and every step.")] = False,
    anonymize: AnonymizeOption = False,
    check: Annotated[
        bool, typer.Option("--check", help="Exit 3 on a confirmed or likely risk in the settings.")
    ] = False,
) -> None:
    """Say where the waiting went, what to change first, and which settings invite a fault.

    It covers all the data, or the window that you give, which it compares with the period before. --from also takes
    Helm values files and the output of helm template, so --check can run on a pull request.

    Example: forensics review --since 7d
    """
    from forensics.cli.session import investigation
    from forensics.explanation import map_text
    from forensics.reviewing.reviewer import review_of

    with working("Reading the evidence"), investigation(data, scope, kube, live, lists_jobs=True) as case:
        if not anonymize:  # a path or a bucket names people
            case.question = replace(case.question, data_flags=data.as_flags())
        elif case.question.unread_files:
            case.question = replace(case.question, unread_files=("a file that is named without --anonymize",))
        found = map_text(review_of(case), cleaner(case, data, anonymize, with_settings=True))
        is_damaged = bool(case.reading.damaged)
    _print(found, output_format, verbose)
    if check:
        _check(found, is_damaged=is_damaged)


def _check(found: "Review", *, is_damaged: bool) -> None:
    if any(risk.confidence != "possible" for risk in found.risks.found):
        raise typer.Exit(FOUND)
    sys.stdout.flush()  # so that the answer comes first, where both streams go to one log
    if not found.risks.is_complete:
        raise ForensicsError(
            "could not answer --check, since a file could not be used; correct the one that the notes name, "
            "or leave it out"
        )
    if not found.risks.examined:
        raise ForensicsError(
            "could not answer --check, since no settings of ARC were found; pass --from with a values file, "
            "the output of helm template, or the objects"
        )
    if is_damaged:
        raise ForensicsError(
            "could not answer --check, since a damaged file may hide a setting; run `forensics status`"
        )


def _print(found: "Review", output_format: Format, verbose: bool) -> None:
    if output_format is Format.json:
        from forensics.render.json_text import indented

        print(indented(found.to_json()))
    elif output_format is Format.text:
        from forensics.render.review.text import print_review

        print_review(found, verbose=verbose)
    else:
        from forensics.render.review.html import to_html
        from forensics.render.review.markdown import to_markdown

        render = to_html if output_format is Format.html else to_markdown
        sys.stdout.buffer.write(render(found).encode(errors="replace"))
