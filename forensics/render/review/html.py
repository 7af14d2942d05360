"""A review as one page that holds everything it needs."""

from collections.abc import Mapping

from forensics.render.review import charts, words
from forensics.render.tables import without_empty_columns
from forensics.render.templates import render
from forensics.review.whole import Review


def to_html(review: Review, *, links: Mapping[str, str] | None = None) -> str:
    """A page that is served has `links` to its neighbours, by their labels, and links its runs to their pages."""
    return render(
        "review.html.j2",
        styles=("page.css", "fleet.css", "review.css"),
        scripts=("controls.js",),
        review=review,
        links=links or {},
        words=words,
        charts=charts,
        without_empty_columns=without_empty_columns,
        data=None,
        today=None,
    )
