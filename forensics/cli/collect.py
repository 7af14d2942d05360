import os
import signal
import sys
from typing import Annotated

import typer

from forensics.cli.options import (
    DEFAULT_STORE,
    AppOptions,
    Duration,
    KubeOptions,
    RedactOption,
    RulesOption,
    StoreOption,
    check_rule_folders,
    duration_option,
    usage_checked,
)
from forensics.github.app import named_host
from forensics.github.scopes import Scope, parse_polled

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_USUAL_SHARE = 0.2


def _share(text: str) -> float:
    try:
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        share = 0
    if not 0 < share <= 1:
        raise ValueError(f"{text!r} is not a share; write it as 20% or 0.2")
    return share


def collect(
    kube: KubeOptions,
    github_app: AppOptions,
    once: Annotated[bool, typer.Option("--once", help="Take what the cluster holds now, and exit.")] = False,
    duration: Annotated[Duration, duration_option("--duration", "Stop after this long, such as 10m.")] = None,
    retain: Annotated[Duration, duration_option("--retain", "Keep pruning what is older, such as 14d.")] = None,
    store: StoreOption = None,
    cluster: Annotated[
        str | None, typer.Option(metavar="NAME", help="The name on every row. Default: the kube context's.")
    ] = None,
    redact: RedactOption = None,
    rules: RulesOption = None,
    metrics_port: Annotated[
        int | None, typer.Option(min=1, max=65535, metavar="PORT", help="Serve /metrics and /healthz on this port.")
    ] = None,
    metrics_address: Annotated[
        str,
        typer.Option(metavar="ADDRESS", help="Where --metrics-port listens; 0.0.0.0 for all IPv4, :: for everywhere."),
    ] = "127.0.0.1",
    github: Annotated[
        list[Scope] | None,
        typer.Option(
            parser=usage_checked(parse_polled),
            metavar="OWNER[/REPO]",
            help="Also poll GitHub for its jobs. Repeatable.",
        ),
    ] = None,
    github_share: Annotated[
        float | None,
        typer.Option(
            parser=usage_checked(_share), metavar="SHARE", help="The most of GitHub's rate limit to use. Default: 20%"
        ),
    ] = None,
) -> None:
    """Record ARC's logs, objects and events, until stopped.

    It only reads from the cluster, and never reads a Secret.

    Example: forensics collect --duration 10m
    """
    if retain is not None and not retain:
        raise typer.BadParameter("that would keep nothing; give a length such as 14d", param_hint="--retain")
    check_rule_folders(rules)
    if github:
        github_app.apply()
        _choose_host(github)
    elif github_share or github_app != AppOptions():
        raise typer.BadParameter("nothing is polled; add --github OWNER[/REPO]", param_hint="--github-*")
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda *_: sys.exit(0))  # until there is something to flush
    # Read when the libraries load. Batches are small: more threads and Arrow's own allocator would only hold memory.
    os.environ.setdefault("POLARS_MAX_THREADS", "1")
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")

    from forensics.collector.running.recorder import Assignment
    from forensics.collector.running.service import Plan, run
    from forensics.store.location import Store

    polled = None
    if github:
        from forensics.collector.running.polling import Polled

        polled = Polled(github, github_share or _USUAL_SHARE)
    metrics = (metrics_address, metrics_port) if metrics_port else None
    assignment = Assignment(Store.at(store or DEFAULT_STORE), kube, cluster, redact or ())
    run(assignment, Plan(once, duration, retain, metrics, rules or (), polled), _STOP_SIGNALS)


def _choose_host(scopes: list[Scope]) -> None:
    """Where no setting names a GitHub, the only one that is polled is the App's."""
    hosts = {scope.host for scope in scopes}
    if len(hosts) == 1 and not named_host():
        os.environ["GH_HOST"] = hosts.pop()
