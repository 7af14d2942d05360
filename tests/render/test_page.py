"""The HTML page in headless Chromium."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.render.browsing import chosen, point
from tests.render.examples import HOSTILE, LONG_COMMAND, diagnosed, empty, hostile, story, story_line

pytestmark = pytest.mark.services


def test_there_is_a_lane_for_each_incident_job_component_and_attempt(opened):
    page = opened(diagnosed(), story())
    expect(page.locator("h1")).to_be_in_viewport()
    assert page.evaluate("timeline.lanes.map((lane) => `${lane.name} ${lane.note}`.trim())") == [
        *("runner-exits-early", "backoff-exhausted", "compile", "GitHub", "controller", "listener ci/build"),
        *(f"runner-a #{attempt}" for attempt in range(1, 7)),
    ]
    page.locator("canvas").hover(position=point(page, "controller", 115))
    expect(page.locator("#tip")).to_contain_text("the log was rotated")


@pytest.mark.parametrize(
    ("lane", "second", "expected"),
    [("runner-a #3", 72, "10:01:12"), ("controller", 50, "something odd"), ("backoff-exhausted", 200, "5 times")],
)
def test_a_click_on_the_timeline_opens_that_line(opened, lane, second, expected):
    page = opened(diagnosed(), story())
    page.locator("canvas").click(position=point(page, lane, second))
    expect(chosen(page)).to_contain_text(expected)
    expect(chosen(page)).to_be_in_viewport()


def test_a_click_on_evidence_opens_its_line_even_when_a_filter_hid_it(opened):
    page = opened(diagnosed(), story())
    page.fill("#search", "next message")
    page.click("#unclaimed summary")
    page.click("#unclaimed .quote")
    expect(chosen(page)).to_contain_text("something odd")
    expect(page.locator("#detail")).to_contain_text("controller.log:3")


def test_search_and_filters(opened):
    page = opened(diagnosed(), story())
    for words, count in (("SUDO must", 6), (".*", 0), ("", 10)):
        page.fill("#search", words)
        expect(page.locator(".row")).to_have_count(count)
    page.select_option("#kind", "controller")
    expect(page.locator(".row")).to_have_count(2)
    page.select_option("#weight", label="Evidence")
    expect(page.locator("#count")).to_have_text("1 of 10 lines")


def test_a_drag_zooms_and_the_log_can_follow(opened):
    page = opened(diagnosed(), story())
    page.check("#in-view")
    start, end = (point(page, "controller", second) for second in (40.5, 80.5))
    page.locator("canvas").drag_to(page.locator("canvas"), source_position=start, target_position=end)
    expect(page.locator("#range")).to_contain_text("10:00:40 to 10:01:20")
    expect(page.locator(".row")).to_have_count(3)
    page.click("#zoom-reset")
    expect(page.locator(".row")).to_have_count(10)


def test_the_keyboard_alone_reaches_any_line(opened):
    page = opened(diagnosed(), story())

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    press("Tab", "Enter", "ArrowUp", "ArrowUp", "ArrowRight")
    expect(chosen(page)).to_contain_text("5 times")
    whole = page.inner_text("#range")
    press("+")
    expect(page.locator("#range")).not_to_have_text(whole)
    press("0", "Enter", "Home", "ArrowDown")
    expect(chosen(page)).to_contain_text("Getting next message")
    press("/", "o", "d", "d", "Enter")
    expect(chosen(page)).to_contain_text("something odd")


def test_the_theme_follows_the_system_and_the_button(opened):
    page = opened(diagnosed(), story())
    brightness = "document.querySelector('canvas').getContext('2d').getImageData(2, 2, 1, 1).data[0]"
    assert page.evaluate(brightness) > 200
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(14, 17, 22)")
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert page.evaluate(brightness) < 50
    page.click("#theme")
    assert page.evaluate(brightness) > 200


def test_copy_takes_the_whole_command(opened):
    page = opened(diagnosed(), story())
    page.locator("#causes .copy").last.click()
    expect(page.locator("#causes .copy").last).to_have_text("Copied")
    page.focus("#search")
    page.keyboard.press("ControlOrMeta+v")
    expect(page.locator("#search")).to_have_value(LONG_COMMAND)


def test_100000_lines_are_all_there_but_only_a_screenful_is_in_the_document(opened):
    pods = ({"lane": "runner", "pod": f"pod-{number // 50}", "line": number} for number in range(100_000))
    page = opened(diagnosed(), [story_line(one["line"] / 500, f"line {one['line']}.", **one) for one in pods])
    assert page.evaluate("document.querySelectorAll('*').length") < 600
    page.fill("#search", "99999.")
    expect(page.locator(".row")).to_have_text(["10:03:19.998pod-1999INFOline 99999."])


def test_hostile_text_is_shown_and_never_run(opened):
    page = opened(hostile(), [story_line(0, HOSTILE, source=HOSTILE, pod=HOSTILE, lane="runner", scale_set=HOSTILE)])
    page.locator(".row").first.click()
    expect(page.locator("#detail-text")).to_contain_text("<script>window.hacked=1</script>")
    expect(page.locator("h1")).to_contain_text("<img src=")
    assert page.evaluate("[window.hacked, document.images.length, document.links.length]") == [None, 0, 1]


def test_lines_with_no_time_are_still_in_the_log(opened):
    page = opened(empty(), [replace(line, time=None) for line in story()])
    expect(page.locator("#timeline")).to_be_hidden()
    page.locator(".row").last.click()
    expect(page.locator("#detail-facts")).to_have_text("controller.log:7 · ci/build · gave-up")


def test_an_answer_with_no_lines_has_only_its_next_steps(opened):
    page = opened(empty(), [])
    expect(page.locator("#explorer")).to_be_hidden()
    expect(page.locator(".command pre")).to_have_text("forensics collect --once")


def test_a_phone_needs_no_sideways_scrolling(opened):
    page = opened(diagnosed(), story())
    page.set_viewport_size({"width": 380, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 380
