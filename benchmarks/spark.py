"""Checks that Spark, with the view in docs/store.md, counts the same lines as `forensics sql`."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import polars as pl

from benchmarks.fleet.generate import ensure
from forensics.store.location import Store
from forensics.store.writer import Writer

_DOCS = Path(__file__).parents[1] / "docs/store.md"
_COUNT = "SELECT count(*) AS lines, sum(length(text)) AS characters FROM {}"
_IN_SPARK = """
import json, sys
from pyspark.sql import SparkSession
folder, view, *queries = sys.argv[1:]
builder = SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false")
spark = builder.config("spark.sql.shuffle.partitions", "8").getOrCreate()
spark.read.parquet(folder).createTempView("stored_logs")
spark.sql(view.replace("CREATE VIEW", "CREATE TEMPORARY VIEW"))
print(json.dumps([spark.sql(query).first().asDict() for query in queries]))
"""


def _store_twice(store: Store) -> None:
    """Adds what a second collector and a crash while sealing leave behind."""
    file = store.files("logs")[0]
    overlap = pl.read_parquet(file.path, hive_partitioning=False).filter(pl.col("container") == "runner")
    writer = Writer(store)
    writer.add("logs", overlap.with_columns(pl.col("capture") + "-second").to_arrow())
    writer.close()
    shutil.copy(file.path, Path(file.path).with_name(f"{file.name.writer}-0-{file.name.last}.parquet"))


def _output(command: list[str], folder: str | None = None) -> list[dict[str, int]]:
    environment = os.environ | {"SPARK_LOCAL_IP": "127.0.0.1"}
    done = subprocess.run(command, capture_output=True, text=True, cwd=folder, env=environment)
    if done.returncode:
        sys.exit(done.stderr)
    rows: list[dict[str, int]] = json.loads(done.stdout)
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.spark", description=__doc__)
    parser.add_argument("--lines", type=int, default=500_000)
    parser.add_argument("--python", default=sys.executable, help="an interpreter that has pyspark")
    options = parser.parse_args()
    [view] = re.findall(r"```sql\n(CREATE VIEW logs.*?)```", _DOCS.read_text(), re.DOTALL)
    with tempfile.TemporaryDirectory() as folder:
        store = Store.at(str(ensure(Path(folder), options.lines) / "store"))
        written = sum(path.read_bytes().count(b"\n") for path in Path(folder, "text").iterdir())
        _store_twice(store)
        queries = [_COUNT.format("stored_logs"), _COUNT.format("logs")]
        raw, spark = _output([options.python, "-c", _IN_SPARK, f"{store.root}/logs", view, *queries], folder)
        [ours] = _output([sys.executable, "-m", "forensics", "sql", "--store", store.root, "--format=json", queries[1]])
    print(f"{written:,} lines written, {raw['lines']:,} rows in the files")
    for engine, counted in (("Spark", spark), ("forensics", ours)):
        print(f"{engine}: {counted['lines']:,} lines, {counted['characters']:,} characters")
    if spark != ours or ours["lines"] != written:
        sys.exit("the counts differ")


if __name__ == "__main__":
    main()
