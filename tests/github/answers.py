"""GitHub's answers about jobs, as its API shapes them."""

from tests.queries.scenario import at

REPO = "/repos/acme/shop"
GROUPS = "/orgs/acme/actions/runner-groups"
LOST = "The self-hosted runner lost communication with the server. Verify the machine is running."
EXITED = "##[error]Process completed with exit code 1."
CANCELLED = "##[error]The operation was canceled."
UNFINISHED = [{"name": "Set up job", "status": "completed"}, {"name": "Run make", "status": "in_progress"}]


def log(*lines):
    """Takes (seconds, text)."""
    return ("\ufeff" + "".join(f"{at(seconds):%FT%T}.1234567Z {text}\r\n" for seconds, text in lines)).encode()


def serve_log(hub, blobs, job_id, content):
    hub.routes[f"{REPO}/actions/jobs/{job_id}/logs"] = (302, {"Location": f"{blobs.url}/{job_id}?sig=signed"}, b"")
    blobs.routes[f"/{job_id}"] = content or (404, {}, b"<Code>BlobNotFound</Code>")


def serve_annotations(hub, job_id, *messages):
    notice = {"annotation_level": "warning", "message": "Failed to save the cache: no space left on device"}
    failures = [{"annotation_level": "failure", "message": message} for message in messages]
    hub.routes[f"{REPO}/check-runs/{job_id}/annotations"] = [notice, *failures]


def serve_run(hub, run_id, private=True, owner="Organization", **more):
    repository = {"name": "shop", "private": private, "owner": {"type": owner}}
    hub.routes[f"{REPO}/actions/runs/{run_id}"] = {"path": ".github/workflows/ci.yml", "repository": repository} | more


def group(name, visible=True, **more):
    usual = {"visibility": "selected", "default": False, "inherited": False, "allows_public_repositories": False}
    return {"name": name, "visible": visible, "restricted_to_workflows": False, **usual, **more}


def serve_groups(hub, groups):
    """Three to a page."""

    def page(query):
        assert query.get("visible_to_repository", "shop") == "shop"
        numbered = [one | {"id": number} for number, one in enumerate(groups, start=1)]
        listed = [one for one in numbered if one["visible"] or "visible_to_repository" not in query]
        number = int(query.get("page", 1))
        link = {"Link": f'<{hub.url}{GROUPS}?page={number + 1}>; rel="next"'} if listed[number * 3 :] else {}
        return 200, link, {"runner_groups": listed[number * 3 - 3 : number * 3]}

    hub.routes[GROUPS] = page


def deployment(environment, *reviewers, minutes=0):
    people = [{"reviewer": {"slug" if "-" in name else "login": name}} for name in reviewers]
    timer = {"wait_timer": minutes, "wait_timer_started_at": "2026-03-02T10:00:10Z"}
    return {"environment": {"name": environment}, "reviewers": people, **timer}
