"""The work that reads the store. Each function runs in a child process, so the server never loads the engine."""

import functools
from dataclasses import dataclass, replace

from forensics.explanation import map_text
from forensics.fleet import Fleet
from forensics.gathering.sources import Sources
from forensics.question import Question

NOTHING_STORED = "Nothing is stored yet. Run `forensics collect` on this store."


@dataclass(frozen=True)
class Asking:
    question: Question
    as_json: bool
    is_guest: bool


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


def look_at_fleet(sources: Sources, question: Question) -> Fleet:
    from forensics.analysis.fleet_now import fleet_now
    from forensics.redaction.output import for_output
    from forensics.store.location import Store

    return map_text(fleet_now(Store.at(sources.store), question), functools.cache(for_output(sources.redact)))
