"""The routes that show the fleet and its runs. A request names a run or a period, and nothing to read or fetch."""

import re
from dataclasses import replace
from urllib.parse import urlencode

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from forensics.github.reference import parse_repository, parse_run
from forensics.question import Question
from forensics.serving.access import Access
from forensics.serving.answers import REVIEW_PERIODS, Asking
from forensics.serving.lookout import Lookout
from forensics.serving.questions import Questions

_ID = re.compile(r"[1-9][0-9]{0,17}")
_ATTEMPT = re.compile(r"[1-9][0-9]{0,8}")


class Pages:
    def __init__(self, access: Access, lookout: Lookout, questions: Questions, question: Question) -> None:
        """`question` holds what all questions share, such as the cluster and the rules."""
        self._access, self._lookout, self._questions, self._question = access, lookout, questions, question

    @property
    def routes(self) -> list[Route]:
        return [
            Route("/", self._fleet),
            Route("/runs", self._pasted),
            Route("/runs/{run}", self._run),
            Route("/jobs/{job}", self._run),
            Route("/api/runs/{run}", self._run),
            Route("/review", self._review),
            Route("/api/review", self._review),
        ]

    async def _fleet(self, request: Request) -> Response:
        self._access.check_member(request)
        return HTMLResponse(await self._lookout.page())

    async def _pasted(self, request: Request) -> Response:
        """The URL's host is dropped. Which GitHub is asked is the server's setting, and never a visitor's."""
        self._access.check_member(request)
        try:
            run = parse_run(request.query_params.get("run", ""))
        except ValueError as error:
            raise HTTPException(400, f"{error}.") from None
        path = f"/runs/{run.run_id}" if run.run_id else f"/jobs/{run.job_id}"
        known = {"repo": run.repository, "attempt": run.attempt, "job": run.run_id and run.job_id}
        query = urlencode({name: value for name, value in known.items() if value}, safe="/")
        return RedirectResponse(f"{path}?{query}".rstrip("?"), 303)

    async def _run(self, request: Request) -> Response:
        run_id = _number(request.path_params.get("run"), _ID, "a run's id")
        is_guest = self._access.is_guest(request, run_id)
        question = replace(self._question, run_id=run_id)
        question = replace(question, data_flags=()) if is_guest else _narrowed(question, request)
        return await self._answer(Asking(question, _wants_json(request), is_guest))

    async def _review(self, request: Request) -> Response:
        self._access.check_member(request)
        days = request.query_params.get("days", "7")
        if days not in map(str, REVIEW_PERIODS):
            raise HTTPException(400, f"days must be one of {', '.join(map(str, REVIEW_PERIODS))}.")
        return await self._answer(Asking(self._question, _wants_json(request), is_guest=False, reviewed_days=int(days)))

    async def _answer(self, asking: Asking) -> Response:
        answer = await self._questions.answer(asking)
        return Response(answer, media_type="application/json" if asking.as_json else "text/html")


def _wants_json(request: Request) -> bool:
    return request.url.path.startswith("/api/")


def _narrowed(question: Question, request: Request) -> Question:
    given = request.query_params
    return replace(
        question,
        job_id=_number(request.path_params.get("job", given.get("job")), _ID, "a job's id"),
        attempt=_number(given.get("attempt"), _ATTEMPT, "an attempt's number"),
        repository=_repository(given["repo"]) if "repo" in given else None,
    )


def _number(text: str | None, shape: re.Pattern[str], what: str) -> int | None:
    if text is not None and not shape.fullmatch(text):
        raise HTTPException(404, f"That is not {what}. Paste the run's URL into the box on the fleet's page.")
    return None if text is None else int(text)


def _repository(text: str) -> str:
    try:
        if parse_repository(text) == (None, text):
            return text
    except ValueError:
        pass
    raise HTTPException(400, "That is not a repository. Write it as repo=OWNER/REPO.")
