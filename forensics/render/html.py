"""The verdict as one page that holds everything it needs, and that the browser keeps off the network."""

import base64
import hashlib
from collections.abc import Sequence
from importlib.resources import files

import jinja2

from forensics import __version__
from forensics.explanation import Explanation
from forensics.render import folding, wording
from forensics.render.bars import segments
from forensics.render.gist import condense, gist, short_source
from forensics.render.lookalikes import told_apart
from forensics.render.page_data import PageData
from forensics.render.terminal import inert
from forensics.story import StoryLine

_SCRIPTS = ("data.js", "log.js", "drawing.js", "timeline.js", "page.js")


def to_html(explanation: Explanation, story: Sequence[StoryLine]) -> str:
    """ASCII only, so that the page survives any shell's redirection."""
    script = "\n".join(map(_asset, _SCRIPTS))
    templates = jinja2.Environment(
        loader=jinja2.FunctionLoader(_asset),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: inert(value) if type(value) is str else value,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    templates.filters.update(gist=gist, condense=condense, short_source=short_source)
    templates.globals.update(
        explanation=explanation,
        today=explanation.as_of,
        data=PageData(explanation, story),
        wording=wording,
        folding=folding,
        segments=segments,
        told_apart=told_apart,
    )
    page = templates.get_template("page.html.j2").render(
        style=_asset("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        version=__version__,
    )
    return page.encode("ascii", "xmlcharrefreplace").decode() + "\n"


def _asset(name: str) -> str:
    return (files("forensics.render") / "page" / name).read_text(encoding="ascii")
