import json

from hypothesis import given
from hypothesis import strategies as st

from forensics.render.json_text import indented

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
)


@given(VALUES)
def test_it_reads_back_the_same(value):
    assert json.loads(indented(value)) == value


def test_only_a_list_of_numbers_differs_from_the_usual_layout():
    usual = {"a": [{"b": "\x1b", "c": []}, "d"], "e": {}}
    assert indented(usual) == json.dumps(usual, indent=1)
    assert indented({"run_ids": [1, 2]}) == '{\n "run_ids": [1, 2]\n}'
