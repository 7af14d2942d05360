"""Gets credentials from another program: an exec plugin, or kubectl for its built-in OpenID Connect provider."""

import asyncio
import base64
import json
import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from forensics.collector.cluster.access import Access, Unusable, content_of
from forensics.collector.cluster.kubeconfig import Entry, parse_document
from forensics.threads import in_background

_V1 = "client.authentication.k8s.io/v1"
_V1_BETA = "client.authentication.k8s.io/v1beta1"
_CLUSTER_EXTENSION = "client.authentication.k8s.io/exec"
_CLUSTER_INFO = (
    "server",
    "tls-server-name",
    "insecure-skip-tls-verify",
    "certificate-authority-data",
    "proxy-url",
    "disable-compression",
)
_SUCCESSORS = {"gcp": "gke-gcloud-auth-plugin", "azure": "kubelogin"}


class Grant(NamedTuple):
    token: str = ""
    certificate: bytes = b""
    key: bytes = b""
    expires_at: float | None = None  # seconds since 1970


def check_plugin(plugin: Entry) -> None:
    if plugin.get("apiVersion") not in (_V1, _V1_BETA):
        fault = f"needs apiVersion {_V1} or v1beta1"
    elif _mode(plugin) not in ("Never", "IfAvailable", "Always"):
        fault = "needs interactiveMode Never, IfAvailable or Always"
    elif "command" not in plugin:
        fault = "has no command"
    elif not all("name" in variable for variable in plugin.get("env", [])):
        fault = "has a variable with no name"
    else:
        return
    raise Unusable(f"its credential plugin {fault}; correct the kubeconfig")


async def run_plugin(access: Access, seconds: float) -> Grant:
    """Its stderr is the user's, and so is its stdin if it may prompt. A prompt waits for as long as it takes."""
    plugin = access.user["exec"]
    name = f"its credential plugin {plugin['command']}"
    interactive = _mode(plugin) != "Never" and os.isatty(0)
    if _mode(plugin) == "Always" and not interactive:
        raise Unusable(f"{name} has interactiveMode Always, and stdin is not a terminal; run this in one")
    if not (program := _find(plugin["command"])):
        hint = " ".join(plugin.get("installHint", "").split())
        raise Unusable(f"{name} was not found, or may not be run; {hint or 'install it, or correct PATH'}")
    variables = {one["name"]: one.get("value", "") for one in plugin.get("env", [])}
    variables["KUBERNETES_EXEC_INFO"] = _exec_info(access, interactive)
    command = [program, *plugin.get("args", [])]
    output = await _run(name, command, variables, interactive=interactive, seconds=None if interactive else seconds)
    try:
        return _grant_in(output, plugin["apiVersion"])
    except ValueError as fault:
        raise Unusable(f"{name} {fault}; check it with kubectl") from None


def provider_grant(provider: Entry) -> Grant:
    """The token that kubectl last saved. One that can't be read counts as expired."""
    if (name := provider.get("name")) != "oidc":
        successor = _SUCCESSORS.get(str(name), "an exec plugin")
        raise Unusable(f"kubectl has no auth-provider {name!r} any more; use {successor}")
    token = provider.get("config", {}).get("id-token", "")
    try:
        _, claims, _ = token.split(".")
        return Grant(token, expires_at=float(json.loads(base64.urlsafe_b64decode(claims + "=="))["exp"]))
    except (ValueError, LookupError, TypeError):
        return Grant(expires_at=0)


async def refresh_provider(kubeconfig: Path | None, context: str, seconds: float) -> None:
    """A refresh token may serve only once, and its successor belongs in the kubeconfig, which only kubectl writes."""
    if not (kubectl := _find("kubectl")):
        raise Unusable("its id-token has expired, and only kubectl can renew that; put kubectl on PATH")
    command = [kubectl, f"--kubeconfig={kubeconfig or ''}", f"--context={context}", "version"]
    await _run("its id-token has expired, and kubectl", command, {}, interactive=False, seconds=seconds)


def _mode(plugin: Entry) -> str:
    return str(plugin.get("interactiveMode", "IfAvailable" if plugin.get("apiVersion") == _V1_BETA else ""))


def _find(command: str) -> str | None:
    """Like Go, never a program that PATH finds only because of the current folder."""
    found = shutil.which(command)
    return found if found and Path(found).is_absolute() else None


def _exec_info(access: Access, interactive: bool) -> str:
    plugin, cluster = access.user["exec"], access.cluster
    spec: dict[str, Any] = {}
    if plugin.get("provideClusterInfo"):
        authority = base64.b64encode(content_of(cluster, "certificate-authority")).decode()
        known = cluster | {"certificate-authority-data": authority}
        extensions = {one.get("name"): one.get("extension") for one in cluster.get("extensions", [])}
        spec["cluster"] = {name: known[name] for name in _CLUSTER_INFO if known.get(name)}
        spec["cluster"]["config"] = extensions.get(_CLUSTER_EXTENSION)
    info = {"kind": "ExecCredential", "apiVersion": plugin["apiVersion"], "spec": spec | {"interactive": interactive}}
    return json.dumps(info, separators=(",", ":"), default=str) + "\n"


async def _run(
    name: str, command: Sequence[str], variables: Mapping[str, str], *, interactive: bool, seconds: float | None
) -> bytes:
    stdin = None if interactive else subprocess.DEVNULL
    try:
        process = subprocess.Popen(command, env={**os.environ, **variables}, stdin=stdin, stdout=subprocess.PIPE)
    except (OSError, ValueError) as error:
        raise Unusable(f"{name} cannot be run: {getattr(error, 'strerror', error)}; check it with kubectl") from None
    try:
        async with asyncio.timeout(seconds):
            output, _ = await in_background(process.communicate)
    except TimeoutError:
        raise Unusable(f"{name} did not answer within {seconds:g} s; log in again with kubectl") from None
    finally:
        process.terminate()  # a kill could leave the terminal without its echo
    if process.returncode:
        raise Unusable(f"{name} failed with exit code {process.returncode}; see its message above, or log in again")
    return output


def _grant_in(output: bytes, version: str) -> Grant:
    """A ValueError says what is wrong, without quoting the output."""
    try:
        answer: Any = parse_document(output)
        given, status = answer.get("apiVersion"), answer["status"]
        token, certificate, key = (status.get(one) or "" for one in ("token", "clientCertificateData", "clientKeyData"))
        expiry = status.get("expirationTimestamp")
        expires_at = None if expiry is None else datetime.fromisoformat(expiry).timestamp()
        grant = Grant(token.strip(" "), certificate.encode(), key.encode(), expires_at)
        is_credential = answer.get("kind", "ExecCredential") == "ExecCredential"
    except (ValueError, LookupError, TypeError, AttributeError):
        is_credential = False
    if not is_credential:
        raise ValueError("did not print an ExecCredential with a status")
    if given != version:
        raise ValueError(f"did not answer in {version}, which the kubeconfig asks for")
    if bool(certificate) != bool(key) or not (token or key):
        raise ValueError("gave neither a token alone nor a certificate with its key")
    return grant
