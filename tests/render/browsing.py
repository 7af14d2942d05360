"""Finding things on the HTML page."""


def point(page, lane, second):
    """Where on the canvas a lane is at that second of the example."""
    return page.evaluate(
        """([name, second]) => ({
            x: timeline.x(data.window[0] + second * 1000),
            y: AXIS + LANE * (0.5 + timeline.lanes.findIndex((lane) => `${lane.name} ${lane.note}`.trim() === name)),
        })""",
        [lane, second],
    )


def chosen(page):
    return page.locator('.row[aria-selected="true"]')
