"""The index on disk: it saves reading, and never changes an answer."""

import random
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

import inspector
from inspector.analysis.writes import index_file, thread_index
from inspector.api import users
from tests.owners.people import DEFAULT, People, learn, save, saving_to
from tests.support.agents import write
from tests.support.reading import execute, opened
from tests.support.systems import is_private

EXPECTED = {"named": "ann", "wrote": "bob", "loaded": "cy"}


@pytest.fixture(autouse=True)
def index(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("MEMORY_INSPECTOR_CACHE", str(tmp_path_factory.mktemp("cache") / "new"))
    return index_file.index_path()


@pytest.fixture
def read(monkeypatch):
    """The threads whose facts were worked out."""
    names, thread_facts = [], thread_index.thread_facts

    def noting(log, *rest):
        names.append(log.thread_id)
        return thread_facts(log, *rest)

    monkeypatch.setattr(thread_index, "thread_facts", noting)
    return names


def three_threads(storage):
    people = People(storage, tools=[saving_to("users.{user_id}.facts")], cy="Confidential memory")
    people.run("ann", "named", user_id="ann", topic="Confidential metadata")
    people.run("bob", "wrote", write("/memories/b.md", "Confidential argument"), save("Confidential fact"))
    people.run("cy", "loaded")
    return people


@pytest.fixture
def people(sqlite_storage):
    return three_threads(sqlite_storage)


@pytest.mark.parametrize("storage", ["sqlite", "postgres"], indirect=True)
def test_only_threads_whose_rows_changed_are_read_again(storage, read):
    people = three_threads(storage)
    assert people.threads() == people.threads() == EXPECTED
    assert sorted(read) == sorted(EXPECTED)

    read.clear()
    people.run("cy", "loaded")
    renamed = "replace(CAST(metadata AS text), 'ann', 'amy')"
    kind = "BLOB" if storage.kind == "sqlite" else "jsonb"
    execute(storage.checkpoints_source, f"UPDATE checkpoints SET metadata = CAST({renamed} AS {kind})")

    assert people.threads() == EXPECTED | {"named": "amy"}
    assert sorted(read) == ["loaded", "named"]


def test_what_the_doctor_read_serves_the_others(people, read):
    with people.open() as memory:
        memory.doctor()
    with people.open() as memory:
        assert [write.tool for write in memory.writes(namespace="users.bob.facts")] == ["save"]
    assert people.threads() == EXPECTED
    assert sorted(read) == sorted(EXPECTED)


def test_it_is_private_and_holds_no_text(people, index):
    people.threads()
    assert b"wrote" in index.read_bytes() and b"onfidential" not in index.read_bytes()
    assert is_private(index)


@pytest.mark.parametrize("options", [{"index": False}, {"aes_key": "0123456789abcdef"}])
def test_it_is_off_on_request_and_for_encrypted_threads(people, index, options):
    assert people.threads(**options) == EXPECTED
    assert not index.exists()


def test_a_saved_connection_turns_it_off(people, index, cli, tmp_path):
    with people.open(index=False) as memory:
        saved = memory.save(tmp_path / "saved.toml")
    assert "version = 2" in saved.read_text()
    assert len(cli("users", saved, "--json").json) == 3
    assert not index.exists()


def test_damage_changes_no_answer_and_is_mended(people, index, read):
    people.threads()
    whole = index.read_bytes()
    for damaged in (
        b"",
        b"Not a database" * 99,
        whole[: len(whole) // 2],
        whole.replace(b'"ann"', b'"amy"'),
        whole.replace(b'"ann"', b'"\xff\xff\xff"'),
    ):
        index.write_bytes(damaged)
        assert people.threads() == EXPECTED
        read.clear()
        assert people.threads() == EXPECTED
        assert not read


def test_a_cache_folder_that_cannot_be_written(people, index):
    index.parent.touch()
    assert people.threads() == EXPECTED


def test_it_is_shared_and_may_be_deleted_or_locked_meanwhile(people, index, monkeypatch):
    def ask(_):
        index.unlink(missing_ok=True)
        return people.threads()

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(ask, range(6))) == [EXPECTED] * 6
    people.threads()
    with closing(sqlite3.connect(index, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert people.threads() == EXPECTED
    assert index.exists()


def test_it_is_bounded_and_the_oldest_go(index, monkeypatch):
    monkeypatch.setattr(index_file, "MOST_BYTES", 50_000)
    file, digests = index_file.IndexFile("source"), {f"t{number}": "rows" for number in range(40)}
    for name in digests:
        file.write({name: "x" * 3_000}, digests)
    kept = file.read(digests)
    assert index.stat().st_size <= 50_000 and "t39" in kept and "t0" not in kept


def test_forgotten_and_deleted_threads_leave_no_trace(people, index):
    with opened(*people.storage.sources) as sources:
        users.list_users(sources)
        users.forget_threads(sources, ["named"])
    assert [name in index.read_bytes() for name in (b"named", b"wrote")] == [False, True]
    people.storage.saver.delete_thread("wrote")
    people.threads()
    assert b"wrote" not in index.read_bytes()


def test_a_thread_that_changes_while_it_is_read_is_not_kept(people, monkeypatch):
    source = people.storage.checkpoints_source
    rename = "UPDATE checkpoints SET metadata = CAST(replace(CAST(metadata AS text), ?, ?) AS BLOB)"
    with opened(source) as sources:
        logs = sources.checkpoints.logs
        monkeypatch.setattr(
            sources.checkpoints, "logs", lambda ids: execute(source, rename, ["ann", "amy"]) or logs(ids)
        )
        assert users.ownership(sources).user_of_thread("named") == "amy"
    execute(source, rename, ["amy", "ann"])
    assert people.threads() == EXPECTED


@pytest.mark.parametrize("storage, seed", [("sqlite", 1), ("sqlite", 2), ("postgres", 3)], indirect=["storage"])
def test_the_same_answers_with_and_without_it(storage, seed):
    rng, names = random.Random(seed), ["ann", "bob", "cy"]
    people = People(
        storage, tools=[saving_to("users.{user_id}.facts")], **{name: f"{name}: {DEFAULT}" for name in names}
    )
    changes, answers = [], set()

    def run(number):
        user = rng.choice(names)
        steps = rng.choice([[], [learn(f"{number} {DEFAULT}")], [write(f"/memories/{number}.md", f"Note {number}")]])
        steps = steps or rng.choice([[], [save(f"A fact with the number {number}")]])
        people.run(user, f"{user}{rng.randrange(2)}", *steps, **rng.choice([{}, {}, {"user_id": user}]))

    def edit(number):
        people.put(rng.choice(names), f"Edit {number}: {DEFAULT}")

    def delete_thread(_):
        changes.append(lasting.delete_threads(rng.choice(lasting.threads()).thread_id).apply().undo_id)

    def delete_items(_):
        changes.append(lasting.purge(rng.choice(lasting.namespaces()).namespace, everything=True).apply().undo_id)

    def undo(_):
        lasting.undo(changes.pop()).apply()

    with inspector.open(*storage.sources) as lasting:
        later = [run, run, edit, (delete_thread, undo), (delete_items, run, undo), (delete_thread, run, undo)]
        rng.shuffle(later)
        steps = [step for part in [run] * 4 + later for step in (part if isinstance(part, tuple) else [part])]
        for number, step in enumerate(steps):
            step(number)
            with people.open() as indexed, people.open(index=False) as plain:
                assert indexed.users() == lasting.users() == plain.users()
                assert indexed.writes() == plain.writes()
                answers.add(tuple(plain.users()))
    assert len(answers) > 4
