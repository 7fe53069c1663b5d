"""Small parts that many sentences share."""

from collections.abc import Sequence

from inspector.model.address import Place
from inspector.model.language import tr


def tell_place(place: Place) -> str:
    return {"state": tr("the thread's own files"), "store": tr("the Store"), "disk": tr("the disk")}[place]


def tell_agent(subagent: str | None) -> str:
    return tr("subagent {0}").format(subagent) if subagent else tr("the main agent")


def listed(names: Sequence[str], most: int = 4) -> str:
    if len(names) > most:
        return tr("{0} and {1:,} more").format(", ".join(names[: most - 1]), len(names) - most + 1)
    return tr("{0} and {1}").format(", ".join(names[:-1]), names[-1]) if len(names) > 1 else names[0]
