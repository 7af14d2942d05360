"""Questions are bounded, shared and stopped."""

import asyncio
import os
import subprocess
import sys
import time
from functools import partial
from types import SimpleNamespace

import pytest
from starlette.exceptions import HTTPException

from forensics.children import in_child
from forensics.errors import ForensicsError
from forensics.gathering.sources import Sources
from forensics.question import Question
from forensics.serving import questions
from forensics.serving.answers import Asking
from forensics.serving.settings import Settings
from forensics.store.location import Store
from tests.lab.cluster import wait_for
from tests.serving.conftest import NoStore

HELD = SimpleNamespace(exists=lambda: True)  # a store that holds rows


def about(run_id):
    return Asking(Question(run_id=run_id), as_json=True, is_guest=False)


def test_equal_questions_share_an_answer_and_too_many_are_turned_away(monkeypatch):
    begun, at_once = [], []

    async def slowly(work):
        begun.append(work)
        at_once.append(len(begun))
        await asyncio.sleep(0.01)
        begun.remove(work)
        return b"an answer"

    async def ask(run_ids):
        asked = questions.Questions(HELD, Sources("store"))
        return await asyncio.gather(*(asked.answer(about(one)) for one in run_ids), return_exceptions=True)

    monkeypatch.setattr(questions, "in_child", slowly)
    assert (asyncio.run(ask([7] * 50)), at_once) == ([b"an answer"] * 50, [1])
    answers = asyncio.run(ask(range(1, 31)))
    assert answers.count(b"an answer") == questions.MOST_IN_LINE
    assert (answers[-1].status_code, max(at_once)) == (503, questions.MOST_AT_ONCE)


def test_an_answer_has_all_that_was_stored_before_it_was_asked_for(monkeypatch):
    rows = []

    async def slowly(work):
        seen = len(rows)
        await asyncio.sleep(0.05)
        return seen

    async def story():
        asked, askers = questions.Questions(HELD, Sources("store")), []
        for number in range(20):
            rows.append(number)
            askers.append(asyncio.create_task(asked.answer(about(7))))
            await asyncio.sleep(0.005)
        return await asyncio.gather(*askers)

    monkeypatch.setattr(questions, "in_child", slowly)
    assert all(seen > number for number, seen in enumerate(asyncio.run(story())))


def test_a_question_that_a_stopping_server_cancels_is_told_to_ask_again(visitor, monkeypatch):
    async def cancelled(*_):
        raise asyncio.CancelledError

    monkeypatch.setattr(NoStore, "answer", cancelled)
    answer = visitor(Settings()).get("/api/runs/7")
    assert (answer.status_code, answer.json()) == (503, {"error": "The server is stopping. Ask again soon."})


def test_an_empty_store_is_no_fault_of_the_server(tmp_path):
    with pytest.raises(HTTPException, match="404: Nothing is stored yet"):
        asyncio.run(questions.Questions(Store.at(str(tmp_path)), Sources(str(tmp_path))).answer(about(7)))


def test_a_child_ends_with_a_parent_that_is_killed_and_leaves_nothing(tmp_path):
    work = "import tempfile, time; tempfile.mkstemp(); time.sleep(100)"
    program = "import asyncio, functools, sys; from forensics.children import in_child; "
    program += "asyncio.run(in_child(functools.partial(exec, sys.argv[1])))"
    (scratch := tmp_path / "scratch").mkdir()
    with subprocess.Popen([sys.executable, "-c", program, work], env=os.environ | {"TMPDIR": str(scratch)}) as parent:
        wait_for(lambda: list(scratch.glob("*/*")), every=0.02)
        parent.kill()
    wait_for(lambda: not list(scratch.iterdir()), every=0.02)


def test_a_question_that_takes_too_long_is_stopped(monkeypatch):
    monkeypatch.setattr(questions, "_LONGEST_SECONDS", 0.2)
    monkeypatch.setattr(questions, "in_child", lambda _: in_child(partial(time.sleep, 600)))
    with pytest.raises(HTTPException, match="504"):
        asyncio.run(questions.Questions(HELD, Sources("store")).answer(about(7)))


@pytest.mark.parametrize(
    ("work", "said"), [(partial(Store.at, "ftp://x"), "^'ftp://x' is not a store"), (os.abort, "killed")]
)
def test_a_childs_failure_is_one_line(work, said):
    with pytest.raises(ForensicsError, match=said):
        asyncio.run(in_child(work))
