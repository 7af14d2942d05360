"""Decides where each kind is watched: everywhere, or in the namespaces that the collector's rights reach."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from forensics.collector.cluster.api import Api, ApiError
from forensics.collector.cluster.resources import RESOURCES, RUNNER_PODS, Resource
from forensics.collector.notices import Notices
from forensics.errors import ForensicsError

Scopes = dict[Resource, Sequence[str | None]]  # None: all namespaces

_USUAL_NAMESPACES = ("arc-systems", "arc-runners")  # those of ARC's quick start
_MOST_NAMESPACES = 200
_TRIES = 4


async def find_scopes(api: Api, named: Sequence[str], notices: Notices) -> Scopes:
    """Raises ForensicsError if the cluster can't be read at all."""
    try:
        refusal = await _refusal_to_list(api, RUNNER_PODS, None)
        namespaces = await _readable_namespaces(api, named) if refusal else []
    except ApiError as error:
        raise _unreachable(api, error) from error
    if refusal:
        _report_narrow_rights(namespaces, named, refusal, notices)
    scopes = await asyncio.gather(*(_scope(api, resource, named, namespaces or named) for resource in RESOURCES))
    return dict(zip(RESOURCES, scopes, strict=True))


async def _scope(api: Api, resource: Resource, named: Sequence[str], fallback: Sequence[str]) -> Sequence[str | None]:
    if resource.reach == "runners" and named:
        return named
    with suppress(ApiError):  # its watch will meet the same fault, and report it
        if resource.reach != "cluster" and fallback and await _refusal_to_list(api, resource, None):
            return fallback
    return [None]


async def _refusal_to_list(api: Api, resource: Resource, namespace: str | None, tries: int = _TRIES) -> str | None:
    try:
        await api.get_page(resource.path(namespace), {"limit": 1})
    except ApiError as error:
        if error.status == 403:
            return str(error)
        if error.status != 429 or tries == 1:
            raise
        await asyncio.sleep(max(error.retry_after, 1))
        return await _refusal_to_list(api, resource, namespace, tries - 1)
    return None


async def _readable_namespaces(api: Api, named: Sequence[str]) -> list[str]:
    """The controller's namespace is not known beforehand, so the likely ones are tried."""
    candidates = {*named, api.login.access.namespace, *_USUAL_NAMESPACES}
    with suppress(ApiError):
        page = await api.get_page("/api/v1/namespaces", {"limit": _MOST_NAMESPACES})
        candidates |= {one["metadata"]["name"] for one in page.get("items") or []}
    ordered = sorted(candidates)
    refusals = await asyncio.gather(*(_refusal_to_list(api, RUNNER_PODS, one) for one in ordered))
    return [one for one, refusal in zip(ordered, refusals, strict=True) if not refusal]


def _report_narrow_rights(readable: list[str], named: Sequence[str], refusal: str, notices: Notices) -> None:
    if not readable and "cannot impersonate" in refusal:
        raise ForensicsError(f"{refusal}; have that granted, or remove `as` from the kubeconfig's user")
    if not readable:
        where = f"in {', '.join(named)}" if named else "in all namespaces"
        raise ForensicsError(
            f"not allowed to list pods {where} ({refusal}); pass -n with a namespace that you may read, "
            "or have get, list and watch on pods granted"
        )
    notices.warn_once(
        "namespaces",
        f"not allowed to list pods in all namespaces, so only {', '.join(readable)} can be seen; "
        "if ARC's controller or runners are elsewhere, add -n",
    )


def _unreachable(api: Api, error: ApiError) -> ForensicsError:
    access = api.login.access
    if error.status == 401:
        failure = f"cannot log in to context {access.context}: {error}; check it with kubectl"
        return ForensicsError(api.login.failure or failure)
    return ForensicsError(
        f"cannot reach the cluster of context {access.context} at {access.server}: {error}; "
        "check the network, or pass another --context"
    )
