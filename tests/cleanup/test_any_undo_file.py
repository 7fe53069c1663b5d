"""A spoiled undo file is refused by name or undoes what it should, and the rest of the History still shows."""

import random
import shutil
from contextlib import suppress

import pytest

from inspector.api.cleanup import history
from inspector.cleanup import undo_file
from inspector.cleanup.undo_file import UndoFile, undo_path
from inspector.model.cleanup import Expired
from inspector.model.errors import InspectorError
from tests.cleanup.stores import delete, dump
from tests.support.mutating import ROUNDS, mutated, reshaped
from tests.support.reading import opened

ODDITIES = (None, "", "\0", "store", "threads", "erase", "edit", "2001-01-01", 0, -1, 2**63, 1e300, b"\xff", [], {})


class Purged:
    """A Store after a purge in two batches, which every attempt starts from."""

    def __init__(self, bench):
        for key in "abc":
            bench.put("n", key, expires_in=-5)
        bench.put("n", "kept")
        self.source, self.before = bench.source, bench.dump()
        self.sources = opened(bench.source)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("inspector.cleanup.deleting.ITEMS_PER_BATCH", 2)
            self.id = delete(self.sources, Expired()).undo_id
        self.path, self.whole = undo_path(self.id), undo_path(self.id).read_bytes()
        with UndoFile.open(self.id) as undo:
            self.frames = [[frame.kind, frame.amount, undo.load(frame)] for frame in undo.frames]
        shutil.copyfile(self.source, self.source + ".purged")

    def framed(self, frames):
        return self.whole.partition(b"\n")[0] + b"\n" + b"".join(undo_file._framed(*frame) for frame in frames)

    def attempt(self, data, renew=False):
        """The tables after an undo that reported no error."""
        self.path.write_bytes(data)
        listed = history.list_changes(self.sources)
        assert all(change.summary and change.status for change in listed.changes)
        assert all(self.id in problem for problem in listed.problems)
        with suppress(InspectorError):
            history.preview_undo(self.sources, self.id)
            try:
                history.undo(self.sources, self.id, renew, same_database=True)
                return dump(self.source)
            finally:
                shutil.copyfile(self.source + ".purged", self.source)
        return None


@pytest.fixture
def purged(sqlite_bench):
    purged = Purged(sqlite_bench)
    yield purged
    purged.sources.close()


def test_spoiled_bytes_never_pass_for_a_whole_undo(purged):
    chance = random.Random(ROUNDS)
    with UndoFile.open(purged.id) as undo:
        heads = [frame.start - 17 for frame in undo.frames]  # No checksum covers these.
    changes = [(head, kind) for head in heads for kind in b"HPBCU\0"] + [(head + 4, 7) for head in heads]
    for at, byte in changes:
        assert purged.attempt(purged.whole[:at] + bytes([byte]) + purged.whole[at + 1 :]) in (None, purged.before), at
    for _ in range(ROUNDS // 30):
        data = mutated(chance, [purged.whole])
        assert purged.attempt(data) in (None, purged.before), data


def test_intact_frames_of_the_wrong_shape(purged):
    chance = random.Random(ROUNDS)
    assert purged.attempt(purged.framed(purged.frames)) == purged.before
    for _ in range(ROUNDS // 20):
        frames = [*map(list, purged.frames), [b"U", 1, [["n", "a"]]]]
        frame = chance.choice([frame for frame in frames if frame[2]])
        frame[2] = reshaped(chance, frame[2], ODDITIES)
        after = purged.attempt(purged.framed(frames), renew=True)
        assert after is None or any("kept" in row for row in after["store"])


@pytest.mark.parametrize("minutes", ["long", 1e300])
def test_an_item_with_an_impossible_ttl_is_renewed_for_a_day(sqlite_bench, minutes):
    sqlite_bench.put("n", "k", expires_in=-5)
    sqlite_bench.sql("UPDATE store SET ttl_minutes = ?", minutes)
    with opened(sqlite_bench.source) as sources:
        history.undo(sources, delete(sources, Expired()).undo_id, renew=True)
    assert sqlite_bench.sql("SELECT round(julianday(expires_at) - julianday('now')) FROM store") == [(1,)]
