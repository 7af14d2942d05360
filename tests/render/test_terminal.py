import subprocess
import sys
import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from forensics.render.terminal import inert, warn
from tests.conftest import ROOT


@given(st.text(st.characters(max_codepoint=0x2100) | st.sampled_from("\x1b\x9b\r\u202e\ud800")))
def test_no_control_character_survives(text):
    assert not [one for one in inert(text) if unicodedata.category(one) in ("Cc", "Cs", "Zl") and one not in "\t\n"]


def test_controls_are_spelled_out_and_other_text_is_kept():
    assert inert("\x1b[2Ja\rb\u202e\tçà 日本\n") == "\\x1b[2Ja\\rb\\u202e\tçà 日本\n"


def test_a_warning_is_one_line_on_stderr(capsys):
    warn("first\nsecond\x07")
    assert capsys.readouterr() == ("", "first second\\x07\n")


def test_importing_it_is_cheap():
    program = "import sys, forensics.render.terminal; print({'rich', 'jinja2', 'polars', 'duckdb'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True, cwd=ROOT) == "set()\n"
