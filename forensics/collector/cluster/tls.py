"""TLS contexts that trust what Go's would. A private key is never left on a disk."""

import os
import re
import ssl
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from forensics.collector.cluster.access import Unusable

_CERTIFICATE = re.compile(rb"-----BEGIN CERTIFICATE-----[A-Za-z0-9+/=\s]+-----END CERTIFICATE-----")
_DER_TIME = rb"(?:\x17\x0d[0-9]{12}|\x18\x0f[0-9]{14})Z"
_DER_VALIDITY = re.compile(rb"\x30[\x1e\x20\x22]%s(%s)" % (_DER_TIME, _DER_TIME))


class TlsSettings(NamedTuple):
    authority: bytes  # empty: the system's
    insecure: bool
    certificate: bytes
    key: bytes


def tls_context(settings: TlsSettings) -> ssl.SSLContext:
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    tls.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN  # the authority need not be a root
    tls.hostname_checks_common_name = False
    if settings.insecure:
        tls.check_hostname = False
        tls.verify_mode = ssl.CERT_NONE
    elif not settings.authority:
        tls.load_default_certs()
    else:
        try:
            tls.load_verify_locations(cadata=b"\n".join(_CERTIFICATE.findall(settings.authority)).decode())
        except (ssl.SSLError, ValueError):
            raise Unusable("its certificate authority holds no PEM certificate; correct the kubeconfig") from None
    if settings.certificate:
        try:
            with _as_file(settings.certificate + b"\n" + settings.key) as path:
                tls.load_cert_chain(path, password="")  # with none, OpenSSL would prompt for one
        except ssl.SSLError:
            raise Unusable("its client certificate and key are not a pair in unencrypted PEM; log in again") from None
    return tls


def expiry_of(certificate: bytes) -> float | None:
    """In seconds since 1970. The ssl module only reads a peer's certificate."""
    first = _CERTIFICATE.search(certificate)
    validity = first and _DER_VALIDITY.search(ssl.PEM_cert_to_DER_cert(first[0].decode()))
    if not validity:
        return None
    digits = validity[1][2:-1].decode()
    return datetime.strptime(f"20{digits}"[-14:], "%Y%m%d%H%M%S").replace(tzinfo=UTC).timestamp()


@contextmanager
def _as_file(secret: bytes) -> Iterator[Path]:
    """The ssl module takes a key only from a path. Linux has paths into memory; elsewhere a file lasts an instant."""
    if hasattr(os, "memfd_create") and Path("/proc/self/fd").is_dir():
        with os.fdopen(os.memfd_create("key"), "wb", buffering=0) as memory:
            memory.write(secret)
            yield Path(f"/proc/self/fd/{memory.fileno()}")
    else:
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "key")).write_bytes(secret)
            yield path
