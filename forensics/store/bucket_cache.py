"""The cache entries that collectors share in a bucket. Each is one zip, so that it appears whole or not at all."""

import re
import shutil
import tempfile
import zipfile
import zlib
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from pyarrow import fs

from forensics.store.layout import CACHE_FOLDER
from forensics.store.location import Store

ENTRY_NAME = "[a-z]+(?:-[0-9a-f]{32})+"  # a kind, and keys

# The name says how old the entry's oldest row is, so that pruning need not open it.
_OBJECT = re.compile(rf"(?P<name>{ENTRY_NAME})\.(?P<oldest>-?\d+)\.zip")
_NEVER = 1 << 40


class BucketCache:
    def __init__(self, store: Store) -> None:
        self._filesystem = store.filesystem
        self._folder = f"{store.root}/{CACHE_FOLDER}"

    def names(self) -> list[str]:
        """The newest first."""
        return list(self._objects)

    def download(self, name: str, folder: Path) -> None:
        with tempfile.TemporaryFile() as packed:
            with self._filesystem.open_input_stream(self._objects[name], compression=None) as source:
                shutil.copyfileobj(source, packed)
            try:
                zipfile.ZipFile(packed).extractall(folder)
            except (zipfile.BadZipFile, EOFError, RuntimeError, ValueError, zlib.error) as error:
                raise OSError(f"{self._objects[name]} is damaged") from error

    def upload(self, folder: Path, oldest: float | None) -> None:
        path = f"{self._folder}/{folder.name}.{int(min(oldest or 0, _NEVER))}.zip"
        with tempfile.TemporaryFile() as packed:
            with zipfile.ZipFile(packed, "w") as archive:
                for file in folder.iterdir():
                    archive.write(file, file.name)
            packed.seek(0)
            with self._filesystem.open_output_stream(path, compression=None) as sink:
                shutil.copyfileobj(packed, sink)
        self._objects[folder.name] = path

    def remove(self, name: str) -> None:
        if path := self._objects.pop(name, None):
            with suppress(FileNotFoundError):
                self._filesystem.delete_file(path)

    def forget_before(self, seconds: float) -> None:
        for name, path in list(self._objects.items()):
            if int(path.split(".")[-2]) < seconds:
                self.remove(name)

    @cached_property
    def _objects(self) -> dict[str, str]:
        try:
            listed = self._filesystem.get_file_info(fs.FileSelector(self._folder, allow_not_found=True))
        except OSError:  # a reader may be allowed the tables alone
            return {}
        listed.sort(key=lambda info: -(info.mtime_ns or 0))
        return {found["name"]: info.path for info in listed if (found := _OBJECT.fullmatch(info.base_name))}
