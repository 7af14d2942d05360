"""What became of each file."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime

from forensics.parsers.structured.unread_settings import YAML_NAME


@dataclass
class FileResult:
    source: str
    problems: list[str] = field(default_factory=list)  # why the file, or a part of it, was not read
    refusal: str | None = None  # the first document that a parser would not read
    unread_settings: str | None = None  # why a setting in it may have been missed
    is_binary: bool = False
    lines: int = 0
    plain_lines: int = 0  # stored as written, in no known format
    rows: Counter[str] = field(default_factory=Counter)  # by table
    left_out: Counter[str] = field(default_factory=Counter)  # objects that are never stored, by kind
    formats: Counter[str] = field(default_factory=Counter)  # of the log lines
    shapes: set[str] = field(default_factory=set)  # wrappers, documents and tables
    first: datetime | None = None
    last: datetime | None = None

    @property
    def problem(self) -> str | None:
        if self.is_binary:
            return "it is not text, nor a gz, zst, bz2, xz, zip or tar file; export the logs as text"
        return "; also, ".join(filter(None, [*self.problems, self.refusal])) or None

    @property
    def doubt_about_settings(self) -> str | None:
        """A picture beside the settings hides none."""
        if self.is_binary and not YAML_NAME.search(self.source):
            return None
        return self.unread_settings or self.problem

    @property
    def understood_lines(self) -> int:
        """An export can hold many log lines on one line of its own."""
        return max(self.lines, self.rows["logs"]) - self.plain_lines

    def saw(self, *moments: datetime | None) -> None:
        known = [moment for moment in (self.first, self.last, *moments) if moment]
        self.first, self.last = min(known, default=None), max(known, default=None)
