"""Questions are bounded, shared and stopped."""

import asyncio
import os
import time
from functools import partial

import pytest
from starlette.exceptions import HTTPException

from forensics.children import in_child
from forensics.errors import ForensicsError
from forensics.gathering.sources import Sources
from forensics.question import Question
from forensics.serving import questions
from forensics.serving.answers import Asking
from forensics.store.location import Store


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
        asked = questions.Questions(Sources("store"))
        return await asyncio.gather(*(asked.answer(about(one)) for one in run_ids), return_exceptions=True)

    monkeypatch.setattr(questions, "in_child", slowly)
    assert (asyncio.run(ask([7] * 50)), at_once) == ([b"an answer"] * 50, [1])
    answers = asyncio.run(ask(range(1, 31)))
    assert answers.count(b"an answer") == questions.MOST_IN_LINE
    assert (answers[-1].status_code, max(at_once)) == (503, questions.MOST_AT_ONCE)


def test_a_question_that_takes_too_long_is_stopped(monkeypatch):
    monkeypatch.setattr(questions, "_LONGEST_SECONDS", 0.2)
    monkeypatch.setattr(questions, "in_child", lambda _: in_child(partial(time.sleep, 600)))
    with pytest.raises(HTTPException, match="504"):
        asyncio.run(questions.Questions(Sources("store")).answer(about(7)))


@pytest.mark.parametrize(
    ("work", "said"), [(partial(Store.at, "ftp://x"), "^'ftp://x' is not a store"), (os.abort, "killed")]
)
def test_a_childs_failure_is_one_line(work, said):
    with pytest.raises(ForensicsError, match=said):
        asyncio.run(in_child(work))
