"""Words for places, times and counts, in the user's language."""

from datetime import UTC, datetime

from PySide6.QtCore import QCoreApplication

from inspector.model.address import Place


def place_name(place: Place) -> str:
    return {
        "state": QCoreApplication.translate("words", "State"),
        "store": QCoreApplication.translate("words", "Store"),
        "disk": QCoreApplication.translate("words", "Disk"),
    }[place]


def span(seconds: float) -> str:
    """A length of time in its largest unit: 5m, 3h, 12d."""
    minutes = int(abs(seconds) // 60)
    if minutes < 60:
        return QCoreApplication.translate("words", "{0}m").format(max(minutes, 1))
    if minutes < 60 * 24:
        return QCoreApplication.translate("words", "{0}h").format(minutes // 60)
    days = minutes // (60 * 24)
    if days < 730:
        return QCoreApplication.translate("words", "{0}d").format(days)
    return QCoreApplication.translate("words", "{0}y").format(days // 365)


def distance(moment: datetime | None) -> str:
    """How far a moment is from now, in either direction."""
    return span((datetime.now(UTC) - moment).total_seconds()) if moment else ""


def clock(moment: datetime | None, *, date: bool = True) -> str:
    """Local time."""
    try:
        return moment.astimezone().strftime("%Y-%m-%d %H:%M:%S" if date else "%H:%M:%S") if moment else ""
    except (OverflowError, ValueError, OSError):
        return str(moment)


def counted(count: int, one: str, many: str) -> str:
    """`one` and `many` are translated texts that hold `{0}`."""
    return (one if count == 1 else many).format(f"{count:,}")
