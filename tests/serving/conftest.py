import json

import pytest
from starlette.testclient import TestClient

from forensics.question import Question
from forensics.serving.access import Access
from forensics.serving.app import web_app
from forensics.serving.links import Links
from forensics.serving.metrics import Figures
from forensics.serving.pages import Pages
from tests.lab.serving import ServeProcess

KEY = "k" * 32


class NoStore:
    """Stands in for the lookout and the questions, and answers with what it was asked."""

    fleet = None

    async def page(self):
        return b"the fleet"

    async def answer(self, asking):
        asked = {name: getattr(asking.question, name) for name in ("run_id", "job_id", "attempt", "host", "repository")}
        return json.dumps({name: value for name, value in asked.items() if value} | {"guest": asking.is_guest}).encode()


@pytest.fixture
def visitor():
    """A client of the routes alone, in this process."""

    def of(settings, webhooks=None):
        access, store = Access(settings, Links(settings, KEY)), NoStore()
        pages, figures = Pages(access, store, store, Question()), Figures(store, webhooks, None)
        app = web_app(settings, KEY, access, pages, webhooks, figures)
        return TestClient(app, base_url=settings.public_url or "http://localhost:8080", follow_redirects=False)

    return of


@pytest.fixture
def serve():
    started = []

    def start(store, *arguments, **variables):
        started.append(ServeProcess(store, *arguments, **variables))
        return started[-1]

    yield start
    for one in started:
        one.kill()
