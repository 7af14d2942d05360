"""Reads the ways in which people name a run or a repository."""

import re
from dataclasses import dataclass
from urllib.parse import SplitResult, parse_qs, urlsplit

_ID = r"[0-9]{1,18}"  # fits int64
_NAME = r"(?!\.\.?(?:/|$))[A-Za-z0-9_.-]+"
_REPOSITORY = rf"(?P<repository>{_NAME}/{_NAME})"
_HOST = re.compile(r"[a-z0-9](?:[a-z0-9.-]*[a-z0-9])?(?::[0-9]{1,5})?")
_API_PREFIX = r"(?:/api/v3)?/repos"
_RUN_PATHS = [
    re.compile(pattern)
    for pattern in (
        # The old /jobs/N is no id that the API knows, so it names only the run.
        rf"(?:{_API_PREFIX})?/{_REPOSITORY}/actions/runs/(?P<run>{_ID})"
        rf"(?:/attempts/(?P<attempt>[0-9]{{1,9}}))?(?:/job/(?P<job>{_ID}))?(?:/(?:jobs|workflow|usage|logs)(?:/.*)?)?",
        rf"{_API_PREFIX}/{_REPOSITORY}/(?:actions/jobs|check-runs)/(?P<job>{_ID})(?:/logs)?",
        rf"/{_REPOSITORY}/runs/(?P<job>{_ID})",
    )
]


@dataclass(frozen=True)
class RunReference:
    host: str | None = None
    repository: str | None = None
    run_id: int | None = None
    job_id: int | None = None
    attempt: int | None = None


def parse_run(text: str) -> RunReference:
    """A run id, or the URL of a run, an attempt, a job or a pull request's check."""
    given = text.strip().strip("<>").rstrip(".,)")
    if re.fullmatch(f"#?{_ID}", given) and int(given.lstrip("#")):
        return RunReference(run_id=int(given.lstrip("#")))
    url = _split(given)
    if url and (host := _web_host(url)):
        for pattern in _RUN_PATHS:
            if match := pattern.fullmatch(url.path.rstrip("/")):
                run, job, attempt = (int(match.groupdict().get(key) or 0) or None for key in ("run", "job", "attempt"))
                if run or job:
                    return RunReference(host, match["repository"], run, job, attempt)
        check = parse_qs(url.query).get("check_run_id", [""])[0]
        if re.fullmatch(_ID, check) and (match := re.match(f"/{_REPOSITORY}/", url.path)):
            return RunReference(host, match["repository"], job_id=int(check))
    raise ValueError(
        f"{_shown(text)} is not a run; give its id, or a URL such as https://github.com/OWNER/REPO/actions/runs/ID"
    )


def parse_repository(text: str) -> tuple[str | None, str]:
    """[HOST/]OWNER/REPO, or a repository's web or git URL, as the host (if named) and OWNER/REPO."""
    given = text.strip().rstrip("/").removesuffix(".git")
    if re.fullmatch(_REPOSITORY, given):
        return None, given
    if "://" not in given and (remote := re.fullmatch(r"[^/@]+@([^/:]+):/?(.+)", given)):
        given = f"ssh://{remote[1]}/{remote[2]}"
    url = _split(given)
    if url and (host := _web_host(url)) and re.fullmatch(f"/{_REPOSITORY}", url.path):
        return host, url.path[1:]
    raise ValueError(f"{_shown(text)} is not a repository; write it as OWNER/REPO or HOST/OWNER/REPO")


def parse_scope(config_url: str) -> tuple[str, str] | None:
    """A scale set's githubConfigUrl as its host and its OWNER/REPO, ORGANIZATION or enterprises/NAME."""
    url = _split(config_url.strip())
    host = url and _web_host(url)
    return (host, url.path.strip("/")) if url and host else None


def _split(text: str) -> SplitResult | None:
    try:
        return urlsplit(text if "://" in text else f"https://{text}")
    except ValueError:
        return None


def _web_host(url: SplitResult) -> str | None:
    """The host as people and `gh` name it, whichever of its doors the URL uses."""
    host = url.netloc.rpartition("@")[2].lower().removesuffix(":443")
    if url.scheme not in ("http", "https"):
        host = host.partition(":")[0]
    if re.fullmatch(r"(?:www|api|ssh)\.github\.com|api\.[^.]+\.ghe\.com", host):
        host = host.partition(".")[2]
    return host if _HOST.fullmatch(host) else None


def _shown(text: str) -> str:
    return repr(re.sub(r"(?<=://)[^/]*@", "", text))
