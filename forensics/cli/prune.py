from datetime import timedelta
from typing import Annotated

from forensics.cli.options import DEFAULT_STORE, StoreOption, duration_option
from forensics.errors import ForensicsError
from forensics.times import format_time


def prune(
    older_than: Annotated[timedelta, duration_option("--older-than", "Remove what is older than this, such as 14d.")],
    store: StoreOption = None,
) -> None:
    """Remove old rows from the store. The last known state of a live object stays.

    Example: forensics prune --older-than 14d
    """
    from rich.filesize import decimal

    from forensics.store import prune as retention
    from forensics.store.location import Store

    target = Store.at(store or DEFAULT_STORE)
    if not target.exists():
        raise ForensicsError(f"there is no store at {target.address}; pass --store, or set FORENSICS_STORE")
    done = retention.prune(target, older_than)
    cutoff = format_time(done.cutoff.replace(microsecond=0))
    if done.files:
        print(f"Removed {done.files:,} file{'s' * (done.files != 1)} ({decimal(done.size)}) from before {cutoff}.")
    else:
        print(f"Nothing to remove from before {cutoff}.")
    if done.kept_objects:
        print(f"Kept the only copy of {done.kept_objects:,} live object{'s' * (done.kept_objects != 1)}.")
