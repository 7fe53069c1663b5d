"""What is particular to each of the three panes."""

from PySide6.QtCore import QCoreApplication

from inspector.api.trees import store_is_huge
from inspector.model.address import Address, DiskAddress, StateAddress
from inspector.model.subjects import Moment
from inspector.model.text import size_text
from inspector.model.tree import Totals
from inspector.ui.connect.thread_workspace import WorkspaceOffer
from inspector.ui.icons import PLACE_ICONS
from inspector.ui.panes.pane import Pane
from inspector.ui.shell import Shell
from inspector.ui.widgets.controls import button, field
from inspector.ui.widgets.layout import row, surface
from inspector.ui.words import counted
from inspector.worker.client import Worker

_NAMESPACES_WORTH_A_FILTER = 30


def _files_and_size(totals: Totals) -> str:
    one, many = QCoreApplication.translate("Pane", "{0} file"), QCoreApplication.translate("Pane", "{0} files")
    return f"{counted(totals.entries, one, many)} · {size_text(totals.size or 0)}"


class ThreadPane(Pane):
    place = "state"

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell, QCoreApplication.translate("Pane", "This thread's own files"))
        self._now = button(self.tr("Now"), self._go_to_now, "link", tip=self.tr("Back to the latest state"))
        self._now.setStyleSheet("font-size: 12px; padding: 0 2px; border-width: 0;")
        self._now.hide()
        self.footer.addWidget(self._now)
        self.state.thread_id.changed.connect(self._change_thread)
        self.state.moment.changed.connect(self.refresh_view)

    def moment(self) -> Moment | None:
        return None if self._scratch_thread() else self.state.moment.value

    def holds(self, address: Address) -> bool:
        thread_id = self._scratch_thread() or self.state.thread_id.value
        return isinstance(address, StateAddress) and address.thread_id == thread_id

    def explain_absence(self) -> bool:
        opened = self.state.opened.value
        self._now.setVisible(bool((moment := self.moment()) and moment.checkpoint_id))
        if self._scratch_thread():
            detail = self.tr("The sandbox run has written nothing to this thread's state.")
            self.holder.show_notice(self.tr("No files"), detail, PLACE_ICONS["state"])
        elif not (opened and opened.checkpoints):
            detail = self.tr("Add the SQLite file or database URL that your saver writes to.")
            offer = self.tr("Add a checkpointer…"), self.shell.open_wanted.emit
            self.holder.show_notice(self.tr("No checkpointer"), detail, PLACE_ICONS["state"], offer)
        elif moment is None:
            self.holder.show_notice(self.tr("No thread chosen"), icon=PLACE_ICONS["state"])
        else:
            return False
        return True

    def explain_emptiness(self) -> None:
        detail = self.tr("At this moment the thread's state holds no files. Its writes may have gone elsewhere.")
        self.holder.show_notice(self.tr("No files"), detail, PLACE_ICONS["state"])

    def summarise(self, totals: Totals) -> str:
        if self._scratch_thread():
            return self.tr("Sandbox thread {0}").format(self._scratch_thread())
        return _files_and_size(totals)

    def show_when(self, totals: Totals) -> None:
        moment = self.moment()
        self._now.setVisible(bool(moment and moment.checkpoint_id))
        if moment is None:
            super().show_when(totals)
            return
        if moment.checkpoint_id is None:
            when = (
                self.tr("now, {0} from an unfinished step").format(totals.pending) if totals.pending else self.tr("now")
            )
        elif totals.agent is None:
            when = self.tr("as of step {0}").format(totals.step)
        else:
            when = self.tr("{0}, step {1}").format(totals.agent or self.tr("subagent"), totals.step)
        self.when.setText(self.tr("node {0}, {1}").format(totals.node, when) if totals.node else when)

    def _scratch_thread(self) -> str | None:
        return self.state.overlay.value.scratch_thread if self.state.overlay.value else None

    def _change_thread(self) -> None:
        self.opened = None
        self.may_fold_again()
        self.holder.expect()
        self.clear_footer()
        self.reload()

    def _go_to_now(self) -> None:
        if thread_id := self.state.thread_id.value:
            self.shell.go(Moment(thread_id))


class StorePane(Pane):
    place = "store"

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell, QCoreApplication.translate("Pane", "Shared across threads"))
        self._filter = field(self.tr("Filter namespaces"), icon_name="funnel-simple")
        self._filter.textChanged.connect(self._filter_changed)
        self._filter_bar = surface(row(self._filter, margins=(6, 5, 6, 0)))
        self._filter_bar.hide()
        self.body.insertWidget(1, self._filter_bar)
        self._is_huge: bool | None = None

    async def reader(self) -> Worker:
        if self._is_huge is None:
            self._is_huge = await self.shell.clicks.call(store_is_huge)
        return self.shell.jobs if self._is_huge else self.shell.clicks

    def filter_text(self) -> str:
        return self._filter.text().strip()

    def forget(self) -> None:
        super().forget()
        self._is_huge = None
        self._filter.clear()
        self._filter_bar.hide()

    def explain_absence(self) -> bool:
        if self.state.opened.value and self.state.opened.value.store:
            return False
        detail = self.tr("Add the SQLite file or database URL that your Store writes to.")
        offer = self.tr("Add a Store…"), self.shell.open_wanted.emit
        self.holder.show_notice(self.tr("No Store"), detail, PLACE_ICONS["store"], offer)
        return True

    def explain_emptiness(self) -> None:
        title = self.tr("No namespace matches") if self.filter_text() else self.tr("The Store is empty")
        self.holder.show_notice(title, icon=PLACE_ICONS["store"])

    def summarise(self, totals: Totals) -> str:
        self._filter_bar.setVisible(totals.namespaces > _NAMESPACES_WORTH_A_FILTER)
        items = counted(totals.entries, self.tr("{0} item"), self.tr("{0} items"))
        return self.tr("{0} · {1} expired").format(items, f"{totals.expired:,}") if totals.expired else items

    def _filter_changed(self) -> None:
        self.opened = None
        self.reload()


class DiskPane(Pane):
    place = "disk"

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell, QCoreApplication.translate("Pane", "The agent's workspace folder"))
        offer = WorkspaceOffer(shell)
        offer.spoke.connect(self.keep_open)
        self.body.insertWidget(self.body.count() - 1, offer)

    async def load(self) -> None:
        await super().load()
        folders = (DiskAddress(root, "/" + "/".join(names)) for root, *names in filter(None, self.opened or ()))
        self.state.open_folders.set(tuple(folders))

    def explain_absence(self) -> bool:
        if self.state.opened.value and self.state.opened.value.workspaces:
            return False
        detail = self.tr("Add the folder that your agent's FilesystemBackend has as its root.")
        offer = self.tr("Add a folder…"), self.shell.open_wanted.emit
        self.holder.show_notice(self.tr("No folder is open"), detail, PLACE_ICONS["disk"], offer)
        return True

    def explain_emptiness(self) -> None:
        self.holder.show_notice(self.tr("The folder is empty"), icon=PLACE_ICONS["disk"])

    def summarise(self, totals: Totals) -> str:
        if totals.partial:
            return self.tr("Over {0} files").format(f"{totals.entries:,}")
        return _files_and_size(totals)
