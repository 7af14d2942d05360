"""Ways in which a file gets damaged."""

import os
from pathlib import Path


def _in_the_middle(content, change):
    middle = (len(content) - int.from_bytes(content[-8:-4], "little")) // 2
    return content[:middle] + change(content[middle : middle + 16]) + content[middle + 16 :]


HARMS = {
    "emptied": lambda content: b"",
    "cut short": lambda content: content[:-20],
    "zeroed in the middle": lambda content: _in_the_middle(content, lambda part: bytes(len(part))),
    "a bit flipped": lambda content: _in_the_middle(content, lambda part: bytes([part[0] ^ 1]) + part[1:]),
    "the middle cut out": lambda content: _in_the_middle(content, lambda part: b""),
    "footer garbled": lambda content: content.replace(b"cluster", b"clutter"),
}


def harm(path, how="a bit flipped"):
    """Its time stays, as when a disk does it."""
    before = Path(path).stat()
    Path(path).write_bytes(HARMS[how](Path(path).read_bytes()))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
