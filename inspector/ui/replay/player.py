"""Which write the window is at. The timeline and the details panel draw this; the rest follows the shared state."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, QTimer, Signal

from inspector.model.address import StateAddress
from inspector.model.outline import Outline, ThreadTurn
from inspector.model.overlay import Overlay
from inspector.model.replay import ThreadWrites
from inspector.model.subjects import Comparison, Entry, Moment, Subject
from inspector.model.writes import Write
from inspector.ui.replay.scenes import Scenes, comparison_of, moment_of
from inspector.ui.shell import Shell

_MS_PER_WRITE = 900


@dataclass(frozen=True, slots=True)
class Filter:
    """`agent` is empty for the main agent. `outcome` may also be `lost`. `turn` is a turn's id."""

    path: str = ""
    agent: str | None = None
    outcome: str | None = None
    turn: str | None = None
    all_branches: bool = False

    def admits(self, write: Write, turn: str | None) -> bool:
        return (
            self.path.casefold() in (write.path or "").casefold()
            and self.agent in (None, write.subagent or "")
            and self.outcome in (None, write.outcome, "lost" if write.lost else None)
            and self.turn in (None, turn)
        )


class Player(QObject):
    listed = Signal()
    """`shown` or `status` changed."""
    moved = Signal()
    playing_changed = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        self._state = state = shell.state
        self.status = ""
        self.without_contents: set[str] = set()
        self.filter = Filter()
        self.writes: Sequence[Write] = ()
        self.shown: Sequence[Write] = ()
        """The position's branch, filtered. Of a folded turn, only the last write."""
        self.turn_sizes: Counter[str | None] = Counter()
        """How many writes of each turn pass the filter, folded or not."""
        self.selected: Write | None = None
        self.position: int | None = None
        """In `shown`: the selected write, or else the last one before the moment on screen."""
        self.speed = 1.0
        self._scenes: Scenes | None = None
        self._numbers: dict[str, int] = {}
        self._positions: dict[str, int] = {}
        self._was_in_run = False
        self._awaits_call = self._subject_is_new = self._wants_diff = self._moving = False
        self._run_overlay: Overlay | None = None
        self._timer = QTimer(self, interval=_MS_PER_WRITE)
        self._timer.timeout.connect(self._advance)
        # A jump sets several values in turn, so they are looked at together afterwards.
        self._settling = QTimer(self, singleShot=True, interval=0)
        self._settling.timeout.connect(self._follow_state)
        state.run_writes.changed.connect(self._show_run)
        state.overlay.changed.connect(self._note_overlay)
        state.moment.changed.connect(lambda: self._notice())
        state.write_id.changed.connect(lambda: self._notice())
        state.branch.changed.connect(lambda: self._list(self.writes))
        state.folded_turns.changed.connect(lambda: self._list(self.writes))
        state.call_id.changed.connect(lambda: self._notice(call=True))
        state.subject.changed.connect(lambda: self._notice(subject=True))

    @property
    def in_run(self) -> bool:
        return self._state.run_writes.value is not None

    @property
    def thread_writes(self) -> ThreadWrites | None:
        return self._state.thread_writes.value

    @property
    def outline(self) -> Outline | None:
        return None if self.in_run else self._state.outline.value

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def set_thread(self, thread: ThreadWrites | None, status: str = "") -> None:
        """Reading the same thread again keeps the selection."""
        state = self._state
        if thread is None and not self.in_run:
            self.pause()
            self.filter, self.selected = replace(self.filter, agent=None, turn=None, all_branches=False), None
        # Not `set`, which would compare thousands of writes.
        state.thread_writes.value, self.status, self._scenes = thread, status, None
        if not self.in_run:
            was = self.selected
            self._list(thread.writes if thread else ())
            if self.selected and was and self.selected != was and self._is_staged(was):
                self._stage(self.selected, keep_subject=state.subject.value != comparison_of(was))
            self._settling.start()
        state.thread_writes.changed.emit()

    def turn_of(self, write: Write) -> ThreadTurn | None:
        outline = self.outline
        at = write.shown_at or write.checkpoint_id
        return outline.turn_at(at) if outline and at else None

    def turns_with_writes(self) -> list[ThreadTurn]:
        return list(dict.fromkeys(filter(None, map(self.turn_of, self._on_branch()))))

    def set_filter(self, wanted: Filter) -> None:
        self.filter = wanted
        self._list(self.writes)

    def seek(self, position: int) -> None:
        if self.shown:
            self.select(self.shown[max(0, min(position, len(self.shown) - 1))])

    def step(self, by: int) -> None:
        self.pause()
        if self.position is None:
            self.seek(by - 1 if by > 0 else len(self.shown) + by)
        else:
            self.seek(self.position + by + (1 if by < 0 and not self._is_shown() else 0))

    def select(self, write: Write, *, keep_subject: bool = False) -> None:
        self.selected = write
        if not self.filter.admits(write, turn := self._turn_id(write)):
            self.set_filter(Filter(all_branches=self.filter.all_branches))
        self._stage(write, keep_subject=keep_subject)
        if not self._is_shown():
            self._state.folded_turns.set(self._state.folded_turns.value - {turn})
        self._locate()

    def go_to(self, write: Write, subject: Subject | None) -> None:
        outline = self.outline if write.thread_id == self._state.thread_id.value else None
        self._shell.go(moment_of(write, outline), subject or comparison_of(write), write.tool_call_id)
        self._state.write_id.set(write.id)
        self._wants_diff = subject is None
        self._settling.start()

    def leave(self, moment: Moment | None = None) -> None:
        """Back to the sources as they are, now or at a checkpoint."""
        self.pause()
        was, state = self.selected, self._state
        self.selected, self._moving = None, True
        if self.in_run:
            state.overlay.set(self._run_overlay)
        elif state.thread_id.value is not None:
            moment = moment or Moment(state.thread_id.value)
            state.moment.set(moment)
            address = was.address if was and was.change in ("added", "modified") else None
            if isinstance(address, StateAddress):
                address = replace(address, checkpoint_id=moment.checkpoint_id)
            state.subject.set(Entry(address) if address else None)
            state.call_id.set(None)
            state.write_id.set(None)
            self._rewind()
        self._moving = False
        self._locate()

    def toggle(self) -> None:
        if self.playing or not self.shown:
            self.pause()
            return
        at_end = self.position is None or self.position >= len(self.shown) - 1
        self.seek(0 if at_end or self.position is None else self.position + 1)
        self._timer.start()
        self.playing_changed.emit()

    def pause(self) -> None:
        if self.playing:
            self._timer.stop()
            self.playing_changed.emit()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self._timer.setInterval(round(_MS_PER_WRITE / speed))
        self.playing_changed.emit()

    def find(self, write_id: str | None) -> Write | None:
        number = self._numbers.get(write_id or "")
        return None if number is None else self.writes[number]

    def _advance(self) -> None:
        if self.position is not None:
            self.seek(self.position + 1)
        if self.position is None or self.position >= len(self.shown) - 1:
            self.pause()

    def _list(self, writes: Sequence[Write]) -> None:
        if writes is not self.writes:
            self.writes, self._scenes = writes, None
            self._numbers = {write.id: number for number, write in enumerate(writes)}
        turns = ((write, self._turn_id(write)) for write in self._on_branch())
        passing = [(write, turn) for write, turn in turns if self.filter.admits(write, turn)]
        self.turn_sizes = Counter(turn for _, turn in passing)
        folded, lasts = self._state.folded_turns.value, {turn: write for write, turn in passing}
        self.shown = [write for write, turn in passing if turn not in folded or write is lasts[turn]]
        self._positions = {write.id: position for position, write in enumerate(self.shown)}
        self.selected = self.find(self.selected.id) if self.selected else None
        self.listed.emit()
        self._locate()

    def _branches(self) -> dict[str | None, frozenset[str]]:
        """The ids of each one's writes, by its tip. The head's is under None, and comes first."""
        branches = self.thread_writes.branches if self.thread_writes and not self.in_run else ()
        return {None if it.is_head else it.tip: it.write_ids for it in sorted(branches, key=lambda it: not it.is_head)}

    def _on_branch(self) -> Sequence[Write]:
        ids = None if self.filter.all_branches else self._branches().get(self._state.branch.value)
        return self.writes if ids is None else [write for write in self.writes if write.id in ids]

    def _turn_id(self, write: Write) -> str | None:
        return turn.id if (turn := self.turn_of(write)) else None

    def _place_of(self, write: Write) -> tuple[Moment, str | None]:
        """Its moment and branch. A write that several branches share leaves the position on its own."""
        moment, branch, outline = moment_of(write, self.outline), self._state.branch.value, self.outline
        if (tips := [tip for tip, ids in self._branches().items() if write.id in ids]) and branch not in tips:
            branch = tips[0]
        if outline and tips and not write.checkpoint_ns and not outline.is_on(moment.checkpoint_id or "", branch):
            # A step that was run again has a child on each branch.
            child = outline.line(branch).get(write.checkpoint_id or "")
            moment = Moment(moment.thread_id, child or moment.checkpoint_id)
        return moment, branch

    def _is_staged(self, write: Write) -> bool:
        return self._state.write_id.value == write.id

    def _made_scenes(self) -> Scenes:
        self._scenes = self._scenes or Scenes(self.writes, self.outline)
        return self._scenes

    def _is_shown(self) -> bool:
        return self.selected is not None and self.selected.id in self._positions

    def _locate(self) -> None:
        moment = self._state.moment.value
        at = moment.checkpoint_id if moment and not self.in_run else None
        if self.selected and self._is_shown():
            self.position = self._positions[self.selected.id]
        elif at:
            scenes, last = self._made_scenes(), len(self.shown) - 1
            done = (it for it in range(last, -1, -1) if scenes.is_done(self._numbers[self.shown[it].id], at))
            self.position = next(done, -1)
        else:
            self.position = None
        self.moved.emit()

    def _stage(self, write: Write, *, keep_subject: bool = False) -> None:
        state, number = self._state, self._numbers[write.id]
        patches = self._made_scenes().patches(number)
        if not self.in_run:
            if self.without_contents:
                patches = {it: patch for it, patch in patches.items() if it.place != "state"}
            overlay: Overlay | None = Overlay("replay", self._as_of(write.step), patches)
        elif number == len(self.writes) - 1 or self._run_overlay is None:
            overlay = self._run_overlay or state.overlay.value
        else:
            run = self._run_overlay
            label = self.tr("sandbox, after write {0}").format(number + 1)
            overlay = Overlay("sandbox", label, {**run.patches, **patches}, run.scratch_thread and write.thread_id)
        self._moving = True
        state.overlay.set(overlay)
        if not self.in_run:
            state.move(*self._place_of(write))
            state.write_id.set(write.id)
        if not keep_subject:
            state.subject.set(comparison_of(write))
        state.call_id.set(write.tool_call_id)
        self._moving = False
        if write.id in self.without_contents:
            self._shell.start(self._fetch(write), (self, "contents"))

    def _rewind(self) -> None:
        """With no write selected, the Store and the disk are shown as of the position's step."""
        state, outline = self._state, self.outline
        at = state.moment.value.checkpoint_id if state.moment.value else None
        if state.overlay.value and state.overlay.value.kind != "replay":
            return
        overlay = None
        if at and outline and at in outline.checkpoints and (patches := self._made_scenes().patches_at(at)):
            overlay = Overlay("replay", self._as_of(outline.checkpoints[at].step), patches)
        was_moving, self._moving = self._moving, True
        state.overlay.set(overlay)
        self._moving = was_moving

    def _as_of(self, step: int | None) -> str:
        return self.tr("replay") if step is None else self.tr("as of step {0}").format(step)

    async def _fetch(self, write: Write) -> None:
        from inspector.api.timeline import whole_write

        whole = await self._shell.clicks.call(whole_write, write.thread_id or "", write.id)
        if self.selected and self.selected.id == write.id:
            self.selected, self._moving = whole, True
            if self._state.subject.value == comparison_of(write):
                self._state.subject.set(comparison_of(whole))
            self._moving = False
            self.moved.emit()

    def _show_run(self) -> None:
        """New writes appear as they happen, and the selection goes along unless the user has stepped back."""
        run = self._state.run_writes.value
        following = self.selected is None or not self.writes or self.selected.id == self.writes[-1].id
        if run is None or not self._was_in_run or len(run) < len(self.writes):
            self.pause()
            self.filter, self.selected, following = Filter(), None, True
            self._scenes = None
            self._state.write_id.set(None)
        self._was_in_run = run is not None
        if run is None:
            self._run_overlay = None
            self._list(self.thread_writes.writes if self.thread_writes else ())
            return
        self._list([replace(write, id=f"run/{number}") for number, write in enumerate(run)])
        if following and self.shown:
            self.selected, self._moving = self.shown[-1], True
            self._state.subject.set(comparison_of(self.selected))
            self._moving = False
            self._locate()

    def _note_overlay(self) -> None:
        overlay = self._state.overlay.value
        if not self._moving and overlay and overlay.kind == "sandbox":
            self._run_overlay = overlay
        self._notice()

    def _notice(self, *, call: bool = False, subject: bool = False) -> None:
        if not self._moving:
            self._awaits_call |= call
            self._subject_is_new |= subject
            self._settling.start()

    def _follow_state(self) -> None:
        """Something else moved the window: go to the write that it names, or let go of the selected one."""
        state, call_id = self._state, self._state.call_id.value
        if not self.in_run and (self.thread_writes is None or self.thread_writes.thread_id != state.thread_id.value):
            return
        named = None if self.in_run else self.find(state.write_id.value)
        if named and self._awaits_call and named.tool_call_id != call_id:
            named = None
        write = named or (self._write_of(call_id) if self._awaits_call and call_id else None)
        subject = state.subject.value
        is_specific = isinstance(subject, Comparison) or (isinstance(subject, Entry) and subject.line is not None)
        keep_subject = not self._wants_diff if named else self._subject_is_new and is_specific
        is_there = named and self.selected and named.id == self.selected.id and state.overlay.value and keep_subject
        self._awaits_call = self._subject_is_new = self._wants_diff = False
        if write and not (is_there and state.moment.value == self._place_of(write)[0]):
            self.pause()
            self.select(write, keep_subject=keep_subject)
        elif write is None:
            if not self.in_run:
                self.pause()
                self.selected = None
                self._rewind()
            self._locate()

    def _write_of(self, call_id: str) -> Write | None:
        """Ids can repeat within a thread, so the one nearest to the moment on screen is meant."""
        moment = self._state.moment.value
        writes = [write for write in self.writes if write.tool_call_id == call_id]
        at = moment.checkpoint_id if moment else None
        earlier = [write for write in writes if at is None or (write.checkpoint_id or "") <= at]
        on_branch = [write for write in earlier if write.id in self._positions]
        exact = [write for write in writes if at and moment_of(write, self.outline).checkpoint_id == at]
        return next(reversed(exact or on_branch or earlier or writes[:1]), None)
