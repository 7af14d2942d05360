"""CI runs a fixed part of each long sweep, and FORENSICS_TEST_EVERYTHING=1 runs all of it."""

import os

import pytest

EVERYTHING = os.environ.get("FORENSICS_TEST_EVERYTHING") == "1"


def only_with_everything(*values):
    """A case of a parametrized test that repeats what its other cases show, on other data."""
    return pytest.param(*values, marks=pytest.mark.skipif(not EVERYTHING, reason="needs FORENSICS_TEST_EVERYTHING=1"))
