"""One user: their figures, what the agent knows about them, their threads and findings, and what they share."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from inspector.api.people import person_profile
from inspector.model.address import DiskAddress, StoreAddress
from inspector.model.errors import InspectorError
from inspector.model.item_filter import ItemFilter
from inspector.model.item_table import ItemRow
from inspector.model.people import MemoryKind, Person, PersonProfile, SharedPlace
from inspector.model.store import Namespace, visible_namespace
from inspector.model.subjects import Entry, Moment
from inspector.model.text import short_id, size_text, visible_name
from inspector.ui.activity import open_activity
from inspector.ui.cleanup.dialogs import edit_item
from inspector.ui.doctor import open_finding
from inspector.ui.doctor.findings import LOOKS
from inspector.ui.icons import PLACE_ICONS
from inspector.ui.memories import open_memories
from inspector.ui.panel import Panel
from inspector.ui.people.lines import ProfileLine, ProfileList
from inspector.ui.people.tiles import FigureTile
from inspector.ui.shell import PersonAction, Shell
from inspector.ui.state import Selection
from inspector.ui.storage import open_storage
from inspector.ui.threads import open_threads_of
from inspector.ui.viewer.reader import EntryReader
from inspector.ui.widgets.avatar import Avatar
from inspector.ui.widgets.controls import button
from inspector.ui.widgets.labels import ElidedLabel, Label
from inspector.ui.widgets.layout import column, row, splitter, surface
from inspector.ui.widgets.notices import Placeholder
from inspector.ui.words import clock, distance

_FEW = 6
_NAMED_OTHERS = 3
_UNKNOWN_YET = "…"


class ProfilePanel(Panel):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.user: str | None = None
        self._profile: PersonProfile | None = None
        self._unfolded: set[Namespace] = set()
        self._item: StoreAddress | None = None
        self._avatar, self._name = Avatar(40), ElidedLabel(look="display", middle=True)
        self._basis = ElidedLabel(look="small", tone="muted")
        self.tiles = {
            "memories": FigureTile(self.tr("Memories"), "brain", self._open_memories),
            "threads": FigureTile(self.tr("Threads"), "chats", self._open_threads),
            "active": FigureTile(self.tr("Last active"), "clock", lambda: open_activity(shell, user=self.user)),
            "size": FigureTile(self.tr("Size"), "chart-bar-horizontal", self._open_storage),
            "findings": FigureTile(self.tr("Findings"), "first-aid-kit", self._open_findings),
        }
        self.memories = ProfileList(self.tr("What the agent knows"))
        self.related = ProfileList(self.tr("Threads, findings and sharing"))
        self._reader, self._key = EntryReader(shell), ElidedLabel(look="mono", middle=True)
        edit = button(self.tr("Edit…"), self._edit, "flat", "pencil-simple")
        bar = surface(row((self._key, 1), edit, margins=(12, 2, 6, 2)), "panel", "bottom")
        self._reading = surface(column(bar, (self._reader, 1), spacing=0))
        self._reading.hide()
        heading = row(self._avatar, (column(self._name, self._basis, spacing=0), 1), spacing=10)
        for action in shell.person_actions:
            heading.addWidget(button(action.text, partial(self._act, action), icon_name=action.icon_name))
        top = column(heading, row(*((tile, 1) for tile in self.tiles.values())), margins=(16, 10, 16, 12), spacing=10)
        title = row(Label(self.tr("WHAT THE AGENT KNOWS"), "section"), margins=(12, 10, 12, 0))
        known = surface(column(title, (self.memories, 1), spacing=2))
        down = splitter("profile_down", Qt.Orientation.Vertical, (known, 290), (self._reading, 210))
        across = splitter("profile", Qt.Orientation.Horizontal, (down, 560), (self.related, 390))
        self._holder = Placeholder(surface(column(surface(top, None, "bottom"), (across, 1), spacing=0)))
        self.setProperty("surface", "base")
        self.setLayout(column(self._holder))
        self.setFocusProxy(self.memories)
        self.memories.picked.connect(lambda line: self._read_item(line.item))
        self.memories.menu_wanted.connect(lambda position: shell.show_menu(self._selection(), position))
        self.state.selection.add(self.memories, self._selection)
        self.state.revealed.changed.connect(self.reload)

    def own_actions(self) -> list[PersonAction]:
        shell = self.shell
        return [
            PersonAction(self.tr("Show their threads"), "chats", partial(open_threads_of, shell)),
            PersonAction(self.tr("Show their activity"), "clock", lambda user: open_activity(shell, user=user)),
            PersonAction(self.tr("Copy the id"), "copy", lambda user: QGuiApplication.clipboard().setText(user)),
        ]

    def show_user(self, user: str | None) -> None:
        """The same user is read again, and keeps what is unfolded and selected."""
        if user == self.user:
            self.refresh()
            return
        self.user, self._profile, self._unfolded = user, None, set()
        self._holder.expect()
        self.reload()

    async def load(self) -> None:
        user, reveal = self.user, self.state.revealed.value
        found = None if user is None else await self.shell.jobs.call(person_profile, user, self._unfolded, reveal)
        is_new, self._profile = self._profile is None, found
        if found is None:
            self._holder.show_notice(self.tr("Select a user"), icon="user")
            return
        self._show_person(found.person)
        for lines, rows in ((self.memories, self._memory_lines(found)), (self.related, self._related_lines(found))):
            lines.set_rows(list(rows))
            if is_new:
                lines.clearSelection()
                lines.scrollToTop()
        self._read_item(next((line.item for line in self.memories.selected), None))
        self._holder.show_content()

    def failed(self, error: InspectorError) -> None:
        self._holder.show_error(error, self.reload)

    def _show_person(self, person: Person) -> None:
        self._avatar.show_user(person.user)
        self._name.setText(visible_name(person.user))
        inferred = self.tr("Inferred from the namespaces; no thread's metadata names this user")
        self._basis.setText(inferred if person.inferred else self.tr("Named by metadata, a route or a pattern"))
        tiles, at = self.tiles, person.active_at
        tiles["memories"].show_figure(
            f"{person.memories:,}", self.tr("Read all their memories"), enabled=person.memories > 0
        )
        tiles["threads"].show_figure(f"{person.threads:,}", self.tr("Show their threads"), enabled=person.threads > 0)
        ago = self.tr("{0} ago").format(distance(at)) if at else _UNKNOWN_YET if person.size is None else "–"
        tiles["active"].show_figure(ago, "\n".join((self.tr("Show their activity"), clock(at))).strip(), enabled=True)
        parts = self.tr("Their memories take {0} with their vectors, and their threads {1}.")
        parts = parts.format(size_text(person.memory_bytes or 0), size_text(person.thread_bytes or 0))
        tiles["size"].show_figure(
            _UNKNOWN_YET if person.size is None else size_text(person.size),
            "\n".join((self.tr("Show what takes the space"), parts)),
            enabled=bool(person.size),
        )
        tiles["findings"].show_figure(
            _UNKNOWN_YET if person.findings is None else f"{person.findings:,}",
            self.tr("Show what the doctor found"),
            enabled=bool(person.findings),
            tone=LOOKS[person.gravest][1] if person.gravest else "text",
        )

    def _memory_lines(self, profile: PersonProfile) -> Iterator[ProfileLine]:
        if not profile.kinds:
            yield ProfileLine("none", "quiet", self.tr("No namespace of the Store is theirs."))
        for kind in profile.kinds:
            show_all = partial(open_memories, self.shell, kind.namespace)
            expired = self.tr("{0} · {1} expired").format(f"{kind.items:,}", f"{kind.expired:,}")
            aside = expired if kind.expired else f"{kind.items:,}"
            yield ProfileLine(
                kind.namespace, "heading", kind.name, aside, ("folder-simple-fill", "store"), follow=show_all
            )
            yield from (self._item_line(item) for item in kind.newest)
            if (more := kind.items - len(kind.newest)) > 0:
                is_unfolded = kind.namespace in self._unfolded
                text = self.tr("{0} more in Memories") if is_unfolded else self.tr("Show {0} more")
                follow = show_all if is_unfolded else partial(self._unfold, kind)
                yield ProfileLine((kind.namespace, "more"), "link", text.format(f"{more:,}"), follow=follow)

    def _item_line(self, item: ItemRow) -> ProfileLine:
        address = item.address
        return ProfileLine(
            address,
            "quiet" if item.expired else "entry",
            f"{visible_name(address.key)}  {item.preview}" if item.is_file else item.preview,
            self.tr("expired") if item.expired else distance(item.updated_at),
            item=address,
            follow=partial(edit_item, self.shell, "edit", address),
        )

    def _related_lines(self, profile: PersonProfile) -> Iterator[ProfileLine]:
        shell, person = self.shell, profile.person
        follow = self._open_threads if person.threads else None
        yield ProfileLine("threads", "heading", self.tr("Threads"), f"{person.threads:,}", follow=follow)
        for thread, title, *_ in profile.threads[:_FEW]:
            text, go = title or short_id(thread.thread_id), partial(self._open_thread, thread.thread_id)
            yield ProfileLine(thread, "entry", text, distance(thread.updated_at), ("chat-text", "state"), follow=go)
        if person.threads > _FEW:
            text = self.tr("Show {0} more").format(f"{person.threads - _FEW:,}")
            yield ProfileLine("more threads", "link", text, follow=follow)
        yield ProfileLine("findings", "heading", self.tr("Findings"), f"{person.findings or 0:,}")
        for finding in profile.findings:
            look, go = LOOKS[finding.severity], partial(open_finding, shell, finding)
            yield ProfileLine(finding.id, "entry", finding.advice.title, "", look, finding.message[:300], follow=go)
        if not profile.findings:
            text = self.tr("Not checked yet.") if person.findings is None else self.tr("The doctor found nothing.")
            yield ProfileLine("no findings", "quiet", text)
        yield ProfileLine("shared", "heading", self.tr("Shared with others"), f"{len(profile.shared):,}")
        yield from (self._shared_line(place, person.user) for place in profile.shared)
        if not profile.shared:
            yield ProfileLine("nothing shared", "quiet", self.tr("Nothing, as far as the threads show."))

    def _shared_line(self, place: SharedPlace, user: str) -> ProfileLine:
        others, where = ", ".join(map(visible_name, place.others[:_NAMED_OTHERS])), place.where
        if (more := len(place.others) - _NAMED_OTHERS) > 0:
            others = self.tr("{0} and {1} more").format(others, f"{more:,}")
        key = "shared", where
        if isinstance(where, str):
            how, go = self.tr("One thread, with {0}").format(others), partial(self._open_thread, where)
            return ProfileLine(key, "entry", short_id(where), "", (PLACE_ICONS["state"], "state"), how, follow=go)
        if place.owner == user:
            how = self.tr("Their own, and also used by {0}").format(others)
        elif place.owner:
            how = self.tr("Used by them, but it belongs to {0}").format(visible_name(place.owner))
        else:
            how = (
                self.tr("Written to; shared with {0}") if place.wrote else self.tr("Loaded; shared with {0}")
            ).format(others)
        if isinstance(where, DiskAddress):
            show = partial(self.shell.go, None, Entry(where))
            return ProfileLine(key, "entry", where.label, "", (PLACE_ICONS["disk"], "disk"), how, follow=show)
        return ProfileLine(
            key,
            "entry",
            visible_namespace(where),
            icon=LOOKS["warning"] if place.owner else (PLACE_ICONS["store"], "store"),
            below=how,
            follow=partial(open_memories, self.shell, where),
        )

    def _read_item(self, address: StoreAddress | None) -> None:
        if address != self._item:
            self._item = address
            self._key.setText(visible_name(address.key) if address else "")
            self._reading.setVisible(address is not None)
            self._reader.show_entry(address)

    def _unfold(self, *kinds: MemoryKind) -> None:
        self._unfolded |= {kind.namespace for kind in kinds}
        self.reload()

    def _act(self, action: PersonAction) -> None:
        if self._profile:
            action.run(self._profile.person.user)

    def _edit(self) -> None:
        if self._item:
            edit_item(self.shell, "edit", self._item)

    def _open_memories(self) -> None:
        """Where no one pattern holds them all, they unfold here."""
        if self._profile and self._profile.pattern is not None:
            open_memories(self.shell, self._profile.pattern)
        elif self._profile:
            self._unfold(*self._profile.kinds)
            self.memories.setFocus()

    def _open_storage(self) -> None:
        if profile := self._profile:
            is_plain = profile.pattern is not None and None not in profile.pattern
            largest = profile.kinds[-1].namespace if profile.kinds else ()
            open_storage(self.shell, ItemFilter(profile.pattern or ()).scope.namespace if is_plain else largest)

    def _open_threads(self) -> None:
        if self.user:
            open_threads_of(self.shell, self.user)

    def _open_thread(self, thread_id: str) -> None:
        self.shell.go(Moment(thread_id))
        self.shell.window.show_panel("chat", focus=True)

    def _open_findings(self) -> None:
        if self._profile and self._profile.findings:
            open_finding(self.shell, self._profile.findings[0])

    def _selection(self) -> Selection:
        return Selection(entries=tuple(line.item for line in self.memories.selected if line.item))
