"""Finds a host's token as `gh` does, and never another host's."""

import os
import subprocess

from forensics.github.hosts import host_in, host_of_override, is_cloud, is_tenant, override_for

_CLOUD_VARIABLES = ("GH_TOKEN", "GITHUB_TOKEN")
_SERVER_VARIABLES = ("GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN")


def token_for(host: str, *, chosen: bool) -> str | None:
    """`chosen` says that the user named the host. One read from data, such as a stranger's report, is not."""
    for variable in _variables_of(host, chosen):
        if token := os.environ.get(variable, "").strip():
            return token
    return _saved_by_gh(host)


def how_to_sign_in(host: str) -> str:
    login = f"run `gh auth login --hostname {host}`"
    if _is_public(host):
        settings = "GH_TOKEN" if _may_have_variables(host, chosen=True) else f"GH_HOST={host} and GH_TOKEN"
        return f"set {settings}, or {login}"
    variable = "GH_TOKEN" if is_tenant(host) else "GH_ENTERPRISE_TOKEN"
    return f"if {host} is yours, set GH_HOST={host} and {variable}, or {login}"


def _variables_of(host: str, chosen: bool) -> list[str]:
    workflow_host = host_in("GITHUB_SERVER_URL")  # in a workflow, GITHUB_TOKEN is this host's
    of_its_kind = _CLOUD_VARIABLES if is_cloud(host) else _SERVER_VARIABLES
    variables = list(of_its_kind) if _may_have_variables(host, chosen) else []
    if host == workflow_host:
        return [*variables, "GITHUB_TOKEN"]
    return [one for one in variables if one != "GITHUB_TOKEN" or not workflow_host]


def _may_have_variables(host: str, chosen: bool) -> bool:
    """They name no host. They belong to the one of their kind that the settings name, or else to the user's choice."""
    owner = _named_of_kind(host)
    if _is_public(host):
        return not owner or _is_public(owner)
    if owner:
        return host == owner
    is_overridden = host == host_of_override() or (not is_cloud(host) and bool(override_for(host)))
    return is_overridden or (chosen and not host_in("GH_HOST"))


def _named_of_kind(host: str) -> str | None:
    """The host that the settings name among those that share this one's variables."""
    named = filter(None, map(host_in, ("GH_HOST", "GITHUB_SERVER_URL")))
    return next((one for one in named if is_cloud(one) == is_cloud(host)), None)


def _is_public(host: str) -> bool:
    return is_cloud(host) and not is_tenant(host)


def _saved_by_gh(host: str) -> str | None:
    # gh would answer with these variables for any host.
    environment = {key: value for key, value in os.environ.items() if key not in _CLOUD_VARIABLES + _SERVER_VARIABLES}
    command = ["gh", "auth", "token", "--hostname", host]
    try:
        done = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=3)
    except (OSError, subprocess.TimeoutExpired):
        return None
    return (done.stdout.decode(errors="replace").strip() or None) if done.returncode == 0 else None
