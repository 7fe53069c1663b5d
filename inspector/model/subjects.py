"""What the viewer can be asked to show."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from inspector.model.address import Address

if TYPE_CHECKING:
    from inspector.model.writes import Version


@dataclass(frozen=True, slots=True)
class Given:
    """Contents that are not read from a source: a rebuilt version, or a sandbox run's. `note` says which."""

    address: Address | None
    path: str
    version: "Version"
    note: str = ""


Side = Address | Given


@dataclass(frozen=True, slots=True)
class Entry:
    side: Side
    line: int | None = None


@dataclass(frozen=True, slots=True)
class Comparison:
    """Opens on the diff. The viewer's other modes show `after`."""

    before: Side
    after: Side


@dataclass(frozen=True, slots=True)
class Moment:
    """A thread at a checkpoint or, without one, now."""

    thread_id: str
    checkpoint_id: str | None = None


@dataclass(frozen=True, slots=True)
class TreeComparison:
    """All files at two moments, of one thread or of two. `title` names the step or turn that lies between them."""

    before: Moment
    after: Moment
    title: str = ""


Subject = Entry | Comparison | TreeComparison


def address_of(subject: Subject | None) -> Address | None:
    """The entry that a subject is about."""
    if subject is None or isinstance(subject, TreeComparison):
        return None
    side = subject.side if isinstance(subject, Entry) else subject.after
    return side.address if isinstance(side, Given) else side
