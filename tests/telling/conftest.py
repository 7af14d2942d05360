import os

import pytest
from apprise import URLBase

from tests.telling.servers import Chat


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(URLBase, "throttle", lambda *_, **__: None)
    monkeypatch.setattr("forensics.github.checks._SECONDS_BETWEEN_WRITES", 0)
    monkeypatch.setattr("forensics.telling.teller._PATIENCE_SECONDS", 60)
    monkeypatch.setattr(os, "fsync", lambda _: None)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def chat():
    with Chat() as server:
        yield server
