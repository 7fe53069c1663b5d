"""Markdown, as the worker rendered it. Nothing is ever loaded, and no link is followed."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, Qt, QTimer, QUrl
from PySide6.QtGui import QHelpEvent, QImage, QTextCursor, QTextOption
from PySide6.QtWidgets import QTextBrowser, QToolTip

from inspector.ui.theme import font, theme
from inspector.ui.widgets.glyphs import shown_characters
from inspector.ui.widgets.labels import tooltip


class MarkdownView(QTextBrowser):
    """Takes the parts one at a time, so that a long document never stalls the window."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(self.tr("Markdown preview"))
        self.setOpenLinks(False)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.document().setDocumentMargin(16)
        self.document().setIndentWidth(24)
        self.document().setUndoRedoEnabled(False)
        self._parts: Sequence[str] = ()
        self._added = self._wanted_scroll = 0
        self._timer = QTimer(self, interval=5)
        self._timer.timeout.connect(self._add_part)
        self.verticalScrollBar().rangeChanged.connect(self._restore_scroll)
        self.verticalScrollBar().actionTriggered.connect(self._scrolled)
        theme.changed.connect(self._render)

    def show_parts(self, parts: Sequence[str], *, keep_place: bool = False) -> None:
        if not keep_place or parts != self._parts:
            self._parts = parts
            self._render(keep_place)

    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        # Given anything that isn't an image, Qt goes on to read the file itself.
        blank = QImage(1, 1, QImage.Format.Format_ARGB32)
        blank.fill(Qt.GlobalColor.transparent)
        return blank

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tooltip(self.anchorAt(event.pos())), self)
            return True
        return super().viewportEvent(event)

    def _render(self, keep_place: bool = True) -> None:
        scroll = max(self.verticalScrollBar().value(), self._wanted_scroll) if keep_place else 0
        self.document().setDefaultStyleSheet(_style_sheet())
        shown_characters.add("".join(self._parts[:1]))
        self.setHtml(self._parts[0] if self._parts else "")
        self._added, self._wanted_scroll = 1, scroll
        self._restore_scroll()
        self._timer.start()

    def _add_part(self) -> None:
        if self._added >= len(self._parts):
            self._timer.stop()
            return
        cursor = QTextCursor(self.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        # Qt merges the first block of what is inserted into the block before it, so an invisible one goes first.
        cursor.insertHtml("<p>\u2060</p>" + self._parts[self._added])
        self._added += 1
        # Left to itself, Qt would lay out many parts at once.
        self.document().documentLayout().blockBoundingRect(self.document().lastBlock())

    def _restore_scroll(self) -> None:
        bar = self.verticalScrollBar()
        if self._wanted_scroll:
            bar.setValue(self._wanted_scroll)
            self._wanted_scroll *= bar.value() < self._wanted_scroll

    def _scrolled(self) -> None:
        self._wanted_scroll = 0


def _style_sheet() -> str:
    muted, rule, code, accent = (theme.colour(name).name() for name in ("muted", "border", "hover", "accent"))
    mono = ", ".join(f"'{family}'" for family in font(mono=True).families())
    return f"""
        p, li {{ line-height: 130%; }}
        p, ul, ol, pre, table {{ margin-top: 6px; margin-bottom: 6px; }}
        h1, h2, h3, h4, h5, h6 {{ font-weight: 600; margin-top: 14px; margin-bottom: 4px; }}
        h1 {{ font-size: x-large; }} h2 {{ font-size: large; }} h3, h4 {{ font-size: medium; }}
        code, pre {{ font-family: {mono}; background-color: {code}; }}
        pre {{ white-space: pre-wrap; }}
        blockquote, .image {{ color: {muted}; font-style: italic; }}
        blockquote {{ margin-left: 16px; }}
        table {{ border-collapse: collapse; border-color: {rule}; border-style: solid; }}
        td, th {{ border: 1px solid {rule}; }}
        th {{ background-color: {code}; font-weight: 600; }}
        a {{ color: {accent}; }}
    """
