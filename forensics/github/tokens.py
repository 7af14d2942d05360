"""Finds a host's token as `gh` does, and never another host's."""

import os
import subprocess

from forensics.github.reference import parse_scope

_CLOUD_VARIABLES = ("GH_TOKEN", "GITHUB_TOKEN")
_SERVER_VARIABLES = ("GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN")


def is_cloud(host: str) -> bool:
    return host in ("github.com", "github.localhost") or host.endswith(".ghe.com")


def host_in(variable: str) -> str | None:
    scope = parse_scope(os.environ.get(variable, ""))
    return scope[0] if scope else None


def token_for(host: str, *, chosen: bool) -> str | None:
    """`chosen` says that the user named the host. One read from data, such as a stranger's report, is not."""
    for variable in _variables_of(host, chosen):
        if token := os.environ.get(variable, "").strip():
            return token
    return _saved_by_gh(host)


def how_to_sign_in(host: str) -> str:
    variables = "GH_TOKEN" if is_cloud(host) else f"GH_HOST={host} and GH_ENTERPRISE_TOKEN"
    return f"set {variables}, or run `gh auth login --hostname {host}`"


def _variables_of(host: str, chosen: bool) -> list[str]:
    workflow_host = host_in("GITHUB_SERVER_URL")  # in a workflow, GITHUB_TOKEN is this host's
    if is_cloud(host):
        return list(_CLOUD_VARIABLES) if workflow_host in (None, host) else ["GH_TOKEN"]
    home = next((one for one in (host_in("GH_HOST"), workflow_host) if one and not is_cloud(one)), None)
    variables = list(_SERVER_VARIABLES) if host == home or (chosen and not home) else []
    return [*variables, "GITHUB_TOKEN"] if host == workflow_host else variables


def _saved_by_gh(host: str) -> str | None:
    # gh would answer with these variables for any host.
    environment = {key: value for key, value in os.environ.items() if key not in _CLOUD_VARIABLES + _SERVER_VARIABLES}
    command = ["gh", "auth", "token", "--hostname", host]
    try:
        done = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=3)
    except (OSError, subprocess.TimeoutExpired):
        return None
    return (done.stdout.decode(errors="replace").strip() or None) if done.returncode == 0 else None
