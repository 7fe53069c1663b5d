"""The strip in the Disk pane that offers the folder in which the chosen thread ran."""

from inspector.api.thread_workspace import offered_workspace
from inspector.model.connection import Connection
from inspector.settings.connections import combine
from inspector.ui.shell import Shell
from inspector.ui.widgets.notices import Banner


class WorkspaceOffer(Banner):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        shell.state.thread_id.changed.connect(self._look)
        shell.state.opened.changed.connect(self._look)

    def _look(self) -> None:
        self.say("")
        self._shell.tasks.cancel(self)
        if thread_id := self._shell.state.thread_id.value:
            # The other panels say why a thread can't be read.
            self._shell.start(self._offer_folder(thread_id), self, lambda _: None)

    async def _offer_folder(self, thread_id: str) -> None:
        if added := await self._shell.clicks.call(offered_workspace, thread_id):
            said = self.tr("This thread ran in") + "\n" + added.sources[0].removeprefix("disk:")
            self.say(said, offer=(self.tr("Add folder"), lambda: self._shell.start(self._add(added), "open")))

    async def _add(self, added: Connection) -> None:
        state = self._shell.state
        if opened := state.opened.value:
            moment = state.moment.value
            await self._shell.open(combine(opened.connection, added))
            self._shell.go(moment)
