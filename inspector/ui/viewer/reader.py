"""One entry's contents, for a page or a dialog that has no viewer."""

from inspector.api.content import read_content
from inspector.model.address import Address
from inspector.model.content import Form
from inspector.model.errors import InspectorError
from inspector.ui.panel import Panel
from inspector.ui.shell import Shell
from inspector.ui.viewer.copy_and_save import save_contents
from inspector.ui.viewer.pages import Pages
from inspector.ui.widgets.layout import column


class EntryReader(Panel):
    """The form `preview` shows a record as a tree and Markdown as a page, and `source` shows their text."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._wanted: tuple[Address, Form] | None = None
        self._shown: tuple[Address, Form] | None = None
        self.pages = Pages(self.state.revealed, self._save)
        self.setLayout(column(self.pages))
        self.state.revealed.changed.connect(self.reload)

    def show_entry(self, address: Address | None, form: Form = "preview") -> None:
        self._wanted = (address, form) if address else None
        self.reload()

    async def load(self) -> None:
        if (wanted := self._wanted) is None:
            self.pages.say()
            self.pages.holder.show_notice(self.tr("Select a row to read it"), icon="file-text")
            return
        if wanted != self._shown:
            self.pages.holder.expect()
        reveal = self.state.revealed.value
        content = await self.shell.clicks.call(read_content, *wanted, reveal=reveal)
        if content.about.kind == "image":
            content = await self.shell.clicks.call(read_content, wanted[0], "hex", reveal=reveal)
        self.pages.show_content(content, as_details=False, keep_place=wanted == self._shown)
        self._shown = wanted
        if content.text and content.text.rough and content.tree is None:
            content = await self.shell.jobs.call(read_content, *wanted, reveal=reveal, thorough=True)
            self.pages.show_content(content, as_details=False, keep_place=True)

    def failed(self, error: InspectorError) -> None:
        self.pages.holder.show_error(error, self.reload)

    def _save(self) -> None:
        if self._wanted:
            self.shell.start(save_contents(self.shell, self._wanted[0]), (self, "save"), background=True)
