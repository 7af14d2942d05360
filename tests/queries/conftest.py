import pytest

from tests.queries.scenario import Scenario


@pytest.fixture
def scenario(tmp_path):
    return Scenario(tmp_path)
