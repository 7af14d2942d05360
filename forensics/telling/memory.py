"""Keeps a list of records in a file, so that a restart tells nobody twice."""

import json
import os
from collections.abc import Callable
from dataclasses import is_dataclass
from datetime import datetime
from pathlib import Path
from types import UnionType
from typing import Any, Generic, TypeVar, get_args, get_origin, get_type_hints

_Record = TypeVar("_Record")


class Memory(Generic[_Record]):
    def __init__(self, path: Path, kind: type[_Record], warn: Callable[[str], None]) -> None:
        self._path, self._warn = path, warn
        self._saved: str | None = "[]"
        self._is_failing = False
        self.records: list[_Record] = []
        try:
            self.records = [_typed(one, kind) for one in _typed(json.loads(path.read_bytes()), list)]
            self._saved = self._text()
        except FileNotFoundError:
            pass
        except (OSError, ValueError, TypeError, KeyError, RecursionError):
            warn(f"{path} is damaged or unreadable, and is begun anew; what is going on now may be told once more")
            self._saved = None
            self.save()

    def save(self) -> None:
        """A full disk must not silence us: the records live on in this process."""
        if (text := self._text()) == self._saved:
            return
        unfinished = self._path.with_suffix(".new")
        try:
            with unfinished.open("w") as sink:
                sink.write(text)
                sink.flush()
                os.fsync(sink.fileno())
            unfinished.replace(self._path)
        except OSError as error:
            if not self._is_failing:
                self._warn(
                    f"cannot write {self._path} ({error.strerror}); until it can be, a restart may tell people twice"
                )
            self._is_failing = True
        else:
            self._saved, self._is_failing = text, False

    def _text(self) -> str:
        return json.dumps(self.records, default=lambda one: one.isoformat() if isinstance(one, datetime) else vars(one))


def _typed(value: Any, kind: Any) -> Any:
    """JSON as the annotated type. Whatever does not fit raises here, and not in the middle of an incident."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return None if value is None else _typed(value, arguments[0])
    if origin is list:
        return [_typed(item, arguments[0]) for item in _typed(value, list)]
    if origin is tuple:
        return tuple(_typed(*pair) for pair in zip(_typed(value, list), arguments, strict=True))
    if kind is datetime:
        return datetime.fromisoformat(value).replace(tzinfo=None)
    if isinstance(kind, type) and is_dataclass(kind):
        hints = get_type_hints(kind)
        return kind(**{name: _typed(item, hints[name]) for name, item in _typed(value, dict).items() if name in hints})
    if not isinstance(value, kind):
        raise TypeError(kind)
    return value
