"""The Store records that tools gave back. The Store keeps no trace of a read, but a thread keeps each result."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from itertools import chain, islice
from typing import Any

from inspector.analysis.writes.calls import read_calls, without_notice
from inspector.analysis.writes.records.activity import Actor, call_runs, report_of
from inspector.analysis.writes.records.fingerprints import TELLING_LETTERS, leaves, looks_generated, phrases, words_of
from inspector.analysis.writes.records.stored import Record, is_record
from inspector.analysis.writes.thread_index import ThreadIndex
from inspector.analysis.writes.tree import CheckpointTree
from inspector.formats.plain import pretty_json
from inspector.model.address import StoreAddress
from inspector.model.blame import Reader
from inspector.model.context import RecalledItem
from inspector.model.messages import ToolCall
from inspector.model.ownership import Ownership
from inspector.model.progress import track
from inspector.model.store import Item, ItemQuery
from inspector.model.threads import ThreadLog
from inspector.sources.opened import Sources
from inspector.sources.protocols import Store

_NOT_RECALLING = ("ls", "glob", "grep", "read_file", "execute", "task", "write_todos")
_TOKEN = re.compile(r"\w(?:[\w.-]*\w)?")
# An item as a search tool prints it, in JSON or as Python's `repr`.
_PRINTED_ITEM = re.compile(r"""namespace["']?[:=] ?[\[(]([^\])]{1,500})[\])], ?["']?key["']?[:=] ?["']([^"']{1,500})""")
_LABEL = re.compile(r"""["']([^"']+)["']""")
_MOST_KEYS = 500
_MOST_SCANNED = 20_000
_FULL_ACTOR = 100


class ToolResult:
    """What one successful call gave back, and when."""

    def __init__(self, call: ToolCall, text: str, at: datetime | None, checkpoint_id: str) -> None:
        self.call, self.text, self.at, self.checkpoint_id = call, without_notice(text), at, checkpoint_id
        self._arguments = [text for _, text in leaves(dict(call.args))]
        self.may_recall = call.name not in _NOT_RECALLING and not report_of(self.text, self._arguments)

    @cached_property
    def printed(self) -> dict[StoreAddress, Any]:
        """The items that it names in full, with their values if it is JSON."""
        printed: dict[StoreAddress, Any] = dict.fromkeys(printed_items(self.text))
        with suppress(ValueError, TypeError, KeyError, RecursionError):
            for it in json.loads(self.text) if printed else ():
                printed[StoreAddress(tuple(it["namespace"]), it["key"])] = it["value"]
        return printed

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(filter(looks_generated, _TOKEN.findall(self.text)))

    @cached_property
    def _words(self) -> str:
        return _spaced(self.text.replace("\\n", " "))

    def quotes(self, text: str) -> bool:
        return _spaced(text) in self._words or json.dumps(text)[1:-1] in self.text

    def recalled(self, record: Record) -> RecalledItem | None:
        """The record as this result shows it, if it does."""
        address, item = record.address, record.item
        main = max((text for _, text in leaves(item.value) if not looks_generated(text)), key=len, default="")
        is_quoted = sum(map(len, words_of(main))) >= TELLING_LETTERS and self.quotes(main)
        is_newer = self.at is not None and record.start > self.at.timestamp()
        if (value := self.printed.get(address)) is not None:
            return RecalledItem(address, pretty_json(value), stale=value != item.value)
        if address in self.printed or (not self.printed and item.key in self.keys):
            if item.key in self._arguments and not (is_quoted or is_newer):
                return None  # It only repeats the key that it was given.
            lines = [line for line in self.text.splitlines() if item.key in line]
            return RecalledItem(address, "\n".join(lines), stale=is_newer and not self.quotes(main))
        if is_quoted and not (self.printed or is_newer or any(_spaced(main) in _spaced(it) for it in self._arguments)):
            return RecalledItem(address, main, certain=False)
        return None


def printed_items(result: str) -> tuple[StoreAddress, ...]:
    """The items that a search tool's result names by namespace and key."""
    return tuple(StoreAddress(tuple(_LABEL.findall(labels)), key) for labels, key in _PRINTED_ITEM.findall(result))


def tool_results(log: ThreadLog) -> Iterator[ToolResult]:
    """Those that may hold records, oldest first."""
    tree = CheckpointTree(log)
    for _, run in call_runs(read_calls(tree)):
        shown = (tree.after(run.checkpoint, run.task) if run.task else None) or run.checkpoint
        result = ToolResult(run.ran, run.text, shown.created_at, shown.checkpoint_id)
        if result.may_recall:
            yield result


def recalled_items(
    store: Store, results: Sequence[ToolResult], owners: Ownership, user: str | None
) -> list[tuple[RecalledItem, ...]]:
    """For each result, the records in it. `user` is the thread's."""
    keys = dict.fromkeys(key for it in reversed(results) for key in ([at.key for at in it.printed] or it.keys))
    named = _records(store.items(ItemQuery(keys=tuple(islice(keys, _MOST_KEYS))), limit=_MOST_SCANNED) if keys else ())
    by_key: dict[str, list[Record]] = defaultdict(list)
    for record in named:
        by_key[record.item.key].append(record)
    by_phrase: Mapping[int, list[Record]] | None = None
    found = []
    for result in track(results):
        items = {address: _printed(store, result, address) for address in result.printed}
        candidates = [] if items else [it for key in sorted(result.keys & by_key.keys()) for it in by_key[key]]
        if not items and not candidates:
            by_phrase = _by_phrase(store, owners, user) if by_phrase is None else by_phrase
            candidates = list(dict.fromkeys(it for phrase in phrases(result.text) for it in by_phrase.get(phrase, ())))
        rivals: dict[str, list[RecalledItem]] = defaultdict(list)
        for record in candidates:
            if (item := result.recalled(record)) and _may_reach(owners, user, record.address):
                rivals[item.address.key if item.certain else item.text].append(item)
        # A copy in another namespace has the same key and words, and then neither is known to be the one.
        items |= {alike[0].address: alike[0] for alike in rivals.values() if len(alike) == 1}
        found.append(tuple(sorted(filter(None, items.values()), key=lambda it: _place_in(result.text, it))))
    return found


def record_readers(sources: Sources, item: Item, get_owners: Callable[[], Ownership]) -> list[Reader]:
    """The threads whose tools gave this record back, each with its last such call. Only likely threads are read."""
    index, record = sources.keep(ThreadIndex), Record(item)

    def may_show(actor: Actor) -> bool:
        is_full = max(len(actor.tokens), len(actor.phrases)) >= _FULL_ACTOR
        return is_full or record.key in actor.tokens or not record.phrases.isdisjoint(actor.phrases)

    likely = {
        name
        for name, facts in index.facts().items()
        if any(actor.role == "call" and not actor.reports and may_show(actor) for actor in facts.activity.actors)
    }
    readers, owners = [], get_owners() if likely else Ownership()
    for log in track(index.logs([it for it in index.threads() if it.thread_id in likely])):
        reachable = _may_reach(owners, owners.user_of_thread(log.thread_id), record.address)
        results = (it for it in tool_results(log) if reachable or record.address in it.printed)
        if shown := [(result, found) for result in results if (found := result.recalled(record))]:
            last, certain = shown[-1][0], any(found.certain for _, found in shown)
            where = last.at, last.call.id, last.checkpoint_id
            readers.append(Reader(log.thread_id, "recall", certain, *where, len(shown), last.call.name))
    return readers


def _printed(store: Store, result: ToolResult, address: StoreAddress) -> RecalledItem | None:
    if item := store.get(address.namespace, address.key):
        return result.recalled(Record(item))
    value = result.printed[address]
    return RecalledItem(address, "" if value is None else pretty_json(value), stale=True, deleted=True)


def _may_reach(owners: Ownership, user: str | None, address: StoreAddress) -> bool:
    return user is None or owners.user_of_namespace(address.namespace) in (None, user)


def _by_phrase(store: Store, owners: Ownership, user: str | None) -> Mapping[int, list[Record]]:
    """The user's records come first, since only so many are read."""
    own = [namespace for namespace, owner in owners.namespaces.items() if owner.user == user]
    others = (it for it in store.items(ItemQuery()) if not user or it.namespace not in own)
    items = chain(*(store.items(ItemQuery(namespace, exact=True)) for namespace in own), others)
    by_phrase: dict[int, list[Record]] = defaultdict(list)
    for record in _records(islice(items, _MOST_SCANNED)):
        for phrase in record.phrases:
            by_phrase[phrase].append(record)
    return by_phrase


def _records(items: Iterable[Item]) -> Iterator[Record]:
    return (Record(item) for item in track(items) if is_record(item))


def _place_in(result: str, item: RecalledItem) -> int:
    return result.find(item.address.key if item.certain else item.text)


def _spaced(text: str) -> str:
    return f" {' '.join(words_of(text))} "
