"""The CSV that Grafana, CloudWatch, Google Cloud, Datadog and Azure export."""

import csv
from collections.abc import Iterator

from forensics.parsers.base.limits import DOCUMENT_CHARACTERS
from forensics.parsers.base.page import Page
from forensics.parsers.base.paging import CSV_HEADER
from forensics.parsers.platforms.exports import entries_of, is_export_header
from forensics.parsers.rows.records import Entry, Records

START = CSV_HEADER


def read(page: Page, start: int, records: Records) -> int:
    csv.field_size_limit(DOCUMENT_CHARACTERS)
    delimiter = max(",;\t", key=page.lines[start].count)
    padded = page.lines[start].count(f"{delimiter} ") == page.lines[start].count(delimiter)
    reader = csv.reader(_until_fence(page.lines, start), delimiter=delimiter, skipinitialspace=padded)
    names = [name.strip(' "') for name in next(reader, [])]
    if not is_export_header(names):
        return start
    end = start + reader.line_num
    for cells in reader:
        first, end = end, start + reader.line_num
        entries = entries_of(dict(zip(names, cells, strict=True)), 0) if len(cells) == len(names) else []
        # A row that does not fit the header is still a line of the file.
        if not entries and any(cells) and cells != names:
            entries = [Entry(0, line) for line in page.lines[first:end]]
        for index, entry in enumerate(entries, first):
            records.entries.append(entry._replace(line=page.first_line + min(index, end - 1)))
    records.shapes.add("CSV export")
    return end


def _until_fence(lines: list[str], start: int) -> Iterator[str]:
    for index in range(start, len(lines)):
        if lines[index].strip() == "```":
            return
        yield lines[index].replace("\r", " ") + "\n"
