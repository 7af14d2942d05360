import pytest

from forensics.github.hosts import api_url
from forensics.github.repositories import candidates
from forensics.github.tokens import token_for

BOTH = {"GH_TOKEN": "cloud", "GH_ENTERPRISE_TOKEN": "server"}
WORKFLOW = {"GITHUB_TOKEN": "job", "GITHUB_SERVER_URL": "https://git.example"}
ON_TENANT = WORKFLOW | {"GITHUB_SERVER_URL": "https://acme.ghe.com"}
ON_GITHUB = WORKFLOW | {"GITHUB_SERVER_URL": "https://github.com", "GITHUB_API_URL": "https://api.github.com"}


@pytest.mark.parametrize(
    ("variables", "host", "chosen", "token"),
    [
        ({"GITHUB_TOKEN": "second", **BOTH}, "github.com", False, "cloud"),
        ({"GITHUB_TOKEN": "second\n", "GH_TOKEN": ""}, "acme.ghe.com", True, "second"),
        ({"GH_ENTERPRISE_TOKEN": "server"}, "github.com", True, None),
        ({"GH_TOKEN": "cloud"}, "github.com.example", True, None),
        (BOTH, "git.example", True, "server"),
        (BOTH, "git.example", False, None),
        (BOTH | {"GH_HOST": "git.example"}, "git.example", False, "server"),
        (BOTH | {"GH_HOST": "git.example"}, "other.example", True, None),
        (WORKFLOW, "git.example", True, "job"),
        (WORKFLOW, "github.com", True, None),
        (BOTH | {"GITHUB_TOKEN": "second"}, "stranger.ghe.com", False, None),
        (BOTH | {"GITHUB_API_URL": "https://gateway.example"}, "stranger.ghe.com", False, None),
        (BOTH | {"GITHUB_API_URL": "https://api.acme.ghe.com"}, "acme.ghe.com", False, "cloud"),
        (BOTH | {"GH_HOST": "acme.ghe.com"}, "acme.ghe.com", False, "cloud"),
        (BOTH | {"GH_HOST": "acme.ghe.com"}, "other.ghe.com", True, None),
        (BOTH | {"GH_HOST": "acme.ghe.com"}, "github.com", True, None),
        (BOTH | {"GH_HOST": "github.com"}, "other.ghe.com", True, None),
        (BOTH | {"GH_HOST": "git.example"}, "github.com", False, "cloud"),
        (BOTH | {"GH_HOST": "github.com"}, "other.example", True, None),
        (BOTH | {"GH_HOST": "acme.ghe.com"}, "other.example", True, None),
        (BOTH | {"GH_HOST": "git.example"}, "other.ghe.com", True, None),
        (BOTH | ON_TENANT, "acme.ghe.com", False, "cloud"),
        (BOTH | ON_TENANT, "github.com", False, None),
        (BOTH | ON_TENANT, "github.com", True, None),
        (BOTH | ON_TENANT | {"GH_HOST": "github.com"}, "github.com", False, "cloud"),
        (BOTH | ON_TENANT | {"GH_HOST": "github.com"}, "acme.ghe.com", False, "job"),
        (BOTH | ON_GITHUB, "other.ghe.com", True, None),
        (BOTH | ON_GITHUB, "stranger.example", False, None),
        (BOTH | ON_GITHUB, "git.example", True, "server"),
        (ON_GITHUB, "git.example", True, None),
        (ON_GITHUB, "github.com", False, "job"),
        (ON_TENANT, "acme.ghe.com", False, "job"),
        (BOTH | {"GITHUB_API_URL": "https://gateway.example"}, "git.example", False, "server"),
        (BOTH, "saved.example", False, "saved"),
    ],
)
def test_a_token_is_found_only_for_its_own_host(monkeypatch, gh, variables, host, chosen, token):
    monkeypatch.delenv("GITHUB_API_URL")
    (gh / "saved.example").write_text("saved\n")
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert token_for(host, chosen=chosen) == token


def test_without_gh_there_is_no_token(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert token_for("github.com", chosen=True) is None


def test_api_addresses(monkeypatch):
    monkeypatch.delenv("GITHUB_API_URL")
    assert [api_url(host) for host in ("github.com", "acme.ghe.com", "git.example:8443")] == [
        "https://api.github.com",
        "https://api.acme.ghe.com",
        "https://git.example:8443/api/v3",
    ]


@pytest.mark.parametrize(
    ("server", "override", "asked", "address"),
    [
        ("https://github.com", "https://api.github.com", "git.example", "https://git.example/api/v3"),
        ("https://github.com", "http://127.0.0.1:1", "acme.ghe.com", "https://api.acme.ghe.com"),
        ("https://github.com", "http://127.0.0.1:1", "github.com", "http://127.0.0.1:1"),
        ("https://git.example", "https://git.example/api/v3", "github.com", "https://api.github.com"),
        ("", "https://git.example/api/v3", "other.example", "https://other.example/api/v3"),
        ("", "http://git.example/api/v3/", "git.example", "http://git.example/api/v3"),
        ("", "https://gateway.example/gh", "git.example", "https://gateway.example/gh"),
        ("", "http://127.0.0.1:1/api/v3", "git.example", "http://127.0.0.1:1/api/v3"),
    ],
)
def test_an_override_serves_only_its_own_github(monkeypatch, server, override, asked, address):
    monkeypatch.setenv("GITHUB_SERVER_URL", server)
    monkeypatch.setenv("GITHUB_API_URL", override)
    assert api_url(asked) == address


def test_a_repository_with_no_host_is_on_the_overrides(monkeypatch):
    monkeypatch.setenv("GITHUB_API_URL", "https://git.example/api/v3")
    assert [one.host for one in candidates(None, "acme/web", [], [])] == ["git.example"]
