"""Reads and merges kubeconfig files by client-go's rules. No message quotes a file, since they hold secrets."""

import base64
import json
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from forensics.errors import ForensicsError

Entry = dict[str, Any]  # a cluster, user or context, without its empty fields

# A shape is a type, [the shape of each item], {field: shape}, or {str: the shape of every value}.
# Bytes are written in base64, and a Path is relative to its own file.
_CLUSTER = {
    "server": str,
    "tls-server-name": str,
    "insecure-skip-tls-verify": bool,
    "certificate-authority": Path,
    "certificate-authority-data": bytes,
    "proxy-url": str,
    "disable-compression": bool,
    "extensions": [{"name": str, "extension": object}],
}
_PLUGIN = {
    "command": str,
    "args": [str],
    "env": [{"name": str, "value": str}],
    "apiVersion": str,
    "installHint": str,
    "provideClusterInfo": bool,
    "interactiveMode": str,
}
_USER = {
    "client-certificate": Path,
    "client-certificate-data": bytes,
    "client-key": Path,
    "client-key-data": bytes,
    "token": str,
    "tokenFile": Path,
    "username": str,
    "password": str,
    "as": str,
    "as-uid": str,
    "as-groups": [str],
    "as-user-extra": {str: [str]},
    "auth-provider": {"name": str, "config": {str: str}},
    "exec": _PLUGIN,
}
_FILE = {
    "kind": str,
    "apiVersion": str,
    "current-context": str,
    "clusters": [{"name": str, "cluster": _CLUSTER}],
    "users": [{"name": str, "user": _USER}],
    "contexts": [{"name": str, "context": {"cluster": str, "user": str, "namespace": str}}],
}


@dataclass
class Kubeconfig:
    where: str  # the paths that were tried
    found: bool = False
    current_context: str = ""
    clusters: dict[str, Entry] = field(default_factory=dict)
    users: dict[str, Entry] = field(default_factory=dict)
    contexts: dict[str, Entry] = field(default_factory=dict)


class _Malformed(Exception):
    pass


class _Loader(yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader):  # type: ignore[misc]
    """To Go, a date or a lone = is text."""


for _tag in ("timestamp", "value"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", lambda _, node: node.value)


def read_kubeconfig(explicit: Path | None) -> Kubeconfig:
    """The first file to name an entry gives the whole of it. Only an explicit file has to exist."""
    explicit = None if explicit == Path() else explicit  # as from --kubeconfig "$UNSET"
    listed = os.environ.get("KUBECONFIG") or str(Path.home() / ".kube" / "config")
    merged = Kubeconfig(str(explicit or listed))
    for path in [explicit] if explicit else map(Path, dict.fromkeys(filter(None, listed.split(os.pathsep)))):
        try:
            _merge(merged, path)
        except FileNotFoundError:
            if explicit:
                raise no_kubeconfig(merged) from None
        except (OSError, _Malformed) as error:
            fault = error.strerror if isinstance(error, OSError) else error
            raise ForensicsError(f"cannot use the kubeconfig {path}: {fault}; check it with kubectl") from None
    return merged


def no_kubeconfig(config: Kubeconfig) -> ForensicsError:
    return ForensicsError(f"no kubeconfig at {config.where}; pass --kubeconfig FILE, or set KUBECONFIG")


def parse_document(data: bytes) -> object:
    """JSON, or the first document of YAML. A ValueError if it is neither."""
    with suppress(ValueError, RecursionError):
        return json.loads(data)
    try:
        return next(yaml.load_all(data, _Loader), None)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise ValueError(f"it is not valid YAML{f' at line {mark.line + 1}' if mark else ''}") from None


def _merge(merged: Kubeconfig, path: Path) -> None:
    try:
        content = _shaped(parse_document(path.read_bytes()), _FILE, "its content", path.absolute().parent)
    except ValueError as error:
        raise _Malformed(error) from None
    if content.get("kind", "Config") != "Config" or content.get("apiVersion", "v1") != "v1":
        raise _Malformed("it is not of kind Config, version v1")
    merged.found = True
    merged.current_context = merged.current_context or content.get("current-context", "")
    for kind, known in (("cluster", merged.clusters), ("user", merged.users), ("context", merged.contexts)):
        for name, entry in _named(content, kind):
            plugin = entry.get("exec", {})
            if os.sep in plugin.get("command", ""):
                plugin["command"] = os.path.normpath(path.absolute().parent / plugin["command"])
            known.setdefault(name, entry)


def _named(content: Entry, kind: str) -> Iterator[tuple[str, Entry]]:
    seen = set()
    for item in content.get(f"{kind}s", []):
        if (name := item.get("name", "")) in seen:
            raise _Malformed(f"it has two {kind}s named {name!r}")
        seen.add(name)
        yield name, item.get(kind, {})


def _shaped(value: Any, shape: Any, name: str, folder: Path) -> Any:
    """The value, checked and decoded. Unknown and empty fields are left out."""
    if isinstance(shape, list):
        return [_shaped(item, shape[0], name, folder) for item in _checked(value, list, name)]
    if isinstance(shape, dict):
        return {
            str(key): _shaped(item, shape.get(key) or shape[str], key if key in shape else name, folder)
            for key, item in _checked(value, dict, name).items()
            if (key in shape or str in shape) and item not in (None, "", [])
        }
    if shape is Path:
        return Path(os.path.normpath(folder / _checked(value, str, name)))
    if shape is bytes:
        try:
            return base64.b64decode("".join(_checked(value, str, name).splitlines()), validate=True)
        except ValueError:
            raise _Malformed(f"{name} is not base64") from None
    return _checked(value, shape, name)


def _checked(value: object, kind: type, name: str) -> Any:
    if value is None:
        return kind()
    if not isinstance(value, kind):
        expected = {str: "text (quote it)", bool: "true or false", list: "a list", dict: "a mapping"}[kind]
        raise _Malformed(f"{name} should be {expected}")
    return value
