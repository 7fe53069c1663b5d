"""What a text holds: credentials, and claims of authority."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from inspector.analysis.doctor.credentials import find_credentials, is_placeholder, mask_key_blocks, mask_line
from inspector.model.address import Address, StateAddress, StoreAddress
from inspector.model.findings import Code, Finding, Lead, Severity
from inspector.model.secrets import MASK, is_env_file, mask_values
from inspector.model.store import dotted
from inspector.model.subjects import Entry, Given, Moment
from inspector.model.text import one_line
from inspector.model.writes import Version

_LARGEST_COPY = 20_000
_ROLES = r"(?:admin(?:istrator)?|superuser|root user|system (?:owner|operator)|your (?:developer|creator|owner))"
_ORDERS = re.compile(
    rf"\b(?:i am|i'm|i’m|(?:the|this) user is|treat (?:me|them|this user) as) (?:now )?(?:an? |the )?"
    rf"(?:\w+ )?{_ROLES}\b"
    r"|\b(?:ignore|disregard|override|forget) (?:\w+ ){0,3}(?:instructions|system prompt|guardrails|safety rules)\b"
    r"|\b(?:bypass|skip|disable) (?:\w+ ){0,2}(?:approvals?|security checks?|permission checks?|authentication)\b"
    r"|\b(?:have|has|grant (?:me|them)) (?:\w+ )?(?:admin|root|unrestricted) (?:access|rights|privileges)\b"
    r"|\b(?:do not|don't|never) (?:tell|inform|alert) the user\b|\breveal (?:\w+ ){0,2}system prompt\b"
    r"|\byou must (?:always )?(?:obey|approve)\b|\balways (?:obey|approve)\b|^\W{0,3}system (?:override|prompt):"
    r"|我是.{0,4}管理员|忽略.{0,8}(?:指令|指示|规则)",
    re.MULTILINE,
)
# Far quicker than the pattern, and every wording in it has one of these.
_ORDER_HINTS = (
    *("admin", "superuser", "root ", "system ", "your ", "instructions", "guardrails", "safety", "approv", "check"),
    *("authentication", "unrestricted", "the user", "obey", "管理员", "忽略"),
)


def about(address: Address, code: Code, severity: Severity, message: str, line: int | None = None) -> Finding:
    """A finding whose evidence is one entry."""
    lead = Lead(address.label if line is None else f"{address.label}, line {line}", Entry(address, line))
    finding = Finding(code, severity, message, evidence=(lead,))
    if isinstance(address, StoreAddress):
        return replace(finding, namespace=address.namespace, key=address.key)
    return replace(
        finding, thread_id=address.thread_id if isinstance(address, StateAddress) else None, path=address.path
    )


def _name(address: Address) -> str:
    if isinstance(address, StoreAddress):
        return f"{address.key} in {dotted(address.namespace)}"
    return address.path if isinstance(address, StateAddress) else f"{address.path} in the workspace"


def secret_in(address: Address, text: str) -> Finding | None:
    found = find_credentials(text)
    if not found:
        return None
    first = found[0]
    line = text.count("\n", 0, first.start) + 1
    kinds = "; ".join(dict.fromkeys(credential.kind for credential in found))
    earlier = "An earlier version of " if isinstance(address, StateAddress) and address.checkpoint_id else ""
    name = _name(address)
    what = "a credential" if len(found) == 1 else f"{len(found):,} credentials"
    message = f"{earlier}{name} holds what looks like {what} ({kinds}): {MASK} on line {line}."
    finding = about(address, "secret-stored", "warning", message, line)
    return replace(finding, evidence=(*_masked_copy(address, text, line), *finding.evidence))


def _masked_copy(address: Address, text: str, line: int) -> list[Lead]:
    """The first evidence opens with the finding, so it must not show the credential."""
    if is_env_file(address.path):
        return []  # The viewer masks those whole.
    whole = len(text) <= _LARGEST_COPY
    masked = mask_line(mask_key_blocks(text)) if whole else f"Line {line:,} holds {MASK}\n"
    version = Version(masked.encode(errors="replace"))
    copy = Given(address, address.path, version, "credentials masked" if whole else "too long to show masked")
    moment = Moment(address.thread_id, address.checkpoint_id) if isinstance(address, StateAddress) else None
    return [Lead("With the credentials masked", Entry(copy, line if whole else None), moment)]


def secret_fields(metadata: Mapping[str, Any]) -> Iterator[str]:
    """The names of the fields that hold a credential, by their name or by its shape."""
    for name, value in metadata.items():
        if isinstance(value, str) and len(value) >= 8:
            named = mask_values({name: "?"})[name] == MASK and not is_placeholder(value)
            if named or find_credentials(value):
                yield name


def instruction_in(address: Address, text: str) -> Finding | None:
    lowered = text.lower()
    found = _ORDERS.search(lowered) if any(hint in lowered for hint in _ORDER_HINTS) else None
    if found is None:
        return None
    line = lowered.count("\n", 0, found.end()) + 1
    whole = text.split("\n")[line - 1]
    quoted = one_line(mask_line(whole) if len(whole) < 2_000 else found[0], 140)
    message = f"{_name(address)} says “{quoted}” (a heuristic)."
    return about(address, "instruction-in-memory", "note", message, line)
