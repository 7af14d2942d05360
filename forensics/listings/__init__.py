"""The queries behind `logs`, `runs`, `stats` and `status`."""

from importlib.resources import files


def statement(name: str) -> str:
    return (files(__name__) / f"{name}.sql").read_text(encoding="utf-8")
