"""What `serve` keeps from one start to the next, beside the rows: its signing key, and whom it has told."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from forensics.errors import ForensicsError
from forensics.store.folder import Folder, writing_to
from forensics.store.location import Store
from forensics.store.spool import spool_root

_SHORTEST_KEY = 32


def state_folder(store: Store) -> Path:
    """In the store, so that it shares the store's volume. A bucket or a read-only folder has it beside the spools."""
    root, spool = Path(store.root), spool_root(store)
    if store.remote or (root.exists() and not os.access(root, os.W_OK)):
        folder = spool.parents[1] / "serve" / spool.name
    else:
        folder = Folder(root).root / "serve"
    with writing_to(folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def signing_key(store: Store) -> str:
    if given := os.environ.get("FORENSICS_SIGNING_KEY", "").strip():
        if len(given) < _SHORTEST_KEY:
            raise ForensicsError("FORENSICS_SIGNING_KEY is short enough to guess; make one with `openssl rand -hex 32`")
        return given
    path = state_folder(store) / "signing-key"
    with writing_to(path.parent), FileLock(path.with_suffix(".lock")):
        if not path.exists() or path.stat().st_size < _SHORTEST_KEY:
            path.touch(mode=0o600)
            path.write_text(secrets.token_hex(_SHORTEST_KEY))
        return path.read_text(errors="replace")


@contextmanager
def telling_alone(store: Store, cluster: str | None) -> Iterator[Path]:
    """The folder for what has been told of this cluster, which two servers would each tell."""
    folder = state_folder(store) / f"told-{(cluster or '').encode().hex()[:200]}".rstrip("-")
    lock = FileLock(folder.with_suffix(".lock"), blocking=False)
    with writing_to(folder):
        folder.mkdir(exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise ForensicsError(
                f"another `forensics serve` tells people about {store.address}; stop it, or leave out --notify and "
                "--github-checks"
            ) from None
    try:
        yield folder
    finally:
        lock.release()
