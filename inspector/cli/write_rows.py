"""A write as a row of a table."""

from collections.abc import Iterable
from typing import Any

from inspector.cli.terminal import print_table
from inspector.model.address import Address, DiskAddress, StoreAddress
from inspector.model.store import item_label
from inspector.model.writes import Write

_HEADINGS = ("thread", "step", "agent", "tool", "path", "outcome", "landed in", "evidence")


def print_writes(writes: Iterable[Write]) -> None:
    print_table(_HEADINGS, map(_row, writes), "No writes.", grouped=True)


def _row(write: Write) -> tuple[Any, ...]:
    outcome = f"{write.outcome}, lost" if write.lost else write.outcome
    agent = write.subagent or "main"
    return write.thread_id, write.step, agent, writer(write), write.path, outcome, landing(write), write.evidence


def writer(write: Write) -> str:
    """The tool or node that made it, or else how it came about."""
    if write.tool:
        return f"{write.tool} ({write.origin})" if write.origin in ("outside", "import") else write.tool
    return f"{write.node} (node)" if write.node and write.origin == "other" else f"({write.origin})"


def landing(write: Write) -> str | None:
    if write.backend is None:
        return " or ".join(map(_place, write.candidates[:3])) + "?" if write.candidates else None
    if write.backend == "store":
        return f"store:{item_label(write.namespace or ('?',), write.key or '')}".rstrip()
    return _place(write.address) if write.address and write.address.path != write.path else write.backend


def _place(address: Address) -> str:
    if isinstance(address, StoreAddress):
        return f"store:{address.label}"
    return f"{'disk' if isinstance(address, DiskAddress) else 'state'} {address.label}"
