"""Below the table: the highlighted item, what is known about it, its history and who can see it."""

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QStackedWidget, QWidget

from inspector.model.item_table import ItemRow
from inspector.model.store import visible_namespace
from inspector.model.text import size_text, visible_name
from inspector.ui.memories.origins import OriginFeed
from inspector.ui.shell import Shell
from inspector.ui.viewer.reader import EntryReader
from inspector.ui.widgets.controls import Segments, button
from inspector.ui.widgets.labels import ElidedLabel, Label
from inspector.ui.widgets.layout import STRETCH, column, row, scrolling, surface
from inspector.ui.widgets.lazy import Lazy
from inspector.ui.widgets.notices import Placeholder
from inspector.ui.words import clock


class ItemDetails(QWidget):
    edit_wanted = Signal()
    conversation_wanted = Signal()

    def __init__(self, shell: Shell, origins: OriginFeed) -> None:
        super().__init__()
        self._shell, self._origins = shell, origins
        self.item: ItemRow | None = None
        self._name = ElidedLabel(look="mono", middle=True)
        self._reader = EntryReader(shell)
        self._forms = Segments({"preview": self.tr("Tree"), "source": self.tr("JSON")})
        self._sides = Segments({"about": self.tr("About"), "history": self.tr("History"), "access": self.tr("Access")})
        self._edit = button(self.tr("Edit…"), self.edit_wanted.emit, icon_name="pencil-simple")
        self._conversation = button(self.tr("Open the conversation"), self.conversation_wanted.emit, "link")
        self._facts: list[tuple[Label, Label]] = []
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(12)
        self._grid.setVerticalSpacing(4)
        self._grid.setColumnStretch(1, 1)
        about = column(self._grid, row(self._conversation, STRETCH), STRETCH, margins=(12, 8), spacing=4)
        self._side = QStackedWidget()
        self._side.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        for page in (scrolling(surface(about)), Lazy(self._make_history), Lazy(self._make_access)):
            self._side.addWidget(page)
        top = surface(row((self._name, 1), self._forms, self._edit, margins=(12, 4, 8, 4)), "panel", "bottom")
        side_top = surface(row(self._sides, STRETCH, margins=(6, 4)), "panel", "bottom")
        for bar in (top, side_top):
            bar.setFixedHeight(38)
        left = surface(column(top, (self._reader, 1), spacing=0, margins=(0, 0, 1, 0)), "base", "right")
        right = surface(column(side_top, (self._side, 1), spacing=0), "panel")
        for half in (left, right):
            half.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._holder = Placeholder(surface(row((left, 3), (right, 2), spacing=0)))
        self.setLayout(column(self._holder))
        self._forms.chosen.connect(self._read)
        self._sides.chosen.connect(lambda name: self._side.setCurrentIndex([*self._sides.buttons].index(name)))
        origins.changed.connect(self._show_facts)
        self.show_item(None)

    def minimumSizeHint(self) -> QSize:
        return QSize(400, 130)

    def show_item(self, item: ItemRow | None) -> None:
        before, self.item = self.item, item
        if item is None:
            self._holder.show_notice(self.tr("Select a memory to read it"), icon="brain")
            return
        self._name.setText(visible_name(item.address.key))
        self._forms.buttons["preview"].setText(self.tr("Preview") if item.is_file else self.tr("Tree"))
        self._forms.buttons["source"].setText(self.tr("Source") if item.is_file else self.tr("JSON"))
        self._holder.show_content()
        self._show_facts()
        if before is None or before.address != item.address:
            self._read()

    def _read(self) -> None:
        self._reader.show_entry(
            self.item and self.item.address, "preview" if self._forms.current == "preview" else "source"
        )

    def _show_facts(self) -> None:
        if self.item is None:
            return
        facts = [(name, text) for name, text in self._facts_of(self.item) if text]
        while len(self._facts) < len(facts):
            labels = Label(look="small", tone="faint"), ElidedLabel(look="small", middle=True)
            for number, label in enumerate(labels):
                self._grid.addWidget(label, len(self._facts), number)
            self._facts.append(labels)
        for number, shown in enumerate(self._facts):
            for label, text in zip(shown, facts[number] if number < len(facts) else ("", ""), strict=True):
                label.setText(text)
                label.setVisible(bool(text))
        author = self._origins.authors.get(self.item.address)
        self._conversation.setVisible(bool(author and author.write))

    def _facts_of(self, item: ItemRow) -> list[tuple[str, str]]:
        opened, address, origins = self._shell.state.opened.value, item.address, self._origins
        owner, author = origins.owner_text(address.namespace)[0], origins.author_text(address)[0]
        if (known := origins.owners.get(address.namespace)) and known.inferred:
            owner = self.tr("{0} (inferred)").format(owner)
        elif known is None and address.namespace in origins.owners:
            owner = self.tr("no one user, as far as the data tells")
        if (
            (found := origins.authors.get(address))
            and found.write
            and found.write.evidence not in ("recorded", "observed")
        ):
            author = self.tr("{0} (inferred)").format(author)
        embedded = [self.tr("the whole value") if name == "$" else visible_name(name) for name in item.embedded or ()]
        no_vector = "" if item.embedded is None else self.tr("no, so a search by meaning misses it")
        expires = clock(item.expires_at) or (self.tr("never") if opened and opened.has_ttl else "")
        return [
            (self.tr("Namespace"), visible_namespace(address.namespace)),
            (self.tr("Owner"), owner),
            (self.tr("Updated"), " · ".join(filter(None, (clock(item.updated_at), size_text(item.size))))),
            (self.tr("Expired") if item.expired else self.tr("Expires"), expires),
            (self.tr("Embedded"), ", ".join(embedded) or no_vector),
            (self.tr("Written by"), (origins.problem or author) if opened and opened.checkpoints else ""),
        ]

    def _make_history(self) -> QWidget:
        from inspector.ui.history.feed import Feed
        from inspector.ui.history.versions import Versions

        return Versions(self._shell, Feed(self._shell))

    def _make_access(self) -> QWidget:
        from inspector.ui.visibility.sidebar import VisibilitySidebar

        return VisibilitySidebar(self._shell)
