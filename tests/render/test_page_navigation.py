"""Finding one's way on a page about several scale sets, in headless Chromium."""

from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from tests.render.browsing import chosen, point
from tests.render.examples import diagnosed, empty, finding, fleet, fleet_story, story, story_line

pytestmark = pytest.mark.services

PHONE = {"width": 390, "height": 844}


@pytest.fixture
def page(opened):
    return opened(fleet(), fleet_story())


@pytest.fixture
def server(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as serving:
        Thread(target=serving.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{serving.server_port}"
        serving.shutdown()


def state(page):
    """What the controls show, and what they have done to the page."""
    return page.evaluate(
        """() => [
            ...["scale-set", "search", "kind", "weight"].map((id) => byId(id).value), byId("in-view").checked,
            ...["h1", "#count", "#range", "#detail"].map((selector) => document.querySelector(selector).textContent),
        ]"""
    )


def lanes(page):
    return page.evaluate("timeline.lanes.map((lane) => lane.name)")


@pytest.mark.parametrize("is_served", [False, True])
def test_each_step_has_an_address_that_a_reload_back_and_forward_keep(page, server, is_served):
    if is_served:
        page.goto(f"{server}/page.html?token=a.b")
    start, states = page.url, [state(page)]
    for step in (
        lambda: page.select_option("#scale-set", "ci/deploy"),
        lambda: page.locator("#search").press_sequentially("secret"),
        lambda: page.select_option("#weight", label="Evidence"),
        lambda: page.locator(".row").nth(3).click(),
        lambda: page.click("#zoom-in"),
        lambda: page.check("#in-view"),
    ):
        step()
        assert state(page) != states[-1]
        states.append(state(page))
    assert page.url.startswith(f"{start}#scale-set=ci/deploy&search=secret&show=cited")
    page.reload()
    assert state(page) == states[-1]
    for earlier in reversed(states[:-1]):
        page.go_back()
        assert state(page) == earlier
    page.go_forward()
    assert state(page) == states[1]


def test_a_link_finds_its_line_on_a_page_that_has_gained_lines(page, opened):
    page.locator(".row", has_text="10:00:42").click()
    link = page.url
    opened(fleet(), [story_line(-5, "An earlier line"), *fleet_story()])
    page.goto(link)
    expect(chosen(page)).to_contain_text("10:00:42.000runner-a")
    expect(chosen(page)).to_be_in_viewport()


def test_a_garbled_or_outdated_address_gives_the_whole_page(page):
    start, whole = page.url, state(page)
    for fragment in ("%%%&&=", "timeline", "from=9&to=x&show=__proto__&component=job-pod", "scale-set=gone&line=x:1"):
        page.goto(f"{start}#{fragment}")
        assert state(page) == whole
    expect(page.locator("#outdated")).to_contain_text("a scale set and a line")


def test_a_scale_set_narrows_the_whole_page(page):
    whole = page.inner_text("body")
    expect(page.locator("#scale-set")).to_be_in_viewport()
    page.select_option("#scale-set", "ci/deploy")
    expect(page.locator("h1")).to_have_text("The secret of ci/deploy came late.")
    expect(page.locator("header")).to_contain_text("min 1, max 2")
    expect(page.get_by_text("Fix now")).to_be_visible()
    assert "ci/build" not in page.inner_text("#explorer") + page.inner_text("#causes .columns > div")
    expect(page.locator("#unclaimed, .caveats code")).to_have_count(0)
    assert lanes(page) == ["secret-unavailable", "ship", "controller", "Kubernetes"]
    assert page.evaluate("timeline.gaps") == []

    page.select_option("#scale-set", "ci/docs")
    expect(page.locator("header.healthy h1")).to_have_text("Every job of ci/docs started normally.")
    expect(page.locator(".cause")).to_have_count(0)
    expect(page.locator(".wait")).to_contain_text(["publish"])
    page.select_option("#scale-set", "")
    assert page.inner_text("body") == whole


def test_a_fault_of_the_controller_stays_without_what_it_did_to_others(opened):
    crash = finding(cause="controller-crashed", scale_set=None, is_shared=True, summary="It crashed.", evidence=[])
    page = opened(replace(fleet(), findings=[crash, fleet().findings[1]]), fleet_story())
    expect(page.locator(".consequence")).to_have_count(1)
    page.select_option("#scale-set", "ci/docs")
    expect(page.locator("h1")).to_have_text("It crashed.")
    expect(page.locator(".cause")).to_have_count(1)
    expect(page.locator(".consequence")).to_have_count(0)
    assert lanes(page)[0] == "controller-crashed"


def test_bars_and_quotes_open_lines_of_their_own_scale_set_and_keep_the_filters(page):
    page.locator("canvas").click(position=point(page, "publish ci/docs", 10))
    expect(chosen(page)).to_contain_text("Created a pod")
    page.select_option("#scale-set", "ci/deploy")
    page.fill("#search", "secret")
    page.locator("canvas").click(position=point(page, "ship ci/deploy", 50))
    expect(page.locator("#detail-facts")).to_contain_text("controller.log:120 · ci/deploy")
    assert state(page)[:2] == ["ci/deploy", "secret"]
    page.locator(".quote", has_text="replicas").click()
    expect(page.locator("#detail-facts")).to_contain_text("watch/sets.jsonl:4 · ci/deploy")
    assert state(page)[:2] == ["ci/deploy", ""]


def test_search_finds_whatever_a_row_shows_and_says_when_nothing_does(page):
    for words, count in (("Failed: no", 18), ("10:02:51.000", 1), ("ci/docs", 1), ("gave-up", 1), ("log:7", 1)):
        page.fill("#search", words)
        expect(page.locator("#count")).to_have_text(f"{count} of 30 lines")
    page.click(".row")
    page.fill("#search", "zebra")
    expect(page.locator("#no-match")).to_contain_text("No line matches “zebra”.")
    expect(page.locator("#detail")).to_have_text("")
    page.click("#clear")
    expect(page.locator("#count")).to_have_text("30 of 30 lines")


def test_only_filters_that_hold_something_are_offered(page, opened):
    page.select_option("#scale-set", "ci/deploy")
    expect(page.locator("#kind option")).to_have_text(["Every component", "Controller", "Kubernetes"])
    opened(empty(), [story_line(0, "pasted", time=None, lane="unknown", scale_set=None, level=None)])
    expect(page.locator("select:visible, #in-view:visible, #zoom-in:visible, .legend:visible")).to_have_count(0)
    expect(page.locator(".row")).to_contain_text("pasted")


def test_the_evidence_filter_has_every_repeat(page):
    page.select_option("#weight", label="Evidence")
    page.fill("#search", "no secret")
    expect(page.locator("#count")).to_have_text("17 of 30 lines")


def test_only_an_ongoing_incident_is_filled_red(page):
    def is_red(lane):
        pixel = "({x, y}) => [...timeline.drawing.pen.getImageData(x, y - 5, 1, 1).data]"
        red, green, _, _ = page.evaluate(pixel, point(page, lane, 87))
        return red > green + 20

    assert is_red("runner-exits-early ci/build")
    assert not is_red("secret-unavailable ci/deploy")
    expect(page.locator('.cause[data-state="recovered"]')).to_contain_text("The secret came late")


def test_zooming_moves_no_button_and_its_keys_outlive_a_click(page):
    page.locator("footer").scroll_into_view_if_needed()
    place = page.locator("#zoom-in").bounding_box()
    for _ in range(9):
        page.mouse.click(place["x"] + 5, place["y"] + 5)
        assert page.locator("#zoom-in").bounding_box() == place
    page.keyboard.press("0")
    whole = page.inner_text("#range")
    page.locator("canvas").click(position=point(page, "controller", 171))
    page.keyboard.press("+")
    expect(page.locator("#range")).not_to_have_text(whole)


def test_reset_shows_what_came_long_before_the_run_too(opened):
    page = opened(diagnosed(), [story_line(-3600, "An hour before"), *story()])
    expect(page.locator("#range")).to_contain_text("09:59:52 to 10:04:07")
    page.click("#zoom-reset")
    expect(page.locator("#range")).to_contain_text("08:58:04 to 10:05:55")


def test_a_phone_shows_the_fix_first_and_the_lanes_by_their_whole_names(page, opened):
    page.set_viewport_size(PHONE)
    drawn = page.evaluate(
        """() => {
            const texts = [];
            timeline.drawing.pen.fillText = (text) => texts.push(text);
            timeline.update();
            return texts;
        }"""
    )
    assert {"runner-exits-early", "secret-unavailable", "ci/deploy", "controller"} <= set(drawn)
    opened(diagnosed(), story())
    expect(page.locator("#causes .steps li").first).to_be_in_viewport(ratio=1)


def test_a_quote_can_be_selected_without_leaving_it(page):
    quote = page.locator(".quote code").first
    box = quote.bounding_box()
    page.mouse.move(box["x"], box["y"] + 5)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"], box["y"] + 5)
    page.mouse.up()
    assert page.evaluate("String(getSelection())") == "Must not run with sudo"
    page.click("h1")
    quote.dblclick(position={"x": 5, "y": 5})
    page.wait_for_timeout(400)
    assert page.evaluate("[String(getSelection()), scrollY]") == ["Must", 0]
    page.locator(".quote").first.press("Enter")
    expect(page.locator("#log")).to_be_focused()
