"""What there is to clean up, and the rules saved for doing so."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from inspector.model.cleanup import Action
from inspector.model.cleanup_rule import CleanupRule
from inspector.model.errors import SourceError
from inspector.model.expiry import Amount, Availability, ExpiryOverview, Lifetimes
from inspector.model.horizons import BUCKETS, HORIZONS, SOON
from inspector.model.language import tr
from inspector.model.progress import track
from inspector.model.store import Namespace, dotted, is_within
from inspector.settings.cleanup import load_settings, save_settings
from inspector.sources.opened import Sources
from inspector.sources.writable.opening import writable_checkpoints, writable_store

# Items expire with no write to the database, so counts go stale by themselves.
_KEPT_SECONDS = 30
_CHILDREN_SHOWN = 1_000
_SOON_END = list(HORIZONS).index(SOON) + 2

_Buckets = list[tuple[Namespace, list[int]]]


def availability(sources: Sources) -> Availability:
    def reason(check: Callable[[Sources, Action], object]) -> str | None:
        try:
            check(sources, "delete")
        except SourceError as error:
            return str(error)
        return None

    return Availability(reason(writable_store), reason(writable_checkpoints))


def expiry_overview(sources: Sources, under: Namespace = (), containing: str = "") -> ExpiryOverview:
    """A row for each label below `under`.

    With a filter, the rows are instead the namespaces that fit it, at any depth.
    """
    target, store = writable_store(sources), sources.need_store()
    stamp = store.stamp(), time.monotonic() // _KEPT_SECONDS
    kept: list[tuple[_Buckets, list[Namespace]]] = sources.cache.get("expiry", stamp, list)
    if not kept:
        counted = list(track(store.expiry_buckets(), tr("Counting namespaces")))
        kept.append((counted, [orphan.namespace for orphan in store.orphaned_vectors()]))
    within = [row for row in kept[0][0] if is_within(row[0], under)]
    children: dict[Namespace, _Buckets] = {}
    wanted = containing.casefold()
    for row in within:
        if (listed := _listed_as(row[0], under, wanted)) is not None:
            children.setdefault(listed, []).append(row)
    shown = sorted(children)
    if len(shown) > _CHILDREN_SHOWN:
        shown.sort(key=lambda namespace: -sum(buckets[0] for _, buckets in children[namespace]))
    return ExpiryOverview(
        database=target.name,
        has_ttl=store.has_ttl,
        total=_lifetimes(under, within),
        children=tuple(_lifetimes(namespace, children[namespace]) for namespace in shown[:_CHILDREN_SHOWN]),
        schedule=tuple(_summed(buckets for _, buckets in within)[: BUCKETS - 1]),
        orphans=sum(is_within(namespace, under) for namespace in kept[0][1]),
        left_out=max(0, len(shown) - _CHILDREN_SHOWN),
    )


def saved_rules(sources: Sources) -> tuple[CleanupRule, ...]:
    """Those saved for this Store, and then those of the connection."""
    own = load_settings().rules.get(writable_store(sources).identity, ())
    return tuple(dict.fromkeys((*own, *sources.connection.cleanup_rules)))


def save_rules(sources: Sources, rules: Sequence[CleanupRule]) -> None:
    """Replaces those saved for this Store. The connection's own are changed in its settings."""
    settings, store = load_settings(), writable_store(sources).identity
    own = tuple(rule for rule in dict.fromkeys(rules) if rule not in sources.connection.cleanup_rules)
    save_settings(replace(settings, rules={**settings.rules, store: own}))


def _listed_as(namespace: Namespace, under: Namespace, wanted: str) -> Namespace | None:
    """The row that counts this namespace: its highest ancestor below `under` whose dotted name holds `wanted`."""
    if not wanted:
        return namespace[: len(under) + 1]
    # A match may begin in `under`, as a pasted name does, but one that ends there would fit every row.
    start = max(0, len(dotted(under).casefold()) - len(wanted) + 1)
    if wanted not in dotted(namespace).casefold()[start:]:
        return None
    ancestors = (namespace[:depth] for depth in range(len(under) + 1, len(namespace) + 1))
    return next(it for it in ancestors if wanted in dotted(it).casefold()[start:])


def _summed(rows: Iterable[list[int]]) -> list[int]:
    return [*map(sum, zip([0] * 2 * BUCKETS, *rows, strict=True))]


def _lifetimes(namespace: Namespace, rows: _Buckets) -> Lifetimes:
    totals = rows[0][1] if len(rows) == 1 else _summed(buckets for _, buckets in rows)

    def amount(start: int, end: int) -> Amount:
        return Amount(sum(totals[start:end]), sum(totals[BUCKETS + start : BUCKETS + end]))

    amounts = amount(0, 1), amount(1, _SOON_END), amount(_SOON_END, BUCKETS - 1), amount(BUCKETS - 1, BUCKETS)
    return Lifetimes(namespace, *amounts, any(len(row[0]) > len(namespace) for row in rows))
