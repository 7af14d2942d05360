import pytest

from forensics.github.client import Client, api_url
from forensics.github.tokens import token_for

BOTH = {"GH_TOKEN": "cloud", "GH_ENTERPRISE_TOKEN": "server"}
WORKFLOW = {"GITHUB_TOKEN": "job", "GITHUB_SERVER_URL": "https://git.example"}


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
        (BOTH, "saved.example", False, "saved"),
    ],
)
def test_a_token_is_found_only_for_its_own_host(monkeypatch, gh, variables, host, chosen, token):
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
    ("variable", "asked", "override"),
    [
        ("GH_TOKEN", "github.com", "https://git.example/api/v3"),
        ("GH_ENTERPRISE_TOKEN", "git.example", "https://api.github.com"),
    ],
)
def test_an_override_that_names_another_github_does_not_get_the_token(monkeypatch, variable, asked, override):
    monkeypatch.setenv(variable, "secret")
    monkeypatch.setenv("GITHUB_API_URL", override)
    assert not Client(asked, host_chosen=True).signed_in  # sends nothing
