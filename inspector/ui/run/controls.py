"""Run, Stop and Discard, and how the run is doing."""

from collections.abc import Callable

from PySide6.QtWidgets import QProgressBar, QWidget

from inspector.ui.run.session import RunSession
from inspector.ui.widgets.controls import button, keys_text
from inspector.ui.widgets.labels import ElidedLabel
from inspector.ui.widgets.layout import column, row


class RunControls(QWidget):
    def __init__(self, session: RunSession, run: Callable[[], None]) -> None:
        super().__init__()
        self._session = session
        start = button(self.tr("Run"), run, "primary", "play-fill", tip=keys_text("Ctrl+Return"))
        start.setAccessibleName(self.tr("Start the run"))
        self._stop = button(
            self.tr("Stop"), session.stop, tip=self.tr("End the agent's process, and keep its writes on show")
        )
        self._discard = button(self.tr("Discard"), session.discard, "flat", tip=self.tr("Show your real data again"))
        self._phase = ElidedLabel(look="small")
        self._busy = QProgressBar(maximum=0)
        self._busy.setAccessibleName(self.tr("Running…"))
        policy = self._busy.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self._busy.setSizePolicy(policy)
        self.setLayout(
            column(row(start, self._stop, (self._phase, 1), self._discard, spacing=6), self._busy, spacing=4)
        )
        self.setFocusProxy(start)
        session.phase_changed.connect(self._show_phase)
        self._show_phase()

    def _show_phase(self) -> None:
        phase = self._session.phase
        troubled = phase == "idle" and self._session.troubled
        words = {
            "starting": self.tr("Starting…"),
            "working": self.tr("Running…"),
            "asking": self.tr("Paused"),
            "idle": self.tr("Had problems") if troubled else self.tr("Done"),
            "stopped": self.tr("Stopped"),
            "ended": self.tr("Ended"),
            "failed": self.tr("Failed"),
        }
        self._phase.setText(words.get(phase, ""))
        self._phase.set_tone("bad" if troubled or phase == "failed" else "muted")
        self._busy.setVisible(phase in ("starting", "working"))
        self._stop.setEnabled(self._session.live)
        self._discard.setVisible(phase != "none")
