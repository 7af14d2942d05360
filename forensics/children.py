"""Runs one function in a process of its own.

Its memory goes back to the system, it can be stopped at any point, and it can neither stall nor crash its caller.
"""

import asyncio
import os
import pickle
import shutil
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar, cast

from forensics.errors import ForensicsError

_Value = TypeVar("_Value")
_NICENESS = 10
_WATCH_SECONDS = 0.5


async def in_child(work: Callable[[], _Value]) -> _Value:
    """`work` and its result must pickle. Whatever goes wrong in the child is a ForensicsError here."""
    pipe = asyncio.subprocess.PIPE
    with tempfile.TemporaryDirectory(prefix="forensics-") as scratch:  # a child that is killed cannot clean up
        # -P: a folder named `forensics` in the working directory is not ours. A session of its own: nor is Ctrl-C.
        child = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", __name__, str(os.getpid()), scratch),
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            env=os.environ | {"TMPDIR": scratch},
            start_new_session=True,
        )
        try:
            output, errors = await child.communicate(pickle.dumps(work))
        finally:
            with suppress(ProcessLookupError):
                child.kill()
            await child.wait()
    if child.returncode:
        last_words = errors.decode(errors="replace").strip().rpartition("\n")[2]
        raise ForensicsError(last_words or "the process that reads the store was killed; it may need more memory")
    return cast(_Value, pickle.loads(output))


def _end_with(parent: int, scratch: str) -> None:
    """A parent that is killed can neither stop its child nor clean up after it."""
    while os.getppid() == parent:
        time.sleep(_WATCH_SECONDS)
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(1)


def _work_here(parent: int, scratch: str) -> None:
    threading.Thread(target=_end_with, args=(parent, scratch), daemon=True).start()
    with suppress(AttributeError, OSError):
        os.nice(_NICENESS)
    results, sys.stdout = sys.stdout.buffer, sys.stderr
    try:
        pickle.dump(pickle.load(sys.stdin.buffer)(), results)
    except ForensicsError as error:
        sys.exit(str(error))
    finally:
        if os.getppid() != parent:
            _end_with(parent, scratch)
    results.flush()


if __name__ == "__main__":
    _work_here(int(sys.argv[1]), sys.argv[2])
