"""A replay's writes beside the recorded ones."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from inspector.model.address import Address, StateAddress
from inspector.model.language import tr
from inspector.model.run.events import Pair
from inspector.model.writes import Write
from inspector.sandbox.planning.replays import GIVEN, evicted_name, stand_in_id


def pair_up(originals: Sequence[Write], replayed: Sequence[Write]) -> tuple[Pair, ...]:
    waiting: dict[object, list[Write]] = defaultdict(list)
    for write in replayed:
        waiting[_identity(write)].append(write)
    pairs = []
    for original in originals:
        same = waiting[_identity(original)]
        again = same.pop(0) if same else None
        pairs.append(Pair(original, again, _moved(original, again) if again else None))
    left = {id(write) for writes in waiting.values() for write in writes}
    return (*pairs, *(Pair(None, write, None) for write in replayed if id(write) in left))


def differences(pairs: Sequence[Pair]) -> Iterator[str]:
    """Where the replay wasn't the original over again, for other reasons than its routes."""
    both = [(pair.original, pair.replayed) for pair in pairs if pair.original and pair.replayed]
    if changed := [(first, again) for first, again in both if first.outcome != again.outcome]:
        first, again = changed[0]
        ended = {"ok": tr("succeeded"), "error": tr("failed"), "refused": tr("refused"), "not_run": tr("not run")}
        yield (
            tr(
                "{0} of the calls ended otherwise than recorded, such as {1} {2} ({3}, now {4});"
                " the data, routes or deepagents release may differ."
            ).format(len(changed), first.tool, first.path, ended[first.outcome], ended[again.outcome])
        )
    if left := [pair.original for pair in pairs if pair.original and not pair.replayed]:
        yield tr("{0} of the recorded writes didn't happen again, such as the one to {1}.").format(
            len(left), left[0].path
        )


def _identity(write: Write) -> object:
    if write.origin in GIVEN:
        return "given", write.path
    if write.origin == "eviction":
        return "evicted", evicted_name(write)
    return stand_in_id(write) if write.origin == "subagent" else write.tool_call_id


def _moved(original: Write, again: Write) -> bool | None:
    if original.backend is None or again.backend is None:
        return None
    if original.backend != again.backend:
        return True
    if original.address is None or again.address is None:
        return None
    if original.tool == "delete":  # One side may name a folder, and the other a file in it.
        return _container(original.address) != _container(again.address)
    if isinstance(original.address, StateAddress):
        return original.address.path != again.address.path
    return original.address != again.address


def _container(address: Address) -> object:
    return getattr(address, "namespace", None), getattr(address, "root", None)
