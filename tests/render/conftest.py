import pytest

from forensics.render.html import to_html
from forensics.render.text import print_explanation


@pytest.fixture
def shown(capsys, monkeypatch):
    def show(explanation, columns=80, verbose=False):
        monkeypatch.setenv("COLUMNS", str(columns))
        print_explanation(explanation, verbose=verbose)
        return capsys.readouterr().out

    monkeypatch.delenv("FORCE_COLOR", raising=False)
    return show


@pytest.fixture(scope="module")
def context(browser):
    return browser.new_context(viewport={"width": 1280, "height": 900})


@pytest.fixture
def opened(context, tmp_path):
    """Opens a page, and fails the test if it asks for anything or logs any error."""
    page = context.new_page()
    path = tmp_path / "page.html"
    trouble = []
    page.on("request", lambda request: request.is_navigation_request() or trouble.append(request.url))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: message.type != "error" or trouble.append(message.text))

    def open_page(explanation, lines):
        path.write_text(to_html(explanation, lines))
        page.goto(path.as_uri())
        return page

    yield open_page
    page.close()
    assert trouble == []
