"""Finds the cluster and the means to call it, as kubectl does, or else as a pod does. Every call here may block."""

import logging
import os
import queue
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from logging.handlers import QueueHandler
from pathlib import Path
from typing import Any

import yaml
from kubernetes import config
from kubernetes.client import Configuration
from kubernetes.client.rest import should_bypass_proxies

from forensics.errors import ForensicsError
from forensics.question import IN_CLUSTER

_OWN_NAMESPACE = Path("/var/run/secrets/kubernetes.io/serviceaccount/namespace")


@dataclass
class Credentials:
    context: str
    namespace: str  # the context's default
    server: str
    server_name: str | None
    proxy: str | None
    tls: ssl.SSLContext
    authorization: str | None
    _configuration: Any

    @property
    def address(self) -> str:
        """The server, fit to be shown."""
        return self.server.rpartition("@")[2]

    def renew(self) -> None:
        """Rereads a projected token, or reruns a plugin whose token is about to expire."""
        self.authorization = _authorization(self._configuration)


def load_credentials(kubeconfig: Path | None, context: str | None) -> Credentials:
    paths = str(kubeconfig or os.environ.get("KUBECONFIG") or "~/.kube/config")
    found = any(path and Path(path).expanduser().exists() for path in paths.split(os.pathsep))
    in_pod = not kubeconfig and "KUBERNETES_SERVICE_HOST" in os.environ
    if not found and not in_pod:
        raise ForensicsError(f"no kubeconfig at {paths}; pass --kubeconfig FILE, or set KUBECONFIG")
    try:
        return _from_kubeconfig(paths, context) if found else _from_service_account()
    except (config.ConfigException, yaml.YAMLError, OSError, ValueError, TypeError, AttributeError, KeyError) as error:
        if not found:
            raise ForensicsError(f"cannot use the pod's service account: {error} Mount its token") from error
        raise ForensicsError(f"cannot use the kubeconfig {paths}: {_fault(error)}; check it with kubectl") from error


def _fault(error: Exception) -> str:
    """Never quotes the file, which holds secrets."""
    if isinstance(error, OSError):
        return error.strerror or str(error)
    if isinstance(error, config.ConfigException):
        return str(error).partition("/{")[0].splitlines()[0].rstrip(". ")
    return "it is not valid YAML" if isinstance(error, yaml.YAMLError) else "it is malformed"


def _from_kubeconfig(paths: str, wanted: str | None) -> Credentials:
    merged = config.kube_config.KubeConfigMerger(paths).config.value
    contexts = {one["name"]: one["context"].value for one in merged["contexts"]}
    name = wanted or merged.get("current-context")
    if name not in contexts:
        problem = f"no context {name!r}" if name else "no current context"
        raise ForensicsError(f"{problem} in {paths}; pass --context with one of: {', '.join(contexts) or '(none)'}")
    configuration = Configuration()
    with _raising_logged_errors(name):
        config.load_kube_config(paths, name, configuration)
    return _describe(name, contexts[name].get("namespace") or "default", configuration)


def _from_service_account() -> Credentials:
    configuration = Configuration()
    config.load_incluster_config(configuration)
    namespace = _OWN_NAMESPACE.read_text().strip() if _OWN_NAMESPACE.exists() else "default"
    return _describe(IN_CLUSTER, namespace, configuration)


@contextmanager
def _raising_logged_errors(context: str) -> Iterator[None]:
    """The client only logs a credential plugin's failure, and would go on as nobody."""
    records: queue.SimpleQueue[logging.LogRecord] = queue.SimpleQueue()
    handler = QueueHandler(records)
    handler.addFilter(lambda record: record.name == "root" and record.levelno >= logging.ERROR)
    logging.root.addHandler(handler)
    try:
        yield
    finally:
        logging.root.removeHandler(handler)
    if not records.empty():
        reason = " ".join(records.get().getMessage().split())
        raise ForensicsError(f"the credential plugin of context {context} failed: {reason}; log in again")


def _describe(context: str, namespace: str, configuration: Any) -> Credentials:
    bypass = should_bypass_proxies(configuration.host, configuration.no_proxy or "")
    proxy = None if bypass else configuration.proxy
    if proxy and proxy.startswith("socks"):
        raise ForensicsError(f"context {context} uses a SOCKS proxy; use an HTTP proxy, or go through `kubectl proxy`")
    return Credentials(
        context,
        namespace,
        configuration.host,
        configuration.tls_server_name,
        proxy,
        _tls(configuration),
        _authorization(configuration),
        configuration,
    )


def _authorization(configuration: Any) -> str | None:
    value = configuration.get_api_key_with_prefix("BearerToken")
    return str(value).strip() if value else None


def _tls(configuration: Any) -> ssl.SSLContext:
    tls = ssl.create_default_context(cafile=configuration.ssl_ca_cert)
    tls.verify_flags &= ~ssl.VERIFY_X509_STRICT  # many clusters' authorities predate its rules
    if not configuration.verify_ssl:
        tls.check_hostname = False
        tls.verify_mode = ssl.CERT_NONE
    if configuration.cert_file:
        tls.load_cert_chain(configuration.cert_file, configuration.key_file)
    return tls
