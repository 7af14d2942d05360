import pytest

from tests.queries.scenario import Scenario
from tests.queries.sharing import findings_of_each
from tests.sweeps import EVERYTHING


@pytest.fixture
def scenario(tmp_path):
    return Scenario(tmp_path)


@pytest.fixture
def findings(paste, scenario, request):
    """The findings for the test's parameter `paste`. A module's pastes share a store, unless everything is to run."""
    if not EVERYTHING:
        return request.getfixturevalue("findings_by_paste")[paste]
    scenario.write("paste.txt", 0, paste)
    return scenario.explain().findings


@pytest.fixture(scope="module")
def findings_by_paste(request, tmp_path_factory):
    tests = [test for test in request.session.items if test.path == request.path and "findings" in test.fixturenames]
    return findings_of_each([test.callspec.params["paste"] for test in tests], tmp_path_factory.mktemp("pastes"))
