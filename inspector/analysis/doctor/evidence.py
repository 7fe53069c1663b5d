"""What a finding points at."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from inspector.model.address import Address, StateAddress, StoreAddress
from inspector.model.findings import THREAD, Finding, Link, Severity, SourceFault
from inspector.model.language import tr
from inspector.model.subjects import Entry, Moment

MOST_LEADS = 10


def leads_to(addresses: Sequence[Address]) -> tuple[Link, ...]:
    return tuple(Link(address.label, Entry(address)) for address in addresses[:MOST_LEADS])


def in_threads(thread_ids: Sequence[str]) -> tuple[Link, ...]:
    return tuple(Link(tr("Thread {0}").format(THREAD), None, Moment(it)) for it in thread_ids[:MOST_LEADS])


def about(
    address: Address, code: str, severity: Severity, fields: Mapping[str, Any], line: int | None = None
) -> Finding:
    """A finding whose evidence is one entry."""
    lead = Link(
        address.label if line is None else tr("{0}, line {1}").format(address.label, line), Entry(address, line)
    )
    finding = Finding(code, severity, fields, evidence=(lead,))
    if isinstance(address, StoreAddress):
        return replace(finding, namespace=address.namespace, key=address.key)
    return replace(
        finding, thread_id=address.thread_id if isinstance(address, StateAddress) else None, path=address.path
    )


def from_source(fault: SourceFault) -> Finding:
    """A source's own fault, with links to the item and the thread that it names."""
    links = leads_to([StoreAddress(fault.namespace, fault.key)] if fault.namespace and fault.key else [])
    if fault.thread_id:
        links += (Link(tr("The thread"), None, Moment(fault.thread_id)),)
    where = fault.thread_id, fault.namespace, fault.key
    return Finding(fault.code, fault.severity, {}, *where, evidence=links, detail=fault.detail, source_fault=fault)
