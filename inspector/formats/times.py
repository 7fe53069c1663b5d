"""Times, from the ways in which they are stored."""

from datetime import UTC, datetime, timedelta

_GREGORIAN_START = datetime(1582, 10, 15, tzinfo=UTC)


def read_time(value: object) -> datetime | None:
    """A timestamp or its ISO text, in UTC. SQLite's `CURRENT_TIMESTAMP` is UTC with no offset."""
    try:
        if isinstance(value, str):
            value = datetime.fromisoformat(value)
        if not isinstance(value, datetime):
            return None
        return value.astimezone(UTC) if value.tzinfo else datetime.combine(value.date(), value.time(), UTC)
    except (ValueError, OverflowError):
        return None


def time_of_id(checkpoint_id: str) -> datetime | None:
    """When a checkpoint was made: its id is a version 6 UUID, whose first 60 bits count 100 ns ticks."""
    digits = checkpoint_id.replace("-", "")
    if len(digits) != 32 or digits[12] != "6":
        return None
    try:
        return _GREGORIAN_START + timedelta(microseconds=int(digits[:12] + digits[13:16], 16) // 10)
    except (ValueError, OverflowError):
        return None


def id_prefix_at(time: datetime) -> str:
    """How the id of a checkpoint made at that time begins."""
    ticks = f"{max(time - _GREGORIAN_START, timedelta()) // timedelta(microseconds=1) * 10:015x}"
    return f"{ticks[:8]}-{ticks[8:12]}"


def is_before(first: object, second: object) -> bool:
    """Of two stored times. False if either can't be read."""
    early, late = read_time(first), read_time(second)
    return bool(early and late and early < late)
