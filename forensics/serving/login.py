"""Signs people in with OIDC or GitHub, and lets in those of the allowed groups or organizations."""

import os
import re
from typing import Any
from urllib.parse import quote

import httpx2
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.starlette_client import OAuth
from joserfc.errors import JoseError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from forensics.github.hosts import api_url, host_in
from forensics.render.terminal import warn
from forensics.serving.access import MEMBER, Access
from forensics.serving.settings import GITHUB, Login

Token = dict[str, Any]

_CALLBACK = "/login/callback"
_OWN_PAGE = re.compile(r"/(?:(?:runs|jobs)(?:/[0-9]+)?(?:\?[!-~]{1,1000})?)?")
_TIMEOUT_SECONDS = 10
_REFUSALS = (AuthlibBaseError, JoseError)
_BAD_ANSWERS = (httpx2.HTTPError, httpx2.InvalidURL, KeyError, RuntimeError, TypeError, ValueError)


class SignIn:
    def __init__(self, login: Login, public_url: str, access: Access) -> None:
        self._login, self._public_url, self._access = login, public_url, access
        endpoints, scopes = _github() if login.provider == GITHUB else _oidc(login.provider)
        self._provider = OAuth().register(
            "provider",
            client_id=login.client_id,
            client_secret=login.client_secret,
            client_kwargs={
                "scope": " ".join([*scopes, *login.scopes]),
                "code_challenge_method": "S256",
                "timeout": _TIMEOUT_SECONDS,
            },
            **endpoints,
        )

    @property
    def routes(self) -> list[Route]:
        return [Route("/login", self._begin), Route(_CALLBACK, self._finish)]

    async def _begin(self, request: Request) -> Response:
        self._access.check_host(request)
        wanted = request.query_params.get("next", "")
        request.session.pop(MEMBER, None)  # or the new cookie would prolong a sign-in that was not checked again
        request.session["next"] = wanted if _OWN_PAGE.fullmatch(wanted) else "/"
        try:
            redirect: Response = await self._provider.authorize_redirect(request, self._public_url + _CALLBACK)
        except (*_REFUSALS, *_BAD_ANSWERS) as error:
            raise self._failure(error) from error
        return redirect

    async def _finish(self, request: Request) -> Response:
        self._access.check_host(request)
        request.session.pop(MEMBER, None)
        try:
            token = await self._provider.authorize_access_token(request)
            is_allowed = await (self._is_in_organization if self._login.provider == GITHUB else self._is_in_group)(
                token
            )
        except _REFUSALS as error:
            raise HTTPException(403, f"The sign-in did not succeed ({error.error}). Open the page again.") from error
        except _BAD_ANSWERS as error:
            raise self._failure(error) from error
        if not is_allowed:
            raise HTTPException(403, "Your account is in no group that may see this. Ask whoever runs the runners.")
        wanted = request.session.get("next", "/")
        request.session.clear()
        request.session[MEMBER] = True
        return RedirectResponse(wanted, 303)

    async def _is_in_group(self, token: Token) -> bool:
        """Some providers leave the groups out of the ID token, and give them when asked."""
        claim = self._login.groups_claim
        claims = token["userinfo"] if "id_token" in token else {}
        if claims and claim not in claims and "userinfo_endpoint" in self._provider.server_metadata:
            claims = await self._provider.userinfo(token=token)
        if claim not in claims:
            warn(f"forensics: the login gave no `{claim}` claim; set --groups-claim, or ask for it with --login-scope")
        groups = claims.get(claim)
        return any(one in self._login.allowed for one in (groups if isinstance(groups, list) else [groups]))

    async def _is_in_organization(self, token: Token) -> bool:
        user = (await self._provider.get("user", token=token)).raise_for_status().json()["login"]
        for allowed in self._login.allowed:
            organization, _, team = (quote(part, safe="/") for part in allowed.partition("/"))
            of_team = f"orgs/{organization}/teams/{team}/memberships/{quote(user, safe='')}"
            answer = await self._provider.get(of_team if team else f"user/memberships/orgs/{organization}", token=token)
            if answer.is_success and answer.json()["state"] == "active":  # an invitation is pending
                return True
            if answer.status_code == httpx2.codes.FORBIDDEN:
                warn(f"forensics: GitHub hides who is in {allowed}; have an owner approve the app of --client-id")
        return False

    def _failure(self, error: Exception) -> HTTPException:
        reason = str(error).partition("\n")[0] or type(error).__name__
        warn(f"forensics: cannot sign people in at {self._login.provider}: {reason}; check --login and HTTPS_PROXY")
        return HTTPException(
            502, "The login service did not answer as it should. Try again; the server's log says more."
        )


def _oidc(issuer: str) -> tuple[dict[str, Any], list[str]]:
    return {"server_metadata_url": f"{issuer.rstrip('/')}/.well-known/openid-configuration"}, ["openid", "profile"]


def _github() -> tuple[dict[str, Any], list[str]]:
    host = host_in("GH_HOST") or host_in("GITHUB_SERVER_URL") or "github.com"
    site = os.environ["GITHUB_SERVER_URL"].rstrip("/") if host == host_in("GITHUB_SERVER_URL") else f"https://{host}"
    endpoints = {
        "authorize_url": f"{site}/login/oauth/authorize",
        "access_token_url": f"{site}/login/oauth/access_token",
        "api_base_url": f"{api_url(host)}/",
    }
    return endpoints, ["read:org"]
