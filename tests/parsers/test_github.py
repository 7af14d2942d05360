import json
from datetime import datetime

from tests.importer.recording import pick

URL = "https://ghe.example.org/acme/shop/actions/runs/17000000042"


def at(minute):
    return f"2026-03-02T10:{minute:02}:00Z"


def test_the_jobs_api_in_pages(load):
    queued = {"id": 1, "run_id": 17000000042, "status": "queued", "runner_name": "", "html_url": f"{URL}/job/1"}
    failed = {**queued, "id": 2, "runner_name": "r", "steps": [{"name": "Test", "conclusion": "failure"}]}
    pages = "".join(json.dumps({"total_count": 2, "jobs": [job]}, indent=1) for job in (queued, failed))
    assert pick(load(pages).jobs, "line", "job_id", "host", "repository", "runner", "failed_step") == [
        (4, 1, "ghe.example.org", "acme/shop", None, None),
        (15, 2, "ghe.example.org", "acme/shop", "r", "Test"),
    ]


def test_gh_run_view_does_not_count_an_earlier_jobs_work_as_a_wait(load):
    build = {"databaseId": 1, "steps": [], "status": "completed", "startedAt": at(2), "completedAt": at(30)}
    deploy = {
        **build,
        "databaseId": 2,
        "status": "in_progress",
        "startedAt": at(31),
        "completedAt": "0001-01-01T00:00:00Z",
    }
    run = {"attempt": 2, "startedAt": at(0), "url": URL, "jobs": [build, deploy]}
    assert pick(load(json.dumps(run)).jobs, "run_id", "attempt", "created_at", "completed_at") == [
        (17000000042, 2, datetime(2026, 3, 2, 10, 0), datetime(2026, 3, 2, 10, 30)),
        (17000000042, 2, datetime(2026, 3, 2, 10, 30), None),
    ]
