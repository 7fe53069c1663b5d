"""What the viewer asks a worker for, and which mode can show the answer."""

from dataclasses import dataclass

from inspector.api.content import read_about, read_content, sendable
from inspector.api.diff import compare, last_change
from inspector.model.address import StateAddress
from inspector.model.content import About, Content, Form
from inspector.model.diff import Diff
from inspector.model.subjects import Comparison, Entry, Given, Side
from inspector.worker.client import Worker

Answer = Content | Diff | About  # only `About` for a mode that another feature draws

_FORMS: dict[str, Form] = {"source": "source", "preview": "preview", "details": "value"}


@dataclass(frozen=True)
class ViewRequest:
    side: Side
    before: Side | None
    line: int | None
    mode: str
    as_hex: bool
    reveal: bool
    by_structure: bool | None = None
    """For JSON. None leaves it to the diff."""

    @classmethod
    def of(cls, subject: Entry | Comparison, mode: str, *, as_hex: bool, reveal: bool) -> "ViewRequest":
        if isinstance(subject, Comparison):
            return cls(subject.after, subject.before, None, mode, as_hex, reveal)
        has_history = isinstance(subject.side, StateAddress)
        return cls(
            subject.side, None, subject.line, mode if mode != "diff" or has_history else "source", as_hex, reveal
        )

    @property
    def can_diff(self) -> bool:
        """Only a thread keeps the earlier versions of its files."""
        return self.before is not None or isinstance(self.side, StateAddress)

    async def ask(self, worker: Worker, *, thorough: bool = False) -> Answer:
        before, side = self.before, sendable(self.side)
        if self.mode in _FORMS:
            form = "hex" if self.as_hex and self.mode == "source" else _FORMS[self.mode]
            return await worker.call(read_content, side, form, reveal=self.reveal, thorough=thorough)
        if self.mode == "diff" and before is None and isinstance(side, StateAddress):
            change = await worker.call(last_change, side)
            before, side = change.before, change.after
        if self.mode == "diff" and before is not None:
            return await worker.call(
                compare, sendable(before), side, reveal=self.reveal, thorough=thorough, by_structure=self.by_structure
            )
        return await worker.call(read_about, side)

    def mode_for(self, about: About, *, chosen: bool) -> str:
        """An image opens on its picture, unless its bytes were asked for. Plain text has no preview."""
        if self.mode == "source" and about.kind == "image" and not chosen:
            return "preview"
        return "source" if self.mode == "preview" and about.kind in ("text", "binary") else self.mode

    def continues(self, earlier: "ViewRequest") -> bool:
        """Whether the reader should keep their place. A new pair of versions opens on its own change instead."""
        if (self.mode, self.as_hex) != (earlier.mode, earlier.as_hex):
            return False
        if self.mode == "diff":
            return (self.before, self.side, self.by_structure) == (earlier.before, earlier.side, earlier.by_structure)
        return _entry(self.side) == _entry(earlier.side)


def about_of(answer: Answer) -> About:
    return answer.after if isinstance(answer, Diff) else answer.about if isinstance(answer, Content) else answer


def is_rough(answer: Answer) -> bool:
    if isinstance(answer, Diff):
        return answer.old.rough or answer.new.rough
    return isinstance(answer, Content) and answer.text is not None and answer.text.rough


def _entry(side: Side) -> object:
    """What stays the same from one version to the next."""
    address = side.address if isinstance(side, Given) else side
    return (address.thread_id, address.path) if isinstance(address, StateAddress) else address or side.path
