"""`forensics import` on huge inputs, beside a parser that loads each whole: python -m benchmarks.import_limits"""

import argparse
import json
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow.parquet as pq
import yaml

from benchmarks.importing import GIGABYTE, measure, report

MIB = 1024 * 1024
_PODS = Path(__file__).parents[1] / "sample_logs/backoff/watch/pods.jsonl"
_NAME = "NAME-OF-THE-POD"
_LOAD_JSON = "import json, sys; json.load(open(sys.argv[1]))"
_LOAD_YAML = "import sys, yaml; list(yaml.load_all(open(sys.argv[1]), yaml.CSafeLoader))"
_READ_LINES = "import sys; open(sys.argv[1]).readlines()"


class Input(NamedTuple):
    write: Callable[[Path], int]  # returns how many rows the table must get
    table: str
    peer: str


def _pod() -> dict[str, Any]:
    pod: dict[str, Any] = json.loads(_PODS.read_text().splitlines()[-1])["object"]
    pod["metadata"]["name"] = pod["metadata"]["uid"] = _NAME
    pod["metadata"].pop("managedFields", None)
    return pod


def _write_list(path: Path, size: int, head: str, item: str, between: str, tail: str) -> int:
    count = size // len(item)
    with path.open("w") as file:
        file.write(head)
        file.writelines((between if n else "") + item.replace(_NAME, f"runner-{n:08}") for n in range(count))
        file.write(tail)
    return count


def _json_list(path: Path, indent: int | None) -> int:
    """In kubectl's order of keys, which is the harder: the kind comes last."""
    whole = json.dumps({"apiVersion": "v1", "items": ["@", _pod(), "@"], "kind": "List"}, indent=indent)
    head, middle, tail = whole.split('"@"')
    item = middle.strip(", \n")
    return _write_list(path, 240 * MIB, head, item, middle[: middle.index("{")], tail)


def _yaml_list(path: Path) -> int:
    return _write_list(path, 30 * MIB, "apiVersion: v1\nitems:\n", yaml.safe_dump([_pod()]), "", "kind: List\n")


def _aliases(path: Path) -> int:
    """Each document stays just under the limit, so only the first fits in the file's."""
    levels = "".join(f"  k{n + 1}: &k{n + 1} [{', '.join([f'*k{n}'] * 9)}]\n" for n in range(5))
    spec = f"spec:\n  k0: &k0 [{', '.join('x' * 9)}]\n{levels}"
    path.write_text("---\n".join(f"apiVersion: v1\nkind: Pod\nmetadata:\n  name: p{n}\n{spec}" for n in range(200)))
    return 1


def _long_line(path: Path) -> int:
    line = "2026-03-02T10:00:07Z\tINFO\tHello\n"
    path.write_text(line * 1000 + "word " * (17 * MIB // 5) + "\n" + line * 1000)
    return 2001


INPUTS = {
    "json": Input(lambda path: _json_list(path, 4), "objects", _LOAD_JSON),
    "json-on-one-line": Input(lambda path: _json_list(path, None), "objects", _LOAD_JSON),
    "yaml": Input(_yaml_list, "objects", _LOAD_YAML),
    "aliases": Input(_aliases, "objects", _LOAD_YAML),
    "long-line": Input(_long_line, "logs", _READ_LINES),
}


def run(name: str, folder: Path) -> bool:
    write, table, peer = INPUTS[name]
    path, store = folder / name, folder / "store"
    wanted = write(path)
    loaded = measure([sys.executable, "-c", peer, str(path)], folder)
    cost = measure([sys.executable, "-m", "forensics", "import", "--store", str(store), str(path)], folder)
    stored = sum(pq.read_metadata(file).num_rows for file in store.glob(f"{table}/*/*.parquet"))
    if stored != wanted:
        sys.exit(f"{name}: the store holds {stored:,} of {wanted:,} rows")
    print(f"{name}, {path.stat().st_size / MIB:.1f} MiB, {wanted:,} rows\n  loaded whole: {loaded}\n  import: {cost}")
    shutil.rmtree(store)
    path.unlink()
    return report("memory / 1 GB", cost.peak_bytes / GIGABYTE, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=INPUTS)
    with tempfile.TemporaryDirectory() as folder:
        met = [run(name, Path(folder)) for name in parser.parse_args().only or INPUTS]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
