from typing import Any

from forensics.cli.listing import FormatOption, ListFormat, print_rows
from forensics.cli.options import DataOptions
from forensics.render.terminal import print_lines

_COLUMNS = ("what", "name", "cluster", "since", "until", "count", "bytes", "reason")
_GAPS_SHOWN = 15


def status(data: DataOptions, form: FormatOption = ListFormat.TABLE) -> None:
    """Show what the store covers, its gaps and its size.

    Rows are counted as stored, so a line that was captured twice counts twice here, though queries show it once.

    Example: forensics status --store s3://ci-logs/forensics
    """
    from forensics.analysis.database import query
    from forensics.cli.session import reading
    from forensics.queries import read_query
    from forensics.store.schema import TABLES

    with reading(data) as store:
        sizes: dict[str, int] = {table: sum(file.size for file in store.files(table)) for table in TABLES}
        rows = query(store, read_query("status", "listings"), cluster=data.cluster).dicts()
    for row in rows:
        row["bytes"] = sizes[row["name"]] if row["what"] == "table" else None
    if form is ListFormat.TABLE:
        _print_for_people("The files given, as a store" if data.paths else f"Store {store.address}", rows, data)
    else:
        print_rows(form, _COLUMNS, ([row[column] for column in _COLUMNS] for row in rows), data.redact)


def _print_for_people(title: str, rows: list[dict[str, Any]], data: DataOptions) -> None:
    from rich.filesize import decimal

    from forensics.render.wording import counted

    def section(part: list[dict[str, Any]], **columns: str) -> None:
        if any(row["cluster"] for row in part):
            columns = {"cluster": "cluster", **columns}
        print()
        print_rows(
            ListFormat.TABLE, list(columns.values()), ([row[key] for key in columns] for row in part), data.redact
        )

    tables, covered, gaps = ([row for row in rows if row["what"] == what] for what in ("table", "covered", "gap"))
    size = decimal(sum(row["bytes"] for row in tables))
    print_lines([f"{title}: {size}, {counted(len(gaps), 'known gap')}. Times are UTC."])
    tables = [{**row, "size": decimal(row["bytes"])} for row in tables]
    section(tables, name="table", count="rows", size="size", since="from", until="to")
    if covered:
        section(covered, name="covered", count="sources", since="from", until="to")
    if gaps:
        section(gaps[:_GAPS_SHOWN], since="gap from", until="to", name="source", reason="why")
    if len(gaps) > _GAPS_SHOWN:
        print(f"and {counted(len(gaps) - _GAPS_SHOWN, 'earlier gap')}; --format csv or json lists them all.")
