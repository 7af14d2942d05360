from datetime import timedelta
from typing import TYPE_CHECKING, Any

from forensics.cli.listing import FormatOption, ListFormat, print_rows
from forensics.cli.options import DataOptions
from forensics.render.terminal import print_lines, warn
from forensics.times import now

if TYPE_CHECKING:
    from forensics.store.inspection import Damage

_COLUMNS = ("what", "name", "cluster", "since", "until", "count", "bytes", "reason")
_GAPS_SHOWN = 15
_FAR_AHEAD = timedelta(minutes=10)


def status(data: DataOptions, form: FormatOption = ListFormat.TABLE) -> None:
    """Show what the store covers, its gaps, its size and any damaged file.

    Rows are counted as stored, so a line that was captured twice counts twice here, though queries show it once.

    Example: forensics status --store s3://ci-logs/forensics
    """
    from forensics.analysis.database import query
    from forensics.cli.session import reading
    from forensics.queries import read_query
    from forensics.store.inspection import damage_in
    from forensics.store.schema import TABLES

    with reading(data) as store:
        sizes: dict[str, int] = {table: sum(file.size for file in store.files(table)) for table in TABLES}
        damaged = damage_in(store, thorough=True)
        rows = query(store, read_query("status", "listings"), cluster=data.cluster).dicts()
    for row in rows:
        row["bytes"] = sizes[row["name"]] if row["what"] == "table" else None
    if form is ListFormat.TABLE:
        _print_for_people("The files given, as a store" if data.paths else f"Store {store.address}", rows, data)
    else:
        print_rows(form, _COLUMNS, ([row[column] for column in _COLUMNS] for row in rows), data.redact)
    advice = [*_on_damage(store.address, damaged), *_on_future_dates(rows)]
    if form is ListFormat.TABLE:
        print_lines([""] * bool(advice) + advice)
    else:
        for line in advice:
            warn(line)


def _on_damage(address: str, damaged: "list[Damage]") -> list[str]:
    way_out = (
        "Answers come from the other files, and state the gap. To close it, restore the file from a backup, or "
        "import its source again and then move the file out of the store. Otherwise leave it until it is pruned."
    )
    if_passing = (
        "A read error may pass: check the disk or the mount, and ask again. Until then, answers state the gap and "
        "`prune` keeps the file. If it lasts, restore the file from a backup, or move it out of the store."
    )
    ways_out = dict.fromkeys(if_passing if one.may_pass else way_out for one in damaged)
    return [*(f"{address.rstrip('/')}/{one}." for one in damaged), *ways_out]


def _on_future_dates(rows: list[dict[str, Any]]) -> list[str]:
    limit = now() + _FAR_AHEAD
    tables = [row["name"] for row in rows if row["what"] == "table" and (row["until"] or limit) > limit]
    note = f"Rows of {', '.join(tables)} are dated ahead of this machine's clock; check the clocks and time zones."
    return [note] * bool(tables)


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
