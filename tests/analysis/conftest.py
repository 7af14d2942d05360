import pytest

from forensics.analysis.digests import periods


@pytest.fixture
def hourly(monkeypatch):
    """Cuts even a small store as a busy fleet's is cut."""
    monkeypatch.setattr(periods, "MOST_SHARED_ROWS", 0)
