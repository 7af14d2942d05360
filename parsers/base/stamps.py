"""Timestamps as logs and exports write them, to UTC without a zone."""

import re
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

import polars as pl

TIME = pl.Datetime("us")

# ASCII classes throughout: \d and \w make the regex engine compile Unicode tables on every start.
DATE = r"20[0-9]{2}-[0-9]{2}-[0-9]{2}"
CLOCK = r"[0-9]{2}:[0-9]{2}:[0-9]{2}"
ZONE = r"(?:Z|[+-][0-9]{2}:?[0-9]{2})"
LOCAL_STAMP = rf"{DATE}[T ]{CLOCK}(?:[.,][0-9]{{1,9}})?"
ZONED_STAMP = rf"{LOCAL_STAMP}{ZONE}"
STAMP = rf"{LOCAL_STAMP}{ZONE}?"
HTTP_DATE = rf"[A-Z][a-z]{{2}}, [0-9]{{2}} [A-Z][a-z]{{2}} 20[0-9]{{2}} {CLOCK} GMT"

_EPOCH = datetime(1970, 1, 1)
_EPOCH_NUMBER = r"[0-9]{10,19}(?:\.[0-9]+)?|1\.[0-9]+e\+09"
_SPREADSHEET_FORMATS = ("%m/%d/%Y, %I:%M:%S.%f %p", "%m/%d/%Y, %I:%M:%S %p", "%m/%d/%Y %I:%M:%S %p")


def parse_stamps(stamps: pl.Series) -> pl.Series:
    """RFC 3339 and its relatives, or seconds or milliseconds since 1970. No zone means UTC; nonsense gives null."""
    times = stamps.str.to_datetime("%Y-%m-%dT%H:%M:%S%.fZ", time_unit="us", strict=False)
    if times.null_count() > stamps.null_count():
        odd = (times.is_null() & stamps.is_not_null()).arg_true()
        times = times.scatter(odd, stamps.gather(odd).to_frame("stamp").select(_any_stamp(pl.col("stamp"))).to_series())
    return times.set(~times.is_between(datetime(1971, 1, 1), datetime(2200, 1, 1)).fill_null(True), None)


def zone_offset(stamp: pl.Expr) -> pl.Expr:
    """How far ahead of UTC the stamp's zone is."""
    zone = stamp.str.extract(r"([+-][0-9]{2}:?[0-9]{2})$").str.replace(":", "", literal=True).cast(pl.Int64)
    return pl.duration(minutes=(zone.sign() * (zone.abs() // 100 * 60 + zone.abs() % 100)).fill_null(0))


def _any_stamp(stamp: pl.Expr) -> pl.Expr:
    local = stamp.str.extract(f"^({LOCAL_STAMP})").str.replace_many([" ", ","], ["T", "."])
    written = local.str.to_datetime("%Y-%m-%dT%H:%M:%S%.f", time_unit="us", strict=False) - zone_offset(stamp)
    seconds = stamp.cast(pl.Float64, strict=False)
    seconds = pl.when(seconds > 1e12).then(seconds / 1000).otherwise(seconds)
    counted = pl.when(seconds.is_between(1e9, 5e9)).then(seconds * 1e6).round().cast(pl.Int64).cast(TIME)
    spelt = stamp.str.to_datetime("%a, %d %b %Y %H:%M:%S GMT", time_unit="us", strict=False)
    return pl.coalesce(written, counted, spelt)


def parse_stamp(value: object) -> datetime | None:
    """One value from a document: RFC 3339, a count since 1970 in any unit, or a date as a tool prints it."""
    if not isinstance(value, str | int | float):
        return None
    try:
        moment = _read(str(value).strip())
        moment = moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        return None
    return moment if 1970 < moment.year < 2200 else None  # Go and `gh` write an unset time as year 1


def _read(text: str) -> datetime:
    if text[4:5] == "-":
        return datetime.fromisoformat(
            text.removesuffix(" UTC").removesuffix(" GMT").replace(" +", "+").replace(" -", "-")
        )
    if re.fullmatch(_EPOCH_NUMBER, text):
        if text.isdigit():
            return _EPOCH + timedelta(microseconds=int(text.ljust(16, "0")[:16]))
        return _EPOCH + timedelta(seconds=float(text) / (1000 if float(text) > 1e12 else 1))
    if " @ " in text:
        return datetime.strptime(text, "%b %d, %Y @ %H:%M:%S.%f")
    for layout in _SPREADSHEET_FORMATS if "/" in text else ():
        try:
            return datetime.strptime(text, layout)
        except ValueError:
            continue
    return parsedate_to_datetime(text)
