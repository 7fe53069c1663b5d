"""What the tabs share: a list about the open thread, or else the reason why there is none."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from inspector.model.errors import InspectorError, Problem
from inspector.model.subjects import Moment
from inspector.ui.panel import Panel
from inspector.ui.shell import Shell
from inspector.ui.widgets.layout import Part, column, surface
from inspector.ui.widgets.notices import Banner, Placeholder
from inspector.ui.widgets.rows import RowList

T = TypeVar("T")


class ThreadTab(Panel, Generic[T]):
    """Subclasses give `read`, call `arrange`, and read again when the moment changes."""

    def __init__(self, shell: Shell, rows: RowList[T], icon_name: str) -> None:
        super().__init__(shell)
        self.list = rows
        self.icon_name = icon_name
        self.problems = Banner()
        self._body = column(spacing=0)
        self.holder = Placeholder(surface(self._body))
        self.holder.show_loading()
        self.setLayout(column(self.problems, (self.holder, 1), spacing=0))
        self.setFocusProxy(rows)
        self.state.thread_id.changed.connect(self._change_thread)

    async def read(self, moment: Moment) -> None:
        raise NotImplementedError

    def arrange(self, above: Part = 4, *below: Part) -> None:
        """What is around the list comes and goes with it."""
        self._body.addLayout(column(above, (self.list, 1), *below, spacing=0))

    def show_rows(self, rows: Sequence[T], problems: Sequence[Problem]) -> None:
        self.list.set_rows(rows)
        self.problems.show_problems(problems, self.offer_bytes(problems))
        self.holder.show_content()

    async def load(self) -> None:
        if moment := self.state.moment.value:
            await self.read(moment)
        else:
            self.problems.hide()
            self.holder.show_notice(self.tr("No thread chosen"), icon=self.icon_name)

    def failed(self, error: InspectorError) -> None:
        self.problems.hide()
        self.holder.show_error(error, self.shell.refresh)

    def _change_thread(self) -> None:
        """The change of moment that follows starts the next read."""
        self.shell.tasks.cancel(self)
        self.problems.hide()
        self.holder.expect()
