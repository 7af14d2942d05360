"""Who gets in, and what a request can ask for."""

from dataclasses import replace
from datetime import timedelta
from urllib.parse import urlsplit

import httpx
import pytest
from joserfc.jwk import ECKey

from forensics.errors import ForensicsError
from forensics.serving.links import Links
from forensics.serving.settings import Login, Settings
from tests.serving.conftest import KEY
from tests.serving.issuer import CLIENT_ID, CLIENT_SECRET, Issuer

PUBLIC = "https://forensics.example.test"
PROXIED = Settings("0.0.0.0", public_url=PUBLIC, proxy_header="X-Forwarded-User")
PRIVATE_PATHS = ["/", "/runs/7", "/jobs/7", "/api/runs/7", "/runs?run=7", "/review", "/api/review", "/metrics"]


@pytest.fixture
def issuer(monkeypatch):
    with Issuer() as started:
        monkeypatch.setenv("GITHUB_SERVER_URL", started.url)
        monkeypatch.setenv("GITHUB_API_URL", started.url)
        yield started


def with_login(provider, *allowed):
    return Settings("0.0.0.0", public_url=PUBLIC, login=Login(provider, CLIENT_ID, CLIENT_SECRET, allowed))


def sign_in(client, path="/"):
    """The answer to the way back from the provider."""
    at_provider = client.get(client.get(path).headers["location"]).headers["location"]
    return client.get(httpx.get(at_provider).headers["location"])


def signed(settings, run_id, key=KEY):
    link = urlsplit(Links(settings, key).to(run_id, signed=True))
    return f"{link.path}?{link.query}"


@pytest.mark.parametrize(
    ("make", "way_out"),
    [
        (lambda: Settings("0.0.0.0"), "pass --login"),
        (lambda: Settings("::"), "pass --login"),
        (lambda: Settings(""), "pass --login"),
        (lambda: Settings("10.0.0.4"), "pass --login"),
        (lambda: Settings(public_url=PUBLIC), "pass --login"),
        (lambda: replace(PROXIED, public_url=f"{PUBLIC}/forensics"), "with no path"),
        (lambda: replace(PROXIED, public_url=f"{PUBLIC}:https"), "must be like"),
        (lambda: replace(PROXIED, proxy_header="X-Forwarded-For"), "only those who are signed in"),
        (lambda: replace(PROXIED, proxy_header="X-User: me"), "must name a header"),
        (lambda: replace(with_login("github", "acme"), public_url=None), "needs --public-url"),
        (lambda: with_login("github"), "--allow"),
        (lambda: with_login("http://login.example.test", "platform"), "https"),
        (lambda: Login("github", CLIENT_ID, "", ["acme"]), "FORENSICS_CLIENT_SECRET"),
    ],
)
def test_settings_that_would_let_anyone_in_are_refused(make, way_out):
    with pytest.raises(ForensicsError, match=way_out):
        make()


@pytest.mark.parametrize("path", [*PRIVATE_PATHS, "/healthz"])
def test_on_loopback_only_its_own_names_are_answered(visitor, path):
    client = visitor(Settings())
    for host in ("localhost", "localhost:9", "127.0.0.1:8080", "[::1]:8080"):
        assert client.get(path, headers={"Host": host}).status_code < 400
    for host in ("rebound.example.test", "localhost.example.test", "127.0.0.1.example.test:8080", "[", ""):
        assert client.get(path, headers={"Host": host}).status_code == 400
    assert client.get(path, headers={"X-Forwarded-For": "192.0.2.1"}).status_code == 403


@pytest.mark.parametrize("path", PRIVATE_PATHS)
def test_nothing_is_shown_before_the_proxy_or_the_login(visitor, issuer, path):
    assert visitor(PROXIED).get(path).status_code == 401
    assert visitor(PROXIED).get(path, headers={"X-Forwarded-User": "dev"}).status_code < 400
    answer = visitor(with_login(issuer.url, "platform")).get(path, headers={"X-Forwarded-User": "dev"})
    assert answer.status_code == 401 if "api" in path else answer.headers["location"].startswith("/login?")


def test_probes_and_prometheus_need_no_login_at_the_pods_own_address(visitor):
    for path in ("/healthz", "/metrics"):
        assert visitor(PROXIED).get(path, headers={"Host": "10.0.0.4:8080"}).status_code == 200
    assert visitor(PROXIED).get("/metrics", headers={"Host": "x", "X-Forwarded-For": "192.0.2.1"}).status_code == 401


@pytest.mark.parametrize(
    ("claims", "userinfo", "gets_in"),
    [
        ({"groups": ["staff", "platform"]}, {}, True),
        ({"groups": "platform"}, {}, True),
        ({}, {"groups": ["platform"]}, True),
        ({"groups": ["platform-alumni"]}, {"groups": ["platform"]}, False),
        ({"groups": "platform-alumni"}, {}, False),
        ({}, {}, False),
        ({"groups": ["platform"], "aud": "another-client"}, {}, False),
        ({"groups": ["platform"], "iss": "https://other.example.test"}, {}, False),
        ({"groups": ["platform"], "nonce": "replayed"}, {}, False),
        ({"groups": ["platform"], "exp": 1}, {}, False),
    ],
)
def test_oidc_lets_in_the_allowed_groups_with_a_sound_token(visitor, issuer, claims, userinfo, gets_in):
    issuer.claims, issuer.userinfo = claims, userinfo
    client = visitor(with_login(issuer.url, "platform"))
    back = sign_in(client, "/runs/7?attempt=2")
    assert (back.status_code, back.headers.get("location")) == ((303, "/runs/7?attempt=2") if gets_in else (403, None))
    assert (client.get("/").text == "the fleet") == gets_in


def test_a_token_of_another_key_and_a_callback_that_nobody_began_are_refused(visitor, issuer):
    client = visitor(with_login(issuer.url, "platform"))
    assert client.get("/login/callback?code=x&state=y").status_code == 403
    issuer.signing_key = ECKey.generate_key("P-256", {"kid": "one"})
    assert sign_in(client).status_code == 403


@pytest.mark.parametrize(
    ("allowed", "path", "state", "gets_in"),
    [
        ("acme", "/user/memberships/orgs/acme", "active", True),
        ("acme", "/user/memberships/orgs/acme", "pending", False),
        ("acme", "/user/memberships/orgs/other", "active", False),
        ("acme/ci", "/orgs/acme/teams/ci/memberships/dev", "active", True),
        ("acme/ci", "/user/memberships/orgs/acme", "active", False),
    ],
)
def test_github_lets_in_the_members_of_an_organization_or_a_team(visitor, issuer, allowed, path, state, gets_in):
    issuer.memberships = {path: state}
    assert sign_in(visitor(with_login("github", "nobody", allowed))).status_code == (303 if gets_in else 403)


def test_a_session_is_kept_from_scripts_and_ends_when_the_allowed_groups_change(visitor, issuer):
    client = visitor(with_login(issuer.url, "platform"))
    cookie = sign_in(client).headers["set-cookie"]
    assert "httponly" in cookie and "secure" in cookie
    for allowed, status in (("platform", 200), ("admins", 303)):
        restarted = visitor(with_login(issuer.url, allowed))
        assert restarted.get("/", headers={"Cookie": cookie.partition(";")[0]}).status_code == status


@pytest.mark.parametrize("wanted", ["//other.example.test", "https://other.example.test", "/\\other", "/runs/7\n"])
def test_a_login_leads_back_to_this_server_alone(visitor, issuer, wanted):
    client = visitor(with_login(issuer.url, "platform"))
    at_provider = client.get("/login", params={"next": wanted}).headers["location"]
    assert client.get(httpx.get(at_provider).headers["location"]).headers["location"] == "/"


def test_a_login_that_is_down_is_said_in_one_line(visitor, issuer, capsys):
    assert visitor(with_login(f"{issuer.url}/gone", "platform")).get("/login").status_code == 502
    (line,) = capsys.readouterr().err.splitlines()
    assert "404" in line and "check --login" in line


def test_a_signed_link_opens_one_run_as_a_guest_until_it_expires(visitor):
    client, link = visitor(PROXIED), signed(PROXIED, 7)
    assert client.get(f"{link}&repo=other/team&job=9").json() == {"run_id": 7, "guest": True}
    assert client.get(link, headers={"X-Forwarded-User": "dev"}).json() == {"run_id": 7, "guest": False}
    token = link.partition("?")[2]
    expired = signed(replace(PROXIED, link_lifetime=timedelta(seconds=-1)), 7)
    for path in (
        f"/runs/8?{token}",
        expired,
        signed(PROXIED, 7, "other"),
        link[:-2],
        "/runs/7?token=",
        "/runs/7?token=ff",
    ):
        assert client.get(path).status_code == 403
    for path in ("/", "/jobs/7", "/runs", "/review", "/api/review"):
        assert client.get(f"{path}?{token}").status_code == 401


@pytest.mark.parametrize(
    ("pasted", "asked"),
    [
        (" 7 ", {"run_id": 7}),
        (
            "https://github.com/acme/shop/actions/runs/7/job/9?pr=1",
            {"run_id": 7, "job_id": 9, "repository": "acme/shop"},
        ),
        ("https://ghes.example.test/a/b/actions/runs/7/attempts/2", {"run_id": 7, "attempt": 2, "repository": "a/b"}),
        ("https://github.com/acme/shop/pull/3/checks?check_run_id=9", {"job_id": 9, "repository": "acme/shop"}),
    ],
)
def test_a_pasted_url_names_a_run_and_never_a_host(visitor, pasted, asked):
    answer = visitor(Settings()).get("/runs", params={"run": pasted}, follow_redirects=True)
    assert answer.json() == asked | {"guest": False}


@pytest.mark.parametrize(
    "path",
    [
        *("/runs/0", "/runs/7;select", f"/runs/{2**63}", "/runs/７", "/runs/7?attempt=9999999999", "/runs/7?job=x"),
        *("/runs/7?repo=ghes.example.test/a/b", "/runs/7?repo=../..", "/runs?run=/etc/passwd", "/runs"),
        *("/review?days=9999", "/review?days=", "/api/review?days=7;select"),
    ],
)
def test_what_is_no_run_is_refused(visitor, path):
    assert visitor(Settings()).get(path).status_code in (400, 404)


def test_a_refusal_shows_what_was_pasted_as_text(visitor):
    answer = visitor(Settings()).get("/runs", params={"run": "<img src=x>"}, headers={"Accept": "text/html"})
    assert "&lt;img src=x&gt;" in answer.text and "<img" not in answer.text
