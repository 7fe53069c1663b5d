"""The log's rows: a line through the entries, under a heading for each day."""

from collections.abc import Hashable, Iterable, Iterator
from datetime import date
from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QCoreApplication, QRect
from PySide6.QtGui import QPainter

from inspector.model.activity import ActivityEntry
from inspector.model.store import visible_namespace
from inspector.model.text import short_id, visible_name
from inspector.ui.icons import PLACE_ICONS, paint_icon
from inspector.ui.replay.wording import action_name, lane_name, lane_tone, verdict
from inspector.ui.theme import Tone, font, theme
from inspector.ui.widgets.avatar import paint_avatar
from inspector.ui.widgets.rows import RowList, paint_text
from inspector.ui.words import clock

_ENTRY_HEIGHT, _DAY_HEIGHT = 46, 28
_TIME_WIDTH, _DISC = 42, 22


class LogLine(NamedTuple):
    """Without an entry, the heading of a day. `above` and `below` say whether the line runs on to a neighbour."""

    day: str
    entry: ActivityEntry | None = None
    above: bool = False
    below: bool = False


def log_lines(entries: Iterable[ActivityEntry]) -> Iterator[LogLine]:
    for day, group in groupby(entries, key=lambda entry: clock(entry.at)[:10]):
        same = list(group)
        yield LogLine(day)
        yield from (LogLine(day, it, number > 0, number < len(same) - 1) for number, it in enumerate(same))


def author_name(entry: ActivityEntry) -> str:
    if entry.write:
        return visible_name(action_name(entry.write))
    return {
        "undecided": QCoreApplication.translate("activity", "author not decided"),
        "inspector": QCoreApplication.translate("activity", "changed in this inspector"),
        "pending": QCoreApplication.translate("activity", "not traced yet"),
    }.get(entry.untraced or "") or QCoreApplication.translate("activity", "no recorded run")


def target_name(entry: ActivityEntry) -> str:
    """A record's key says little, so it goes by its namespace's last label."""
    if entry.write and entry.write.path:
        return visible_name(entry.write.path)
    key = entry.address.path if entry.address else entry.write.target if entry.write else ""
    return " › ".join(filter(None, (visible_namespace((entry.namespace or ())[-1:]), key and short_id(key))))


def doubt(entry: ActivityEntry) -> tuple[str, Tone] | None:
    """What sets it apart from a write that surely landed."""
    write = entry.write
    if write and (write.outcome != "ok" or write.lost or write.evidence in ("routed", "unknown")):
        return verdict(write)
    return (QCoreApplication.translate("activity", "Deleted"), "bad") if entry.change == "deleted" else None


class ActivityLog(RowList[LogLine]):
    picks_for_menu = True

    def __init__(self) -> None:
        super().__init__(QCoreApplication.translate("activity", "Activity log"), _ENTRY_HEIGHT)

    def key(self, row: LogLine) -> Hashable:
        return row.entry.id if row.entry else row.day

    def describe(self, row: LogLine) -> str:
        if (entry := row.entry) is None:
            return self._day_name(row.day)
        user, note = entry.user or entry.owner, doubt(entry)
        parts = entry.text, author_name(entry), target_name(entry), lane_name(entry.place), user and visible_name(user)
        return " · ".join(filter(None, (*parts, note and note[0])))

    def tip(self, row: LogLine) -> str:
        if (entry := row.entry) is None:
            return ""
        where = entry.address.label if entry.address else target_name(entry)
        return "\n".join(filter(None, (entry.text, where, entry.thread_title, clock(entry.at))))

    def size_rows(self) -> None:
        for number, line in enumerate(self.rows):
            if line.entry is None:
                self.setRowHeight(number, _DAY_HEIGHT)

    def paint_row(self, painter: QPainter, rect: QRect, row: LogLine, selected: bool) -> None:
        if (entry := row.entry) is None:
            area = rect.adjusted(0, 4, 0, 0)
            left = area.left() + 10 + paint_text(painter, area, self._day_name(row.day), "muted", font(12, bold=True))
            painter.fillRect(QRect(left, area.center().y() + 1, area.right() - left, 1), theme.colour("rule"))
            return
        paint_text(painter, rect, clock(entry.at, date=False)[:5], "faint", font(11))
        self._paint_disc(painter, rect, row, entry)
        area = rect.adjusted(_TIME_WIDTH + _DISC + 10, 0, 0, 0)
        top, bottom = area.adjusted(0, 5, 0, -22), area.adjusted(0, 24, 0, -5)
        if user := entry.user or entry.owner:
            name = QRect(top.right() - 120, top.top(), 120, top.height())
            left = top.right() - paint_text(painter, name, visible_name(user), "muted", font(11), right=True) - 13
            paint_avatar(painter, QRect(left, top.center().y() - 3, 8, 8), user)
            top.setRight(left - 10)
        note = doubt(entry)
        tone: Tone = "muted" if entry.change == "deleted" or (entry.write and not entry.change) else "text"
        paint_text(painter, top, entry.text or target_name(entry), tone, font(bold=selected))
        counts: list[tuple[str, Tone]] = [(f"−{entry.removed:,}", "bad")] if entry.removed else []
        counts += [(f"+{entry.added:,}", "good")] if entry.added else []
        for text, count_tone in (*counts, *filter(None, [note])):
            bottom.setRight(bottom.right() - 6 - paint_text(painter, bottom, text, count_tone, font(11), right=True))
        parts: list[tuple[str, Tone]] = [
            (author_name(entry), lane_tone(entry.place) if entry.write else "faint"),
            (target_name(entry), "muted"),
            (f"“{entry.thread_title}”" if entry.thread_title else "", "faint"),
        ]
        for text, part_tone in parts:
            if bottom.width() > 40:
                bottom.setLeft(bottom.left() + 8 + paint_text(painter, bottom, text, part_tone, font(11)))

    def _paint_disc(self, painter: QPainter, rect: QRect, row: LogLine, entry: ActivityEntry) -> None:
        disc = QRect(rect.left() + _TIME_WIDTH, rect.center().y() - _DISC // 2 + 1, _DISC, _DISC)
        middle, rule = disc.center().x(), theme.colour("rule")
        if row.above:
            painter.fillRect(QRect(middle, rect.top(), 2, disc.top() - rect.top()), rule)
        if row.below:
            painter.fillRect(QRect(middle, disc.bottom() + 1, 2, rect.bottom() - disc.bottom()), rule)
        failed = entry.write is not None and entry.write.outcome != "ok"
        tone = "bad" if failed else lane_tone(entry.place)
        painter.setPen(theme.tint(tone, 0.45))
        painter.setBrush(theme.tint(tone, 0.16 if entry.write else 0))
        painter.drawEllipse(disc)
        name = "x" if failed else PLACE_ICONS[entry.place] if entry.place else "question"
        paint_icon(painter, disc.adjusted(5, 5, -5, -5), name, tone)

    def _day_name(self, day: str) -> str:
        today = date.today()
        names = {
            "": self.tr("Time not known"),
            str(today): self.tr("Today"),
            str(date.fromordinal(today.toordinal() - 1)): self.tr("Yesterday"),
        }
        return names.get(day, day)
