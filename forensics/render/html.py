"""The verdict as one page that holds everything it needs, and that the browser keeps off the network."""

from collections.abc import Sequence

from forensics.explanation import Explanation
from forensics.render.page_data import PageData
from forensics.render.page_views import PageViews
from forensics.render.templates import render
from forensics.story import StoryLine

_SCRIPTS = (
    *("controls.js", "data.js", "address.js", "views.js", "filters.js"),
    *("log.js", "drawing.js", "timeline.js", "page.js"),
)


def to_html(explanation: Explanation, story: Sequence[StoryLine], *, home: str | None = None) -> str:
    """`home` is the address of the fleet's page, where there is one."""
    return render(
        "page.html.j2",
        styles=("page.css",),
        scripts=_SCRIPTS,
        explanation=explanation,
        today=explanation.as_of,
        data=PageData(explanation, story),
        views=PageViews(explanation),
        home=home,
    )
