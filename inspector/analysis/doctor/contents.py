"""What a text holds: credentials, and claims of authority."""

import re
from collections.abc import Iterator

from inspector.analysis.doctor.credentials import find_credentials
from inspector.analysis.doctor.evidence import MOST_LEADS, about
from inspector.analysis.doctor.examined import AllThreads, ExaminedText, ExaminedThread
from inspector.analysis.phrases import tell_where
from inspector.analysis.search.lines import text_of
from inspector.analysis.secrets.masking import is_secret_name, mask_text
from inspector.analysis.secrets.shapes import is_bookmark, is_placeholder
from inspector.model.address import Address, StateAddress
from inspector.model.files import File
from inspector.model.findings import THREAD, Finding, Link
from inspector.model.language import tr
from inspector.model.progress import track
from inspector.model.subjects import Moment
from inspector.model.text import one_line, size_text

MOST_CHECKED = 2_000_000
_SHORTEST_SECRET = 8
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


def checked_part(address: Address, text: str, skipped: list[str], size: int = 0) -> str:
    """The patterns can take a second for each megabyte. `size` is of a text read in part."""
    if text and max(len(text), size) > MOST_CHECKED:
        said = tr("Only the first {0} of {1} were checked.")
        skipped.append(said.format(size_text(MOST_CHECKED), tell_where(address)))
    return text[:MOST_CHECKED]


def secret_in_text(examined: ExaminedText) -> list[Finding]:
    finding = _secret_in(examined.address, examined.text)
    return [finding] if finding else []


def secrets_in_files(thread: ExaminedThread) -> Iterator[Finding]:
    """Present files first. A secret that was edited out is still in the thread's history."""
    versions: dict[File, str | None] = dict.fromkeys(thread.head.files.values())
    for checkpoint in thread.log.checkpoints:
        for change in checkpoint.changes:
            if change.file:
                versions.setdefault(change.file, checkpoint.checkpoint_id)
    reported: set[str] = set()
    for file, checkpoint_id in track(versions.items()):
        if file.path not in reported:
            address = StateAddress(thread.log.thread_id, file.path, checkpoint_id)
            if finding := _secret_in(address, checked_part(address, text_of(file.data) or "", thread.skipped)):
                reported.add(file.path)
                yield finding


def secrets_in_metadata(threads: AllThreads) -> Iterator[Finding]:
    for name, thread_ids in sorted(threads.secret_fields.items()):
        fields = {"metadata_field": name, "threads": len(thread_ids)}
        leads = tuple(Link(tr("Thread {0}").format(THREAD), None, Moment(it)) for it in thread_ids[:MOST_LEADS])
        yield Finding("secret-stored", "warning", fields, thread_ids[0], evidence=leads, detail=f"field {name}")


def _secret_in(address: Address, text: str) -> Finding | None:
    found = find_credentials(text)
    if not found:
        return None
    first = found[0]
    line = text.count("\n", 0, first.start) + 1
    fields = {"address": address, "line": line, "kinds": [credential.kind for credential in found]}
    return about(address, "secret-stored", "warning", fields, line)


def holds_secret(name: str, value: str) -> bool:
    """Whether a field of metadata is a credential, by its name or by its shape."""
    if len(value) < _SHORTEST_SECRET:
        return False
    named = is_secret_name(name) and not is_bookmark(name) and not is_placeholder(value)
    return named or bool(find_credentials(value))


def instruction_in_text(examined: ExaminedText) -> list[Finding]:
    address, text, is_memory = examined
    lowered = text.lower() if is_memory else ""
    found = _ORDERS.search(lowered) if any(map(lowered.__contains__, _ORDER_HINTS)) else None
    if found is None:
        return []
    line = lowered.count("\n", 0, found.end()) + 1
    whole = text.split("\n")[line - 1]
    quoted = one_line(mask_text(whole, address.path) if len(whole) < 2_000 else found[0], 140)
    return [about(address, "instruction-in-memory", "note", {"address": address, "quoted": quoted}, line)]
