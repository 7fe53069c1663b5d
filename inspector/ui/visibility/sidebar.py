"""Who can see the selected entry, or whatever is at a typed path."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QComboBox, QWidget

from inspector.api.visibility import visibility_of
from inspector.model.address import Address
from inspector.model.errors import BadInputError, InspectorError
from inspector.model.findings import Link
from inspector.model.subjects import Entry, address_of
from inspector.model.visibility import Question, Visibility
from inspector.ui.icons import PLACE_ICONS
from inspector.ui.links import Leads
from inspector.ui.long_panel import LongPanel
from inspector.ui.shell import Shell
from inspector.ui.widgets.controls import button, field
from inspector.ui.widgets.labels import ElidedLabel, Label
from inspector.ui.widgets.layout import STRETCH, column, row, scrolling, surface
from inspector.ui.widgets.notices import Banner, IconLabel, Placeholder
from inspector.ui.words import place_name

_PAUSE_MS = 350


class _Fact(QWidget):
    def __init__(self, heading: str, icon_name: str, *below: QWidget) -> None:
        super().__init__()
        self.icon = IconLabel(icon_name)
        self.text = Label(wrap=True, selectable=True)
        self.text.setMinimumWidth(40)
        words = column(Label(heading, "section"), self.text, *below, spacing=2)
        self.setLayout(row(column(self.icon, STRETCH), (words, 1)))


class VisibilitySidebar(LongPanel):
    """Follows the viewer's entry for as long as no path is typed."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._entry: Address | None = address_of(self.state.subject.value)
        self._answer: Visibility | None = None
        self._following_lead = False
        self._path = field(self.tr("Path to follow"), self.tr("Type a path: /memories/notes.md"), "path")
        self._thread = QComboBox()
        self._thread.setAccessibleName(self.tr("Thread"))
        self._thread.addItems([self.tr("In the open thread"), self.tr("In a new thread")])
        self._user = field(self.tr("User who asks"))
        self._asker = surface(row(self._thread, (self._user, 1), spacing=6))
        self._name = ElidedLabel(look="strong", middle=True)
        self._place = Label(look="chip")
        self._notes = Banner()
        self._instead, self._sharers = Leads(self._follow), Leads(self._follow)
        self._instead_heading = Label(look="small", tone="muted")
        self._sharers_heading = Label(self.tr("Threads that wrote here:"), "small", "muted")
        self._shown_to = Leads(self._follow)
        self._shown_heading = Label(self.tr("Threads that were shown it:"), "small", "muted")
        self._open = button(self.tr("Open it"), self._open_entry, "link")
        self._route = _Fact(self.tr("ROUTE"), "git-branch")
        self._where = _Fact(self.tr("PLACE"), "map-pin")
        self._there = _Fact(
            self.tr("IS IT THERE?"), "question", surface(row(self._open, STRETCH)), self._instead_heading, self._instead
        )
        self._seen = _Fact(
            self.tr("SEEN BY"), "users", self._sharers_heading, self._sharers, self._shown_heading, self._shown_to
        )
        self._lives = _Fact(self.tr("LIVES"), "clock")
        facts = (self._route, self._where, self._there, self._seen, self._lives)
        body = column(row((self._name, 1), self._place), *facts, STRETCH, margins=(12, 6), spacing=12)
        self._holder = Placeholder(scrolling(surface(body)))
        heading = row(Label(self.tr("Who can see this?"), "title"), STRETCH, self.stop_button)
        top = column(heading, self._path, self._asker, margins=(12, 10, 10, 4), spacing=6)
        self.setLayout(column(top, self.progress, (self._holder, 1), self.outdated, self._notes, spacing=0))
        self.setFocusProxy(self._path)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.reload)
        for typed in (self._path, self._user):
            typed.textChanged.connect(lambda: self._pause.start())
            typed.returnPressed.connect(self.reload)
        self._thread.currentIndexChanged.connect(self.reload)
        self.state.subject.changed.connect(self._subject_changed)
        self.state.thread_id.changed.connect(self._thread_changed)

    def ask_about(self, address: Address) -> None:
        self._entry = address
        self._path.clear()
        self.reload()

    async def read(self, quietly: bool) -> None:
        self._pause.stop()
        typed = self._path.text().strip()
        thread_id = self.state.thread_id.value if self._thread.currentIndex() == 0 else None
        self._asker.setVisible(bool(typed))
        self._user.setPlaceholderText(self.tr("The thread's user") if thread_id else self.tr("User id"))
        asked = Question(typed, thread_id, self._user.text().strip() or None) if typed else self._entry
        self._notes.say("")
        if asked is None or self.state.opened.value is None:
            hint = self.tr("Select a file or a memory, or type a path as the agent would.")
            self._holder.show_notice(self.tr("Follow a path to its place"), hint, "users")
            return
        if not quietly:
            self._holder.show_loading()
        self._show(await self.shell.jobs.call(visibility_of, asked))

    def failed(self, error: InspectorError) -> None:
        if isinstance(error, BadInputError):
            self._holder.show_notice(self.tr("Can't follow that path"), str(error), "warning-circle", tone="warning")
        else:
            self._holder.show_error(error, self.reload)

    def stopped(self) -> None:
        self._holder.show_notice(self.tr("Stopped"), offer=(self.tr("Try again"), self.reload))

    def _show(self, answer: Visibility) -> None:
        self._answer = answer
        self._name.setText(answer.path or (answer.address.path if answer.address else ""))
        self._place.setText(place_name(answer.place))
        self._place.set_tone(answer.place)
        self._where.icon.set_icon(PLACE_ICONS[answer.place], answer.place)
        if answer.present is None:
            self._there.icon.set_icon("question", "warning")
        else:
            self._there.icon.set_icon(*(("check-circle", "good") if answer.present else ("x-circle", "bad")))
        texts = (answer.route, answer.where, answer.state, answer.audience, answer.lifetime)
        for fact, text in zip((self._route, self._where, self._there, self._seen, self._lives), texts, strict=True):
            fact.text.setText(text[:1000])
        self._open.setVisible(bool(answer.present) and answer.address != address_of(self.state.subject.value))
        self._instead_heading.setText(
            self.tr("It is here instead:") if answer.present is False else self.tr("Found here:")
        )
        self._instead_heading.setVisible(bool(answer.instead))
        self._instead.show_leads(answer.instead)
        self._sharers_heading.setVisible(bool(answer.sharers))
        self._sharers.show_leads(answer.sharers)
        self._shown_heading.setVisible(bool(answer.shown_to))
        self._shown_to.show_leads(answer.shown_to)
        self._notes.say(" ".join(answer.notes), "warning")
        self._holder.show_content()

    def _open_entry(self) -> None:
        if self._answer and self._answer.address:
            self._follow(Link("", Entry(self._answer.address)))

    def _follow(self, lead: Link) -> None:
        """The answer stays while its leads are looked at."""
        self._following_lead = True
        self.shell.go(lead.moment, lead.subject)
        self._following_lead = False

    def _subject_changed(self) -> None:
        address = address_of(self.state.subject.value)
        if not self._following_lead and address != self._entry:
            self._entry = address
            if not self._path.text():
                self.reload()

    def _thread_changed(self) -> None:
        if not self._following_lead and self._path.text():
            self.reload()
