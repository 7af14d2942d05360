"""The page as text. test_page.py drives it in a browser."""

from dataclasses import replace
from html.parser import HTMLParser

from forensics.explanation import map_text
from forensics.render.html import to_html
from forensics.render.page_data import PageData
from tests.render.examples import HOSTILE, VALUES, diagnosed, hostile, story, story_line, unexplained, with_values


def tags(page):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, [name for name, _ in attributes]))
    parser.feed(page)
    return found


def test_hostile_text_adds_no_tag_or_attribute():
    page = to_html(hostile(), [story_line(0, HOSTILE, source=HOSTILE, pod=HOSTILE, lane="runner")])
    assert tags(page) == tags(to_html(map_text(hostile(), lambda _: "word"), []))
    assert page.isascii()
    assert "\x1b" not in page


def test_evidence_opens_the_line_of_its_own_attempt():
    evidence = replace(diagnosed().findings[0].evidence[0], pod_uid="uid-4")
    assert story()[PageData(diagnosed(), story()).place_of(evidence)].pod_uid == "uid-4"


def test_evidence_that_the_story_lacks_is_added_to_the_log():
    data = PageData(diagnosed(), [])
    evidence = diagnosed().findings[1].evidence[0]
    assert data.to_json()["text"][data.place_of(evidence)] == evidence.text


def test_values_and_their_command_are_copied_apart():
    page = to_html(with_values(), [])
    assert page.index(f"<pre>{VALUES}</pre><button") < page.index("<pre>helm upgrade")


def test_odd_lines_lead_only_where_there_is_no_cause():
    page = to_html(unexplained(), [])
    assert page.index("<b>dockerd</b>") < page.index("Next steps")
    assert "<dt>" not in page
    page = to_html(diagnosed(), [])
    assert page.index('id="causes"') < page.index('id="unclaimed"')


def test_only_a_page_with_a_home_links_to_the_fleet():
    assert 'href="/?a=1&amp;b=&#34;">The fleet</a>' in to_html(diagnosed(), [], home='/?a=1&b="')
    assert "The fleet" not in to_html(diagnosed(), [])
