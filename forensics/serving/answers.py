"""The work that reads the store. Each function runs in a child process, so the server never loads the engine."""

import functools
from dataclasses import dataclass, replace
from datetime import timedelta

from forensics.explanation import map_text
from forensics.fleet import Fleet
from forensics.gathering.sources import Sources
from forensics.question import Question

NOTHING_STORED = "Nothing is stored yet. Run `forensics collect` on this store."
REVIEW_PERIODS = {1: "A day", 7: "A week", 30: "30 days"}


@dataclass(frozen=True)
class Asking:
    question: Question
    as_json: bool
    is_guest: bool
    reviewed_days: int | None = None  # a review of so many days is asked for, and no run


def answer(sources: Sources, asking: Asking) -> bytes:
    if asking.reviewed_days:
        return _review(sources, asking, timedelta(days=asking.reviewed_days))
    return answer_about_run(sources, asking)


def answer_about_run(sources: Sources, asking: Asking) -> bytes:
    """What `explain` prints as JSON or HTML."""
    from forensics.gathering.investigation import investigate
    from forensics.listings.answer import cleaned_answer
    from forensics.queries import read_query
    from forensics.redaction.output import for_output
    from forensics.render.html import to_html
    from forensics.render.json_text import indented
    from forensics.serving.guests import for_guest

    clean = functools.lru_cache(4096)(for_output(sources.redact))
    with investigate(replace(sources, offline=sources.offline or asking.is_guest), asking.question) as case:
        explanation, story = cleaned_answer(case, clean, with_every_line=asking.is_guest or not asking.as_json)
        if asking.is_guest:
            explanation, story = for_guest(explanation, story, dict(case.query(read_query("names_around")).rows))
    if asking.as_json:
        return f"{indented(explanation.to_json())}\n".encode(errors="replace")
    return to_html(explanation, story, home=None if asking.is_guest else "/").encode()


def _review(sources: Sources, asking: Asking, last: timedelta) -> bytes:
    """What `review` prints as JSON or HTML."""
    from forensics.gathering.investigation import investigate
    from forensics.redaction.output import for_output
    from forensics.render.json_text import indented
    from forensics.render.review.html import to_html
    from forensics.reviewing.reviewer import review_of

    with investigate(sources, asking.question) as case:
        review = map_text(review_of(case, last), functools.cache(for_output(sources.redact)))
    if asking.as_json:
        return f"{indented(review.to_json())}\n".encode(errors="replace")
    periods = {name: f"/review?days={days}" for days, name in REVIEW_PERIODS.items()}
    return to_html(review, links=periods | {"The fleet": "/"}).encode()


def look_at_fleet(sources: Sources, question: Question) -> Fleet:
    from forensics.analysis.fleet_now import fleet_now
    from forensics.redaction.output import for_output
    from forensics.store.location import Store

    return map_text(fleet_now(Store.at(sources.store), question), functools.cache(for_output(sources.redact)))
