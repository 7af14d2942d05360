import pytest

from forensics.store import sealing
from forensics.store.location import Store


@pytest.fixture
def store(tmp_path):
    return Store.at(str(tmp_path / "store"))


@pytest.fixture
def eager_sealing(monkeypatch):
    monkeypatch.setattr(sealing, "FAN_IN", 4)
    monkeypatch.setattr(sealing, "ROUND_SECONDS", 0.01)
    monkeypatch.setattr(sealing, "GRACE_SECONDS", 0.0)
