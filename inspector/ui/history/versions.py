"""The History tab: an entry's versions, newest first, and the threads that read it."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, QPointF, QRect
from PySide6.QtGui import QPainter

from inspector.model.blame import History, Reader, Revision
from inspector.model.subjects import Entry, Given, Moment
from inspector.model.writes import UNKNOWN, Write
from inspector.ui.history.feed import Feed
from inspector.ui.history.view import HistoryView
from inspector.ui.icons import paint_icon
from inspector.ui.replay import show_write
from inspector.ui.replay.marks import paint_mark, shape_of
from inspector.ui.replay.wording import action_name, agent_name, lane_tone, step_name, verdict
from inspector.ui.shell import Shell
from inspector.ui.state import Selection
from inspector.ui.theme import Tone, font
from inspector.ui.widgets.labels import ElidedLabel, Label
from inspector.ui.widgets.layout import column, surface
from inspector.ui.widgets.rows import RowList, paint_text
from inspector.ui.words import clock, counted, distance

_ROW = 42
_ROWS_BESIDE = 4

Row = Revision | Reader | Write


class Versions(HistoryView):
    def __init__(self, shell: Shell, feed: Feed) -> None:
        body = column(margins=(0, 10, 0, 6), spacing=6)
        super().__init__(shell, feed, surface(body))
        self._name = ElidedLabel(look="mono", middle=True)
        self._summary = Label(look="small", tone="muted", wrap=True)
        self._versions = _Rows(self.tr("Versions"), feed, many=True)
        self._possible = _Rows(self.tr("May have written it"), feed)
        self._readers = _Rows(self.tr("Readers"), feed)
        self._branches = _Rows(self.tr("On other branches"), feed)
        self._namesakes = _Rows(self.tr("Separate files at this path in other threads"), feed)
        headings = {
            self._possible: self.tr("MAY HAVE WRITTEN IT"),
            self._branches: self.tr("ON OTHER BRANCHES"),
            self._namesakes: self.tr("SEPARATE FILES IN OTHER THREADS"),
            self._readers: "",
        }
        self._headings = {rows: Label(text, look="section") for rows, text in headings.items()}
        body.addLayout(column(self._name, self._summary, margins=(14, 0), spacing=2))
        body.addWidget(self._versions, 1)
        for rows, heading in self._headings.items():
            heading.setIndent(14)
            body.addWidget(heading)
            body.addWidget(rows)
        untraced = self.tr("Reads inside a node leave no trace, nor do those that a tool doesn't give back.")
        self._untraced = Label(untraced, look="small", tone="faint", wrap=True)
        body.addLayout(column(self._untraced, margins=(14, 0)))
        self._versions.picked.connect(feed.open)
        for rows in (self._possible, self._branches, self._namesakes):
            rows.picked.connect(lambda write: show_write(shell, write))
        self._readers.picked.connect(self._open_reader)
        for rows in (self._versions, *self._headings):
            rows.opened.connect(self.show_conversation)
            rows.menu_wanted.connect(partial(self._show_row_menu, rows))
            shell.state.selection.add(rows, partial(self._selection, rows))
        self.setFocusProxy(self._versions)

    def show_history(self, history: History) -> None:
        self._name.setText(history.address.label)
        self._name.set_tone(history.address.place)
        self._summary.setText(self._summary_of(history))
        self._versions.set_rows(history.revisions[::-1])
        current = self.feed.current()
        shown = None if current is None else self._versions.key(history.revisions[current])
        if shown not in map(self._versions.key, self._versions.selected):
            self._versions.select(shown)
        threads = len({reader.thread_id for reader in history.readers})
        read_by = counted(threads, self.tr("READ BY {0} THREAD"), self.tr("READ BY {0} THREADS"))
        self._headings[self._readers].setText(read_by if threads else self.tr("NO THREAD IS KNOWN TO HAVE READ IT"))
        beside: dict[_Rows, Sequence[Row]] = {
            self._possible: history.possible,
            self._branches: history.other_branches[::-1],
            self._namesakes: history.namesakes,
            self._readers: sorted(history.readers, key=lambda it: -it.at.timestamp() if it.at else 0),
        }
        room = _ROWS_BESIDE // max(sum(map(bool, beside.values())), 1)
        for rows, values in beside.items():
            rows.set_rows(values)
            rows.setFixedHeight(min(len(values), room) * _ROW + 2)
            rows.setVisible(bool(values))
            self._headings[rows].setVisible(bool(values))
        lists_readers = history.finished and history.address.place != "state"
        self._untraced.setVisible(lists_readers)
        if lists_readers:
            self._headings[self._readers].show()

    def _summary_of(self, history: History) -> str:
        text = counted(len(history.revisions) + history.earlier, self.tr("{0} version"), self.tr("{0} versions"))
        if history.earlier:
            text += " · " + self.tr("the newest {0} are listed").format(f"{len(history.revisions):,}")
        if history.address.place == "state":
            source = self.tr("recorded on this branch of the thread")
        elif history.finished:
            source = self.tr("rebuilt from the calls of all threads")
        elif history.threads_total:
            source = self.tr("searching {0} of {1} threads…").format(history.threads_read, history.threads_total)
        else:
            source = self.tr("searching the threads…")
        return f"{text} · {source}"

    def _open_reader(self, reader: Reader) -> None:
        address = self.feed.address
        moment = Moment(reader.thread_id, reader.checkpoint_id)
        self.shell.go(moment, Entry(address) if address else None, reader.tool_call_id)

    def _show_row_menu(self, rows: "_Rows", position: QPoint) -> None:
        row = rows.current
        in_thread = row is not None and not (isinstance(row, Revision) and row.write is None)
        pick = None if row is None else lambda: rows.picked.emit(row)
        self.show_menu(
            position, None if isinstance(row, Reader) else pick, pick if in_thread else None, self._selection(rows)
        )

    def _selection(self, rows: "_Rows") -> Selection:
        """The highlighted versions, oldest first."""
        history, chosen = self.feed.history, rows.selected[::-1]
        if history is None or not chosen:
            return Selection()
        if isinstance(write := chosen[0], Write):
            address = write.address or history.address
            note = " · ".join(filter(None, (self.feed.thread_name(write.thread_id), step_name(write))))
            return Selection(entries=(address,), versions=(Given(address, address.path, write.after, note),))
        versions = tuple(self.feed.version_of(row) for row in chosen if isinstance(row, Revision))
        return replace(self.whole_entry(), versions=versions)


class _Rows(RowList[Row]):
    def __init__(self, name: str, feed: Feed, *, many: bool = False) -> None:
        super().__init__(name, _ROW, many=many)
        self._feed = feed

    def key(self, row: Row) -> Hashable:
        if isinstance(row, Reader):
            return row.thread_id, row.how
        write = row if isinstance(row, Write) else row.write
        return (write.thread_id, write.id) if write else (row.at, isinstance(row, Revision) and row.version)

    def describe(self, row: Row) -> str:
        (title, _), detail, (effect, _) = self._parts(row)
        return " · ".join(filter(None, (title, detail, effect)))

    def tip(self, row: Row) -> str:
        return "\n".join(
            filter(None, (self.describe(row), clock(row.at), self.tr("Double-click for the conversation")))
        )

    def paint_row(self, painter: QPainter, rect: QRect, row: Row, selected: bool) -> None:
        title, detail, effect = self._parts(row)
        write = row.write if isinstance(row, Revision) else row if isinstance(row, Write) else None
        top, bottom = rect.adjusted(20, 3, 0, -_ROW // 2), rect.adjusted(20, _ROW // 2 - 1, 0, -4)
        if write:
            paint_mark(
                painter, QPointF(rect.left() + 7, top.center().y() + 1), shape_of(write), lane_tone(write.backend), 4.5
            )
        else:
            paint_icon(
                painter,
                QRect(rect.left(), top.top() + 2, 14, 14),
                "eye" if isinstance(row, Reader) else "question",
                title[1],
            )
        taken = paint_text(painter, top, distance(row.at), "faint", font(12), right=True)
        paint_text(painter, top.adjusted(0, 0, -taken - 8, 0), *title, font(13, bold=selected))
        taken = paint_text(painter, bottom, *effect, font(12), right=True)
        paint_text(painter, bottom.adjusted(0, 0, -taken - 8, 0), detail, "muted", font(12))

    def _parts(self, row: Row) -> tuple[tuple[str, Tone], str, tuple[str, Tone]]:
        if isinstance(row, Reader):
            how = {
                "memory": self.tr("loaded as memory"),
                "skill": self.tr("listed as a skill"),
                "recall": self.tr("recalled by {0}").format(row.tool),
            }.get(row.how, row.how) + (f" ×{row.times}" if row.times > 1 else "")
            doubts = self.tr("same text, no key") if row.how == "recall" else self.tr("same text, no route")
            doubt = "" if row.certain else doubts
            return (self._feed.thread_name(row.thread_id), "text"), how, (doubt, "warning")
        if isinstance(row, Write):
            return (self._feed.thread_name(row.thread_id), "text"), self._detail(row), ("", "muted")
        detail = self._detail(row.write) if row.write else row.change_id or self.tr("No call or node explains it")
        return (
            self._feed.author(row),
            detail if row.kind != "found" else self.tr("After the calls below"),
            self._effect(row),
        )

    def _detail(self, write: Write) -> str:
        in_thread = write.backend == "state"
        parts = (
            (step_name(write), agent_name(write))
            if in_thread
            else (action_name(write), step_name(write), write.subagent)
        )
        return " · ".join(filter(None, parts))

    def _effect(self, revision: Revision) -> tuple[str, Tone]:
        if revision.write and revision.write.lost:
            return verdict(revision.write)
        if revision.too_large:
            return self.tr("too large to compare"), "faint"
        if revision.version == UNKNOWN:
            return self.tr("text unknown"), "faint"
        if revision.version.data is None:
            return self.tr("deleted"), "bad"
        counts = revision.counts
        return f"+{counts.added} −{counts.removed}" if counts else "", "muted"
