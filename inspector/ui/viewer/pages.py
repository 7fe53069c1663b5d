"""The viewer's body: one page for each way to show something, and a strip that says what the page leaves out."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TypeVar

from PySide6.QtWidgets import QStackedWidget, QWidget

from inspector.model.content import Content
from inspector.model.diff import Diff
from inspector.ui.state import Value
from inspector.ui.viewer.details import DetailsView
from inspector.ui.viewer.pictures import PictureView
from inspector.ui.viewer.preview import MarkdownView
from inspector.ui.viewer.record_tree import RecordTree
from inspector.ui.viewer.views import CodeView, DiffView
from inspector.ui.widgets.layout import column
from inspector.ui.widgets.notices import Banner, Offer, Placeholder

Page = TypeVar("Page", bound=QWidget)


class Pages(QWidget):
    def __init__(self, revealed: Value[bool], save: Callable[[], object]) -> None:
        super().__init__()
        self._revealed = revealed
        self._save: Offer = self.tr("Save…"), save
        self._stack = QStackedWidget()
        self.holder = Placeholder(self._stack)
        # Below the page, so that the text doesn't jump when it comes and goes.
        self.banner = Banner()
        self.source = self.add(CodeView(self.tr("Source text")))
        self.diff = self.add(DiffView(self.tr("Differences")))
        self.setLayout(column((self.holder, 1), self.banner, spacing=0))

    @cached_property
    def markdown(self) -> MarkdownView:
        return self.add(MarkdownView())

    @cached_property
    def tree(self) -> RecordTree:
        return self.add(RecordTree())

    @cached_property
    def picture(self) -> PictureView:
        return self.add(PictureView())

    @cached_property
    def details(self) -> DetailsView:
        return self.add(DetailsView())

    @property
    def current(self) -> QWidget | None:
        return self._stack.currentWidget() if self.holder.showing_content else None

    def add(self, page: Page) -> Page:
        self._stack.addWidget(page)
        return page

    def turn_to(self, page: QWidget) -> None:
        self._stack.setCurrentWidget(page)
        self.holder.show_content()

    def show_content(self, content: Content, *, as_details: bool, keep_place: bool) -> None:
        self.say(content.notices, content.has_secrets)
        if as_details:
            self.turn_to(self.details)
            self.details.show_content(content, keep_place=keep_place)
        elif content.tree is not None:
            self.turn_to(self.tree)
            self.tree.show_lines(content.tree, keep_place=keep_place)
        elif content.html is not None:
            self.turn_to(self.markdown)
            self.markdown.show_parts(content.html, keep_place=keep_place)
        elif content.text is not None:
            self.turn_to(self.source)
            self.source.show_text(content.text, keep_place=keep_place)
        else:
            self._explain(content)

    def show_diff(self, diff: Diff, *, keep_place: bool) -> None:
        self.say(diff.notices, diff.has_secrets)
        if diff.refusal:
            self.refuse(self.tr("No line diff"), diff.refusal, can_save=diff.after.has_bytes)
        else:
            self.turn_to(self.diff)
            self.diff.show_diff(diff, keep_place=keep_place)

    def refuse(self, title: str, reason: str, *, can_save: bool) -> None:
        self.holder.show_notice(title, reason, "file-x", self._save if can_save else None)

    def say(self, notices: Sequence[str] = (), has_secrets: bool = False) -> None:
        revealed = self._revealed.value
        if not has_secrets:
            self.banner.say(" ".join(notices), "muted")
            return
        secrets = self.tr("Secrets are showing.") if revealed else self.tr("Secrets are masked.")
        offer = self.tr("Mask") if revealed else self.tr("Reveal"), lambda: self._revealed.set(not revealed)
        self.banner.say(" ".join([secrets, *notices]), "warning" if revealed else "muted", offer)

    def _explain(self, content: Content) -> None:
        about, reason = content.about, content.refusal or ""
        if about.kind == "unreadable":
            offer = (self.tr("Save the stored value…"), self._save[1]) if about.is_item else None
            self.holder.show_notice(self.tr("Can't be read"), reason, "warning-circle", offer, "bad")
        elif about.kind == "unknown":
            self.holder.show_notice(self.tr("Unknown version"), reason, "question", tone="warning")
        elif about.kind == "absent":
            self.holder.show_notice(self.tr("No such entry"), reason, "file-dotted")
        elif content.has_secrets:
            self.holder.show_notice(self.tr("Masked"), reason, "eye-slash")
        else:
            self.holder.show_notice(reason, icon="file")
