"""What every HTML page is made with: the templates, their words, and the files that they inline."""

import base64
import hashlib
from functools import cache
from importlib.resources import files

import jinja2

from forensics import __version__
from forensics.render import folding, wording
from forensics.render.bars import segments
from forensics.render.gist import condense, gist, short_source
from forensics.render.lookalikes import told_apart
from forensics.render.terminal import inert


def render(template: str, *, styles: tuple[str, ...], scripts: tuple[str, ...], **known: object) -> str:
    """ASCII only, so that a page survives any shell's redirection. Macros can see `known` too."""
    script = "\n".join(map(_asset, scripts))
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
    templates.globals.update(known, wording=wording, folding=folding, segments=segments, told_apart=told_apart)
    page = templates.get_template(template).render(
        style="\n".join(map(_asset, styles)),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        version=__version__,
    )
    return page.encode("ascii", "xmlcharrefreplace").decode() + "\n"


@cache
def _asset(name: str) -> str:
    return (files("forensics.render") / "page" / name).read_text(encoding="ascii")
