"""Times are naive datetimes in UTC throughout, as Parquet and DuckDB hold them."""

import re
from datetime import UTC, datetime, timedelta

_UNIT_SECONDS = {"w": 604800, "d": 86400, "h": 3600, "m": 60, "s": 1}
_DURATION_PART = r"(\d{1,9}(?:\.\d+)?)([wdhms])"
_LONGEST = timedelta(days=36500)


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def parse_duration(text: str) -> timedelta:
    if not re.fullmatch(f"(?:{_DURATION_PART})+", text.strip()):
        raise ValueError(f"{text!r} is not a duration; write it as 90s, 40m, 1h30m or 14d")
    seconds = sum(float(amount) * _UNIT_SECONDS[unit] for amount, unit in re.findall(_DURATION_PART, text))
    if seconds > _LONGEST.total_seconds():
        raise ValueError(f"{text!r} is over 100 years; give a shorter duration")
    return timedelta(seconds=seconds)


def parse_time(text: str) -> datetime:
    """Reads RFC 3339. A time with no zone is UTC."""
    moment = datetime.fromisoformat(text.strip().upper())
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


def parse_moment(text: str) -> datetime:
    """Reads a time, or a duration before now."""
    try:
        return now() - parse_duration(text)
    except ValueError:
        try:
            return parse_time(text)
        except (ValueError, OverflowError):
            raise ValueError(f"{text!r} is not a time; write it as 40m or 2026-03-02T10:00:00Z") from None


def format_time(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds" if moment.microsecond else "seconds") + "Z"


def format_duration(length: timedelta) -> str:
    """The two largest units: 45s, 2m 47s, 3d 4h."""
    minutes, seconds = divmod(max(0, round(length.total_seconds())), 60)
    hours, minutes = divmod(minutes, 60)
    days, hours = divmod(hours, 24)
    if days:
        return f"{days}d {hours}h"
    if hours:
        return f"{hours}h {minutes}m"
    return f"{minutes}m {seconds}s" if minutes else f"{seconds}s"


def format_seconds(seconds: float) -> str:
    return format_duration(timedelta(seconds=seconds))
