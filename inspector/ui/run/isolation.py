"""Which isolation a run gets, and the user's consent where there is none."""

from inspector.api import run as runs
from inspector.model.run.events import Isolation
from inspector.model.run.request import RunRequest
from inspector.ui.shell import Shell
from inspector.ui.widgets.dialogs import confirm
from inspector.ui.widgets.labels import ElidedLabel


class IsolationBadge(ElidedLabel):
    def __init__(self, shell: Shell) -> None:
        super().__init__(look="chip")
        self._shell = shell
        self._isolation: Isolation | None = None
        self.unprotected_allowed = False
        self.hide()
        shell.start(self._probe())

    def show_isolation(self, isolation: Isolation) -> None:
        self._isolation = isolation
        isolated = isolation.level != "none"
        self.setText(self.tr("isolated") if isolated else isolation.label)
        self.setToolTip(f"{isolation.label}: {isolation.detail}" if isolated else isolation.detail)
        self.setAccessibleDescription(isolation.detail)
        self.set_tone("good" if isolated else "warning")
        self.show()

    async def may_run_own_code(self, request: RunRequest) -> bool:
        isolation = self._isolation or await self._probe()
        # What isn't guarded differs for a program, and a mere drop starts one.
        if isolation.level == "none" and (not self.unprotected_allowed or request.program):
            title = self.tr("Run your code without an OS sandbox?")
            text = f"{isolation.why_none}\n\n{request.unprotected_warning}"
            self.unprotected_allowed = await confirm(
                self.window(), title, text, self.tr("Run it unprotected"), "danger"
            )
        return isolation.level != "none" or self.unprotected_allowed

    async def _probe(self) -> Isolation:
        isolation = await self._shell.jobs.call(runs.probe_isolation)
        self.show_isolation(isolation)
        return isolation
