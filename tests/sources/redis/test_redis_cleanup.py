from datetime import UTC, datetime, timedelta

import pytest

import inspector
from inspector.model.errors import SourceError
from inspector.sources.redis.writing.transactions import KeyWriter, now_ms
from tests.support.agents import Agent, task, write
from tests.support.reading import opened
from tests.support.redis import Saver, Store

INDEX = {"dims": 2, "embed": lambda texts: [[1.0, len(text)] for text in texts], "fields": ["text"]}
READING = "+hello +select +dbsize +scan +get +json.get +zrange +exists +pexpiretime"
DAY_MS = 86_400_000


@pytest.fixture
def before_commit(monkeypatch):
    """Runs something once, in the moment between saving the rows and the transaction."""

    def arrange(happen):
        waiting, commit = [happen], KeyWriter._commit
        monkeypatch.setattr(KeyWriter, "_commit", lambda *given: (waiting and waiting.pop()(), commit(*given))[1])

    return arrange


def result(plan, **options):
    outcome = plan.apply(**options)
    return outcome.done, [entry.reason for entry in outcome.skipped]


def test_a_thread_comes_back_key_for_key_with_its_expiry(redis, tmp_path, memory):
    agent = Agent(redis.storage(tmp_path, Saver(redis.client, ttl={"default_ttl": 60})))
    agent.run(task(write("/a.md", "one")))
    before = redis.dump()
    change = memory.delete_threads(["t"]).apply().undo_id
    assert not redis.keys()
    with inspector.open(redis.url.replace("127.0.0.1", "localhost")) as again:
        assert result(again.undo(change)) == (1, [])
    assert redis.dump() == before
    agent.run(write("/b.md", "two"))
    assert agent.files().keys() == {"/a.md", "/b.md"}


def test_a_thread_whose_time_has_passed_comes_back_whole(redis, agent, memory, monkeypatch):
    agent.run(write("/a.md", "one"))
    redis.client.expire(redis.writes("files")[0], 60)
    change = memory.delete_threads(["t"]).apply().undo_id
    monkeypatch.setattr("inspector.sources.redis.writing.threads.now_ms", lambda: now_ms() + DAY_MS)
    memory.undo(change).apply()
    assert redis.client.pttl(redis.writes("files")[0]) > DAY_MS
    assert redis.client.ttl("checkpoint_latest:t:__empty__") == -1


def test_a_thread_that_moves_on_at_the_last_moment_is_left_whole(redis, agent, memory, before_commit):
    for thread in ("t", "idle"):
        agent.run(write("/a.md", "one"), thread=thread)
    before_commit(lambda: agent.run(write("/b.md", "two")))
    assert result(memory.delete_threads(["t", "idle"])) == (1, ["changed"])
    assert (agent.files().keys(), redis.keys("*idle*")) == ({"/a.md", "/b.md"}, [])


def test_undo_leaves_a_thread_that_starts_again_at_the_last_moment(agent, memory, before_commit):
    agent.run(write("/a.md", "one"))
    change = memory.delete_threads(["t"]).apply().undo_id
    before_commit(lambda: agent.run(write("/b.md", "two")))
    assert (result(memory.undo(change)), agent.files().keys()) == ((0, ["newer"]), {"/b.md"})


def test_an_item_that_is_put_at_the_last_moment_wins(redis, storage, memory, before_commit):
    def put_again():
        storage.store.put(("n",), "busy", {"v": 2})

    for key in ("busy", "idle"):
        storage.store.put(("n",), key, {"v": 1})
    before_commit(put_again)
    assert result(memory.purge("n", everything=True)) == (1, ["changed"])
    change = memory.purge("n", everything=True).apply().undo_id
    before_commit(put_again)
    assert (result(memory.undo(change)), len(redis.keys())) == ((0, ["newer"]), 1)


def test_an_item_that_was_renewed_since_the_preview_stays(redis, storage, memory):
    storage.store.put(("n",), "k", {}, ttl=1)
    plan = memory.purge("n", everything=True)
    redis.client.expire(redis.keys()[0], 3_600)
    assert result(plan) == (0, ["changed"])


def test_an_item_whose_time_has_passed_comes_back_only_renewed(storage, memory, monkeypatch):
    storage.store.put(("n",), "k", {}, ttl=60)
    change = memory.purge("n", everything=True).apply().undo_id
    monkeypatch.setattr("inspector.sources.redis.writing.store.now_ms", lambda: now_ms() + DAY_MS)
    assert result(memory.undo(change)) == (0, ["expired"])
    assert result(memory.undo(change), renew=True) == (1, [])
    assert abs(memory.item("n", "k").expires_at - datetime.now(UTC) - timedelta(hours=25)) < timedelta(minutes=5)


def test_a_vector_goes_and_stays_with_its_item(redis, memory):
    store = Store(redis.client, index=INDEX)
    store.put(("a-b",), "k", {"text": "tea", "n": 1}, ttl=60)
    before = redis.dump()
    for change, keys in (
        (lambda: memory.put("a-b", "k", value={"text": "tea", "n": 2}).apply(), 2),
        (lambda: memory.put("a-b", "k", value={"text": "coffee"}).apply(), 1),
        (lambda: memory.put("a-b", "k", ttl="2d").apply(), 2),
        (lambda: memory.purge("a-b", everything=True).apply().undo_id, 0),
    ):
        change_id, after = change(), redis.dump()
        assert len(after) == keys and len({key[-26:] for key in after}) == len({it[1] for it in after.values()}) <= 1
        assert (result(memory.undo(change_id)), redis.dump()) == ((1, []), before)


def test_the_store_reads_an_added_item(storage, memory):
    memory.put(["a b", "c-d"], "k", value={"v": "文"}).apply()
    assert storage.store.get(("a b", "c-d"), "k").value == {"v": "文"}


def test_another_stores_vectors_are_no_orphans(redis):
    Store(redis.client, index=INDEX, store_prefix="other").put(("n",), "theirs", {"text": "a"})
    for key in ("orphan", "ours"):
        Store(redis.client, index=INDEX).put(("n",), key, {"text": "a"})
    redis.client.delete(redis.keys("store:*")[0])
    before = redis.dump()
    with opened(redis.url) as sources:
        assert [orphan.key for orphan in sources.store.orphaned_vectors()] == ["orphan"]
    with inspector.open(redis.url) as memory:
        change = memory.purge(orphans=True).apply().undo_id
        assert len(redis.keys()) == len(before) - 1
        assert (result(memory.undo(change)), redis.dump()) == ((1, []), before)


@pytest.mark.parametrize(("rules", "refused"), [("", "DEL"), ("+del", "RESTORE")])
def test_an_account_that_could_not_delete_or_undo_changes_nothing(redis, storage, rules, refused):
    storage.store.put(("n",), "k", {})
    with redis.account(*f"{READING} +@transaction {rules}".split()) as url, inspector.open(url) as memory:
        plan = memory.purge("n", everything=True)
        with pytest.raises(SourceError, match=f"no permission to run {refused}"):
            plan.apply()
        assert (plan.count, len(redis.keys()), memory.changes().changes) == (1, 1, ())
