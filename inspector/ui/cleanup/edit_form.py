"""The fields of an edit: where, what, and for how long."""

from datetime import UTC, datetime, timedelta
from typing import Literal, cast

from PySide6.QtWidgets import QComboBox, QListView, QPlainTextEdit, QWidget

from inspector.model.cleanup_rule import parse_age
from inspector.model.editing import Draft
from inspector.model.text import as_text, size_text
from inspector.ui.theme import font
from inspector.ui.widgets.controls import Segments, field
from inspector.ui.widgets.labels import Label
from inspector.ui.widgets.layout import STRETCH, row
from inspector.ui.widgets.notices import Placeholder
from inspector.ui.words import distance

# Qt's editor stalls on more than this.
_LONGEST_TEXT = 500_000
_LONGEST_LINE = 20_000
_KEEP, _CLEAR, _SET = range(3)


class ContentsEditor(Placeholder):
    """Gives back exactly the bytes that it was given, but for what was typed. Other contents are held unopened."""

    def __init__(self, name: str) -> None:
        text = QPlainTextEdit()
        super().__init__(text)
        self.text = text
        text.setAccessibleName(name)
        text.setProperty("look", "input")
        families = ", ".join(f'"{family}"' for family in font(mono=True).families())
        text.setStyleSheet(f"QPlainTextEdit {{ font-family: {families}; font-size: 12px; }}")
        text.setTabChangesFocus(True)
        self._held = b""
        self._newline = "\n"

    @property
    def data(self) -> bytes:
        return self._typed() if self.showing_content else self._held

    def hold(self, data: bytes, *, hidden: bool = False) -> None:
        self._held = data
        if hidden:
            offer = (self.tr("Show and edit"), lambda: self.hold(data))
            self.show_notice(self.tr("This may hold secrets"), icon="eye-slash", offer=offer)
            return
        text = as_text(data) if len(data) <= _LONGEST_TEXT else None
        if text is not None and max(map(len, text.split("\n"))) <= _LONGEST_LINE:
            self._newline = "\r\n" if "\r\n" in text else "\n"
            self.text.setPlainText(text)
            if self._typed() == data:
                self.show_content()
                self.text.setFocus()
                return
        why = self.tr("{0} that is binary, very long, or has mixed line ends. Load a file to replace it.")
        self.show_notice(self.tr("Can't be edited here without changing it"), why.format(size_text(len(data))), "file")

    def _typed(self) -> bytes:
        # `toPlainText` would turn non-breaking spaces into plain ones.
        return self.text.document().toRawText().replace("\u2029", self._newline).encode(errors="replace")


class KindChoice(QWidget):
    """File or record, for a new memory. Until the user chooses, it follows the key: a path is a file's."""

    def __init__(self) -> None:
        super().__init__()
        self._segments = Segments({"file": self.tr("File"), "record": self.tr("JSON record")})
        self._meaning = Label(look="small", tone="muted")
        self._is_chosen = False
        self.setLayout(row(Label(self.tr("Save as"), tone="muted"), self._segments, self._meaning, STRETCH))
        self._segments.chosen.connect(self._chosen)
        self._explain()

    @property
    def is_file(self) -> bool:
        return self._segments.current == "file"

    def suggest(self, *, is_file: bool) -> None:
        if not self._is_chosen:
            self._segments.select("file" if is_file else "record")
            self._explain()

    def follow_key(self, key: str) -> None:
        if key:
            self.suggest(is_file=key.startswith("/"))

    def _chosen(self) -> None:
        self._is_chosen = True
        self._explain()

    def _explain(self) -> None:
        self._meaning.setText(
            self.tr("What the agent's file tools read. Its key is a path, like /notes.md.")
            if self.is_file
            else self.tr("A JSON object, as store.get returns it.")
        )


class TtlChoice(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.choice = QComboBox()
        self.choice.setAccessibleName(self.tr("TTL"))
        self.choice.addItems([self.tr("Keep as it is"), self.tr("Never expire"), self.tr("Expire in")])
        self.age = field(self.tr("Time to live"), self.tr("such as 7d"))
        self.age.setFixedWidth(110)
        self._now = Label(look="small", tone="muted")
        self.setLayout(row(Label(self.tr("TTL"), tone="muted"), self.choice, self.age, self._now, STRETCH))
        self.age.hide()
        self.choice.currentIndexChanged.connect(self._chosen)

    @property
    def value(self) -> timedelta | Literal["keep", "clear"]:
        chosen = self.choice.currentIndex()
        return "keep" if chosen == _KEEP else "clear" if chosen == _CLEAR else parse_age(self.age.text())

    def show_draft(self, draft: Draft, *, to_set: bool) -> None:
        self.setVisible(draft.has_ttl)
        if draft.version is None:
            self.choice.setItemText(_KEEP, self.tr("No TTL"))
            cast(QListView, self.choice.view()).setRowHidden(_CLEAR, True)
        elif draft.expires_at is None:
            self._now.setText(self.tr("It has no TTL now."))
        else:
            past = draft.expires_at < datetime.now(UTC)
            said = self.tr("It expired {0} ago.") if past else self.tr("It now expires in {0}.")
            self._now.setText(said.format(distance(draft.expires_at)))
        self.choice.setEnabled(not draft.why_no_ttl)
        if draft.why_no_ttl:
            self._now.setText(draft.why_no_ttl)
            self._now.setWordWrap(True)
        elif to_set:
            self.choice.setCurrentIndex(_SET)

    def _chosen(self, chosen: int) -> None:
        self.age.setVisible(chosen == _SET)
        if chosen == _SET:
            self.age.setFocus()
