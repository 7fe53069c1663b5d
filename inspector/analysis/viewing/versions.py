"""One version of an entry, from whichever place holds it."""

import hashlib
import json
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from inspector.analysis.steps import step_number
from inspector.analysis.viewing.display import TEXT_BYTES, decoded, kind_of, pretty_printed
from inspector.analysis.viewing.highlight import JSON, language_of
from inspector.formats.plain import pretty_json
from inspector.model.address import DiskAddress, StateAddress, StoreAddress
from inspector.model.content import About, Excerpt
from inspector.model.errors import NotFoundError, SourceError
from inspector.model.files import Snapshot
from inspector.model.language import tr
from inspector.model.secrets import mask_values
from inspector.model.store import Item, visible_namespace
from inspector.model.subjects import Given, Moment, Side
from inspector.model.text import visible_name
from inspector.sources.opened import Sources


@dataclass(frozen=True)
class LoadedVersion:
    """`data` is None if there are no bytes, and only their start if `about.size` is larger.

    `value` is the stored JSON of a Store item. With `is_value`, that is all that the entry has.
    """

    about: About
    data: bytes | None = None
    value: bytes | None = None
    is_value: bool = False

    @property
    def is_known(self) -> bool:
        return self.about.kind not in ("unknown", "unreadable")

    @property
    def is_whole(self) -> bool:
        return self.data is None or len(self.data) == self.about.size

    @property
    def language(self) -> str:
        return JSON if self.is_value or self.about.kind == "json" else language_of(self.about.path)

    @cached_property
    def readable(self) -> bytes:
        """A value is stored on one line, which is no way to read or compare it."""
        data = self.data or b""
        pretty = pretty_printed(decoded(data)[0]) if self.is_value and len(data) <= TEXT_BYTES else None
        return pretty.encode(errors="surrogateescape") if pretty else data

    def masked_value(self, text: str) -> str:
        """Secrets that only a value's structure gives away, masked with every line kept in its place."""
        if not self.is_value:
            return text
        try:
            value = json.loads(text)
            plain, masked = pretty_json(value), pretty_json(mask_values(value))
        except (ValueError, RecursionError):
            return text
        if plain == masked:
            return text
        return masked + "\n" + " \n" * (text.count("\n") - masked.count("\n") - 1)


def load(sources: Sources, side: Side, limit: int | None = None) -> LoadedVersion:
    """`limit` spares reading all of a huge file from disk."""
    if isinstance(side, Given):
        return load_given(side)
    if isinstance(side, StateAddress):
        return _load_state(sources, side)
    if isinstance(side, StoreAddress):
        return _load_item(sources, side)
    return _load_disk(sources, side, limit)


def load_given(given: Given) -> LoadedVersion:
    certainty, data = given.version.certainty, given.version.data
    place = given.address.place if given.address else None
    note = given.note or (tr("rebuilt from earlier writes") if certainty == "rebuilt" else "")
    about = About(place, given.path, "absent", note, rebuilt=certainty == "rebuilt")
    if certainty == "unknown":
        return LoadedVersion(replace(about, kind="unknown", problem=tr("Nothing records what this version held.")))
    if data is None:
        return _absent(about, tr("It doesn't exist at this point."))
    return _holding(about, data, given.size if isinstance(given, Excerpt) else None)


def snapshot_at(sources: Sources, moment: Moment) -> Snapshot:
    """Its `step` is the one that the timeline and Steps show."""
    checkpoints = sources.need_checkpoints()

    def read() -> Snapshot:
        snapshot = checkpoints.files(moment.thread_id, moment.checkpoint_id)
        if not snapshot.nested:
            return snapshot
        log = checkpoints.log(moment.thread_id)
        return replace(snapshot, step=step_number(log, log.checkpoint(snapshot.checkpoint_id)))

    return sources.cache.get(("snapshot", moment), checkpoints.stamp(), read)


def moment_note(moment: Moment, snapshot: Snapshot) -> str:
    if moment.checkpoint_id is None:
        return tr("now")
    return (
        tr("checkpoint {0}").format(snapshot.checkpoint_id)
        if snapshot.step is None
        else tr("step {0}").format(snapshot.step)
    )


def sha256_of(loaded: LoadedVersion) -> str | None:
    return hashlib.sha256(loaded.data).hexdigest() if loaded.data is not None and loaded.is_whole else None


def _load_state(sources: Sources, address: StateAddress) -> LoadedVersion:
    moment = Moment(address.thread_id, address.checkpoint_id)
    snapshot = snapshot_at(sources, moment)
    facts = ((tr("Thread"), visible_name(address.thread_id)), (tr("Checkpoint"), snapshot.checkpoint_id))
    about = About("state", address.path, "absent", moment_note(moment, snapshot), facts=facts)
    file = snapshot.files.get(address.path)
    if file is None and snapshot.problems:
        problem = tr("It isn't in the part of the thread that can be read. {0}").format(snapshot.problems[0].message)
        return LoadedVersion(replace(about, kind="unknown", problem=problem))
    if file is None:
        return _absent(about, tr("The thread has no such file at this point."))
    return _unreadable(about, file.problem) if file.problem else _holding(about, file.data)


def _load_item(sources: Sources, address: StoreAddress) -> LoadedVersion:
    store = sources.need_store()
    item = store.get(address.namespace, address.key)
    about = About("store", address.key, "absent", tr("{0} · now").format(visible_namespace(address.namespace)))
    if item is None:
        return _absent(about, tr("The Store has no such item now."))
    about = replace(about, is_item=True, expired=item.expired, facts=_item_facts(item, store.has_ttl))
    if problem := item.problem or (item.file and item.file.problem):
        return replace(_unreadable(about, problem), value=None if item.unread else item.raw)
    if item.file:
        return replace(_holding(about, item.file.data), value=item.raw)
    return LoadedVersion(replace(about, kind="json", size=len(item.raw)), item.raw, item.raw, is_value=True)


def _item_facts(item: Item, has_ttl: bool) -> tuple[tuple[str, str], ...]:
    facts = [(tr("Namespace"), visible_namespace(item.namespace, " › ")), (tr("Key"), visible_name(item.key))]
    facts += [
        (name, _time(at)) for name, at in ((tr("Created"), item.created_at), (tr("Updated"), item.updated_at)) if at
    ]
    if item.expires_at:
        facts.append((tr("Expired") if item.expired else tr("Expires"), _time(item.expires_at)))
    if item.ttl_minutes is not None:
        facts.append(("TTL", _duration(item.ttl_minutes)))
    elif not item.expires_at:
        facts.append(("TTL", tr("none: it never expires") if has_ttl else tr("not told by this Store")))
    return tuple(facts)


def _load_disk(sources: Sources, address: DiskAddress, limit: int | None) -> LoadedVersion:
    workspace = sources.workspace(address.root)
    about = About("disk", address.path, "absent", tr("{0} · now").format(workspace.label))
    entry = workspace.entry(address.path)
    facts = [(tr("Workspace"), address.root)]
    if entry and entry.modified_at:
        facts.append((tr("Modified"), _time(entry.modified_at)))
    if entry and entry.link_target:
        facts.append((tr("Links to"), entry.link_target))
    about = replace(about, facts=tuple(facts))
    try:
        data = workspace.read(address.path, limit)
    except NotFoundError:
        if entry and entry.link_target:
            return _unreadable(about, tr("It links to {0}, which doesn't exist.").format(entry.link_target))
        return _absent(about, tr("The workspace has no such file now."))
    except SourceError as error:
        return _unreadable(about, str(error))
    cut_short = entry is not None and len(data) == limit
    return _holding(about, data, max(entry.size, len(data)) if entry and cut_short else None)


def _holding(about: About, data: bytes, size: int | None = None) -> LoadedVersion:
    return LoadedVersion(replace(about, kind=kind_of(about.path, data), size=size or len(data)), data)


def _absent(about: About, problem: str) -> LoadedVersion:
    return LoadedVersion(replace(about, problem=problem))


def _unreadable(about: About, problem: str) -> LoadedVersion:
    return LoadedVersion(replace(about, kind="unreadable", problem=problem))


def _time(at: datetime) -> str:
    try:
        at = at.astimezone()
    except (OverflowError, ValueError, OSError):  # A time at the very end of the calendar has no local form.
        return at.isoformat()
    return at.replace(tzinfo=None).isoformat(" ", "seconds")


def _duration(minutes: float) -> str:
    if minutes % 60:
        count, one, many = minutes, tr("1 minute"), tr("{0:g} minutes")
    elif minutes % 1440:
        count, one, many = minutes / 60, tr("1 hour"), tr("{0:g} hours")
    else:
        count, one, many = minutes / 1440, tr("1 day"), tr("{0:g} days")
    return one if count == 1 else many.format(count)
