"""Chooses the cluster, user and proxy that kubectl would, and refuses what it would refuse."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import SplitResult, unquote, urlsplit

from forensics.collector.cluster.kubeconfig import Entry, no_kubeconfig, read_kubeconfig
from forensics.errors import ForensicsError
from forensics.proxies import proxy_for
from forensics.question import IN_CLUSTER

SERVICE_ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")
_IMPERSONATION = ("as", "as-uid", "as-groups", "as-user-extra")
WRITTEN_CREDENTIALS = ("token", "tokenFile", "username", "client-certificate", "client-certificate-data")


class Unusable(Exception):
    """What is wrong with a context, and the way out."""

    def of(self, context: str) -> ForensicsError:
        return ForensicsError(f"cannot use context {context}: {self}")


@dataclass(frozen=True)
class Access:
    context: str
    namespace: str  # the context's default
    server: str  # with a scheme, and with no password or last slash
    server_login: str | None  # USER:PASSWORD, if the address held them
    proxy: str | None
    cluster: Entry
    user: Entry

    @property
    def is_encrypted(self) -> bool:
        return self.server.startswith("https:")


def find_access(kubeconfig: Path | None, context: str | None) -> Access:
    """Where no cluster is named, kubectl tries localhost:8080. That is nobody's choice, so here it is an error."""
    config = read_kubeconfig(kubeconfig)
    name = context or config.current_context
    if not name and _is_in_pod():
        return _own_cluster()
    if not config.found:
        raise no_kubeconfig(config)
    if name not in config.contexts:
        problem = f"no context {name!r}" if name else "no current context"
        choice = f"--context with one of: {', '.join(config.contexts)}" if config.contexts else "another --kubeconfig"
        raise ForensicsError(f"{problem} in {config.where}; pass {choice}")
    chosen = config.contexts[name]
    cluster, user = config.clusters.get(chosen.get("cluster", ""), {}), config.users.get(chosen.get("user", ""), {})
    return _access(name, chosen.get("namespace", "default"), cluster, user)


def _is_in_pod() -> bool:
    return bool(os.environ.get("KUBERNETES_SERVICE_HOST") and os.environ.get("KUBERNETES_SERVICE_PORT"))


def _own_cluster() -> Access:
    token, authority = SERVICE_ACCOUNT / "token", SERVICE_ACCOUNT / "ca.crt"
    if not token.is_file():
        raise ForensicsError(f"no kubeconfig names a context, and the pod has no {token}; mount its token")
    host, port = os.environ["KUBERNETES_SERVICE_HOST"], os.environ["KUBERNETES_SERVICE_PORT"]
    cluster: Entry = {"server": f"https://[{host}]:{port}" if ":" in host else f"https://{host}:{port}"}
    if authority.exists():
        cluster["certificate-authority"] = authority
    namespace = os.environ.get("POD_NAMESPACE", "")
    with suppress(OSError):
        namespace = namespace or (SERVICE_ACCOUNT / "namespace").read_text().strip()
    return _access(IN_CLUSTER, namespace or "default", cluster, {"tokenFile": token})


def _access(context: str, namespace: str, cluster: Entry, user: Entry) -> Access:
    try:
        url = _server_url(cluster)
        server = f"{url.scheme}://{url.netloc.rpartition('@')[2]}{url.path.rstrip('/')}"
        if conflict := _conflict_in(cluster, user, encrypted=url.scheme == "https"):
            raise Unusable(f"{conflict}; correct the kubeconfig")
        proxy = _proxy(cluster, server)
    except Unusable as error:
        raise error.of(context) from None
    if url.scheme != "https":  # credentials never travel in the clear
        user = {name: value for name, value in user.items() if name in _IMPERSONATION}
    login = unquote(f"{url.username}:{url.password or ''}") if url.username else None
    return Access(context, namespace, server, login, proxy, cluster, user)


def _server_url(cluster: Entry) -> SplitResult:
    if not (written := cluster.get("server")):
        raise Unusable("its cluster is missing or has no server; correct the kubeconfig, or pass another --context")
    url = _http_url(written if "://" in written else f"http://{written}")
    if not url or ("://" not in written and url.path.strip("/")):
        raise Unusable("its server is not an http or https URL; correct the kubeconfig")
    return url


def _proxy(cluster: Entry, server: str) -> str | None:
    """NO_PROXY and the exception for loopback do not apply to proxy-url."""
    try:
        proxy: str | None = cluster.get("proxy-url") or proxy_for(server)
    except ValueError as error:
        raise Unusable(error) from None
    source = "its proxy-url" if "proxy-url" in cluster else f"{server.partition(':')[0].upper()}_PROXY"
    if proxy and proxy.lower().startswith("socks"):
        raise Unusable(
            f"{source} names a SOCKS proxy, which is not supported; use an HTTP proxy, or go through `kubectl proxy`"
        )
    if proxy and not _http_url(proxy):
        raise Unusable(f"{source} is not a proxy's address; write it as http://HOST:PORT")
    return proxy


def _http_url(text: str) -> SplitResult | None:
    with suppress(ValueError):
        url = urlsplit(text)
        if url.scheme in ("http", "https") and url.hostname and url.port != 0 and " " not in url.netloc:
            return url
    return None


def _conflict_in(cluster: Entry, user: Entry, *, encrypted: bool) -> str | None:
    fields = cluster | user

    def has(*names: str) -> bool:
        return any(name in fields for name in names)

    has_certificate = has("client-certificate", "client-certificate-data")
    for name in ("certificate-authority", *(("client-certificate", "client-key") if has_certificate else ())):
        if has(name) and has(f"{name}-data"):
            return f"it has both {name} and {name}-data"
    has_authority = has("certificate-authority", "certificate-authority-data")
    conflicts = {
        "it has a client certificate but no key": has_certificate and not has("client-key", "client-key-data"),
        "it has both a token and a password": has("token", "tokenFile") and has("username", "password"),
        "it has both exec and auth-provider": has("exec") and has("auth-provider"),
        "it has as-uid, as-groups or as-user-extra without as": not has("as") and any(map(user.get, _IMPERSONATION)),
        "it has both a certificate authority and insecure-skip-tls-verify": (
            encrypted and has_authority and cluster.get("insecure-skip-tls-verify")
        ),
        "its user is missing or has no credentials": encrypted
        and not has(*WRITTEN_CREDENTIALS, "auth-provider", "exec"),
    }
    return next((conflict for conflict, holds in conflicts.items() if holds), None)


def content_of(entry: Entry, name: str) -> bytes:
    """What is given inline as NAME-data, or in the file NAME. Empty if there is neither."""
    if name not in entry:
        return bytes(entry.get(f"{name}-data", b""))
    try:
        return Path(entry[name]).read_bytes()
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise Unusable(f"cannot read its {name} {entry[name]}: {reason}; correct the kubeconfig") from None
