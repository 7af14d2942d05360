import os
import signal
import sys
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING, Annotated

import typer

from forensics.cli.options import (
    DEFAULT_STORE,
    AppOptions,
    DataOptions,
    Duration,
    OfflineOption,
    RulesOption,
    check_rule_folders,
    duration_option,
)
from forensics.errors import ForensicsError

if TYPE_CHECKING:
    from forensics.serving.settings import Login
    from forensics.telling.teller import Settings as Telling

_NOTIFY_AFTER = timedelta(minutes=5)
_LINK_LIFETIME = timedelta(days=1)


@dataclass(frozen=True)
class LoginOptions:
    """Who may look."""

    login: Annotated[
        str | None, typer.Option(metavar="github|URL", help="Sign people in with GitHub, or with this OIDC issuer.")
    ] = None
    client_id: Annotated[
        str | None, typer.Option(metavar="ID", help="The login's client. Its secret is in FORENSICS_CLIENT_SECRET.")
    ] = None
    allow: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A group, or ORG[/TEAM], that may sign in. Repeatable.")
    ] = None
    groups_claim: Annotated[str, typer.Option(metavar="NAME", help="The OIDC claim that lists the groups.")] = "groups"
    login_scope: Annotated[
        list[str] | None, typer.Option(metavar="SCOPE", help="Also ask the login for this scope. Repeatable.")
    ] = None
    proxy_header: Annotated[
        str | None, typer.Option(metavar="NAME", help="Trust a proxy that authenticates, and that sets this header.")
    ] = None

    def chosen_login(self) -> "Login | None":
        from forensics.serving.settings import Login

        if not self.login:
            if self.allow or self.client_id:
                raise ForensicsError("--allow and --client-id limit nobody on their own; pass --login too")
            return None
        secret = os.environ.get("FORENSICS_CLIENT_SECRET", "").strip()
        return Login(
            self.login, self.client_id or "", secret, self.allow or (), self.groups_claim, self.login_scope or ()
        )


@dataclass(frozen=True)
class TellingOptions:
    """Who is told of an incident."""

    notify: Annotated[
        list[str] | None,
        typer.Option(envvar="FORENSICS_NOTIFY", metavar="URL", help="Send incidents to this Apprise URL. Repeatable."),
    ] = None
    notify_after: Annotated[
        Duration, duration_option("--notify-after", "Tell of an incident once it has held a job this long. Default: 5m")
    ] = None
    github_checks: Annotated[
        bool, typer.Option("--github-checks", help="Post a neutral check run on the commit of a job that is held.")
    ] = False
    github_checks_details: Annotated[
        bool,
        typer.Option("--github-checks-details", help="Put the cluster's names and a signed link in the check run."),
    ] = False

    def chosen_telling(self, offline: bool, cluster: str | None) -> "Telling | None":
        from forensics.telling.teller import Settings

        if self.github_checks and offline:
            raise ForensicsError("--github-checks writes to GitHub, which --offline forbids; leave one of them out")
        if self.github_checks_details and not self.github_checks:
            raise ForensicsError("--github-checks-details posts nothing on its own; pass --github-checks too")
        if not (self.notify or self.github_checks):
            return None
        after = _NOTIFY_AFTER if self.notify_after is None else self.notify_after
        return Settings(self.notify or (), self.github_checks, self.github_checks_details, after, offline, cluster)


def serve(
    *,
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="PORT", help="Where to listen; 0 picks one.")] = 8080,
    address: Annotated[
        str, typer.Option(metavar="ADDRESS", help="0.0.0.0 for all IPv4, :: for everywhere. Those need a login.")
    ] = "127.0.0.1",
    public_url: Annotated[str | None, typer.Option(metavar="URL", help="Where people reach this server.")] = None,
    data: DataOptions,
    offline: OfflineOption = False,
    rules: RulesOption = None,
    who: LoginOptions,
    telling: TellingOptions,
    link_lifetime: Annotated[
        Duration, duration_option("--link-lifetime", "How long a link opens. Default: 24h")
    ] = None,
    github_app: AppOptions,
) -> None:
    """Serve the fleet's page and each run's, take GitHub's webhooks, and tell people of incidents.

    It reads the store that `collect` writes. Webhooks are on when FORENSICS_WEBHOOK_SECRET is set.

    Example: forensics serve --port 8080
    """
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: sys.exit(0))

    from forensics.gathering.contexts import KubeContexts
    from forensics.gathering.sources import Sources
    from forensics.question import Question
    from forensics.serving.settings import Settings, is_loopback

    settings = Settings(
        address=address,
        port=port,
        public_url=public_url and public_url.rstrip("/"),
        login=who.chosen_login(),
        proxy_header=who.proxy_header,
        link_lifetime=_LINK_LIFETIME if link_lifetime is None else link_lifetime,
        webhook_secret=os.environ.get("FORENSICS_WEBHOOK_SECRET", "").strip(),
    )
    if settings.webhook_secret and data.paths:
        raise ForensicsError(
            "--from has no store to keep deliveries in; unset FORENSICS_WEBHOOK_SECRET, or use --store"
        )
    if telling.notify and not (public_url or is_loopback(address)):
        raise ForensicsError("--notify sends links, so it needs --public-url")
    check_rule_folders(rules)
    github_app.apply()

    from forensics.serving.server import run

    question = Question(
        cluster=data.cluster, rules=tuple(rules or ()), known_contexts=KubeContexts(None), data_flags=data.as_flags()
    )
    sources = Sources(data.store or DEFAULT_STORE, data.paths or (), data.redact or (), offline)
    run(settings, sources, question, telling.chosen_telling(offline, data.cluster))
