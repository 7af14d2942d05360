"""Options that several commands share, each defined once."""

import functools
import inspect
import os
import re
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from forensics.errors import ForensicsError
from forensics.times import parse_duration, parse_moment

DEFAULT_STORE = ".forensics"

_Value = TypeVar("_Value")


def usage_checked(parse: Callable[[str], _Value]) -> Callable[[str], _Value]:
    """Turns a parser's ValueError into a usage error that keeps its message."""

    def checked(text: str) -> _Value:
        try:
            return parse(text)
        except ValueError as error:
            raise typer.BadParameter(str(error)) from None

    return checked


def duration_option(name: str, help_text: str) -> Any:
    return typer.Option(name, parser=usage_checked(parse_duration), metavar="DURATION", help=help_text)


def _moment_option(help_text: str) -> Any:
    return typer.Option(parser=usage_checked(parse_moment), metavar="TIME", help=help_text)


def _pattern(text: str) -> str:
    try:
        re.compile(text)
    except re.error as error:
        raise ValueError(f"{text!r} is not a regular expression: {error}") from None
    return text


Duration = timedelta | None
StoreOption = Annotated[
    str | None,
    typer.Option(
        "--store", envvar="FORENSICS_STORE", metavar="PATH", help="A folder or s3://bucket/prefix. Default: .forensics"
    ),
]
RedactOption = Annotated[
    list[str] | None,
    typer.Option("--redact", parser=usage_checked(_pattern), metavar="REGEX", help="Also remove this. Repeatable."),
]
RulesOption = Annotated[
    list[Path] | None, typer.Option("--rules", metavar="DIR", help="A folder of your own cause files. Repeatable.")
]
RepoOption = Annotated[str | None, typer.Option(metavar="[HOST/]OWNER/REPO", help="The repository on GitHub.")]
ScaleSetOption = Annotated[str | None, typer.Option(metavar="[NS/]NAME", help="Only this scale set.")]
SinceOption = Annotated[datetime | None, _moment_option("The window's start: 40m (ago) or RFC 3339.")]
UntilOption = Annotated[datetime | None, _moment_option("The window's end: 40m (ago) or RFC 3339.")]
OfflineOption = Annotated[bool, typer.Option("--offline", help="Never call GitHub.")]


@dataclass(frozen=True)
class DataOptions:
    """Where a reading command finds its rows."""

    store: StoreOption = None
    paths: Annotated[
        list[str] | None,
        typer.Option("--from", metavar="PATH", help="Read this file, folder, archive or - instead. Repeatable."),
    ] = None
    cluster: Annotated[str | None, typer.Option(metavar="NAME", help="Only this cluster's rows.")] = None
    redact: RedactOption = None

    def as_flags(self) -> tuple[str, ...]:
        given = [*(("--from", path) for path in self.paths or []), ("--store", self.store), ("--cluster", self.cluster)]
        return tuple(word for flag, value in given if value for word in (flag, value))


@dataclass(frozen=True)
class ScopeOptions:
    """Which part of the data a command is asked about."""

    repo: RepoOption = None
    attempt: Annotated[int | None, typer.Option(min=1, max=2**31 - 1, help="Only this attempt of a run.")] = None
    scale_set: ScaleSetOption = None
    runner: Annotated[str | None, typer.Option(metavar="NAME", help="Only this runner.")] = None
    since: SinceOption = None
    until: UntilOption = None
    offline: OfflineOption = False
    rules: RulesOption = None


@dataclass(frozen=True)
class SubjectOptions(ScopeOptions):
    """What a command that takes RUN is asked about."""

    run: Annotated[str | None, typer.Argument(metavar="[RUN]", help="A run id, or any run or job URL.")] = None


@dataclass(frozen=True)
class KubeOptions:
    """Which cluster to ask."""

    kubeconfig: Annotated[Path | None, typer.Option(metavar="FILE", help="Default: as kubectl finds it.")] = None
    context: Annotated[str | None, typer.Option(metavar="NAME", help="The kube context.")] = None
    namespaces: Annotated[
        list[str] | None,
        typer.Option("--namespace", "-n", metavar="NS", help="Only this namespace's runners. Repeatable."),
    ] = None


@dataclass(frozen=True)
class AppOptions:
    """The GitHub App to sign in as."""

    github_app_id: Annotated[
        str | None, typer.Option(metavar="ID", help="Ask GitHub as this App. Default: FORENSICS_GITHUB_APP_ID")
    ] = None
    github_app_key: Annotated[
        str | None, typer.Option(metavar="FILE", help="The App's private key. Default: FORENSICS_GITHUB_APP_KEY_FILE")
    ] = None
    github_app_installation_id: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Default: FORENSICS_GITHUB_APP_INSTALLATION_ID, or it is looked up."),
    ] = None

    def apply(self) -> None:
        """Checks the flags and variables, and makes them hold for this process and its children."""
        from forensics.github import app

        given = {
            app.ID_VARIABLE: self.github_app_id,
            app.KEY_VARIABLE: self.github_app_key,
            app.INSTALLATION_VARIABLE: self.github_app_installation_id,
        }
        os.environ.update({name: value for name, value in given.items() if value})
        try:
            if configured := app.configured_app():
                configured.jwt()
                os.environ[app.KEY_VARIABLE] = str(configured.key_file.absolute())  # a rotated link must stay a link
        except app.UnusableApp as error:
            raise ForensicsError(error) from None


LiveOption = Annotated[
    bool, typer.Option("--live", help="Look at the cluster first. The default when there is no store and no --from.")
]


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer each dataclass parameter as its fields, and hands the command the dataclass."""
    parameters = inspect.signature(command).parameters
    groups: dict[str, Any] = {name: one.annotation for name, one in parameters.items() if is_dataclass(one.annotation)}
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}
    flat = [
        member.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for name, parameter in parameters.items()
        for member in (members[name].values() if name in groups else [parameter])
    ]

    @functools.wraps(command)
    def grouped(**values: Any) -> None:
        built = {name: group(**{key: values.pop(key) for key in members[name]}) for name, group in groups.items()}
        command(**built, **values)

    grouped.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    grouped.__annotations__ = {one.name: one.annotation for one in flat}
    return grouped


def check_rule_folders(folders: list[Path] | None) -> None:
    """For a service, whose first diagnosis is some seconds away, and its failure only a warning."""
    for folder in folders or ():
        if not folder.is_dir():
            raise ForensicsError(f"--rules {folder} is not a folder; give the folder that holds your .sql cause files")
