"""What every adapter must answer: the library's own view, and with each override what the default would give."""

import random
from collections import Counter

import pytest

from inspector.adapters import Checkpoints, ItemQuery, Store
from inspector.model.errors import NotFoundError
from tests.sources.conformance.adapters import MEMORIES, NEEDLE
from tests.sources.test_same_as_library import assert_same_thread
from tests.sources.test_store_queries import assert_same_items
from tests.support.reading import contents, opened

# The first run installs the Agent Server.
pytestmark = pytest.mark.timeout(900)


def test_threads_are_sorted_and_paged(source, sample):
    def listed(*arguments):
        page = source.checkpoints.threads(*arguments)
        assert page.total == 2
        return [thread.thread_id for thread in page.rows]

    assert listed("newest") == listed("oldest")[::-1] == [sample.short, sample.long]
    assert listed("id") == sorted([sample.short, sample.long])
    assert (listed("newest", 1, 1), listed("newest", 0, 1), listed("newest", 5)) == ([sample.long], [sample.short], [])
    thread = source.checkpoints.threads("oldest").rows[0]
    assert thread.head == sample.agent.checkpoints()[-1]
    if source.checkpoints.keeps_history:
        assert (listed("longest")[0], thread.checkpoints) == (sample.long, len(sample.agent.checkpoints()))


def test_files_and_state_are_the_librarys(source, sample):
    checkpoints = source.checkpoints
    snapshot, log = checkpoints.files(sample.long), checkpoints.log(sample.long)
    assert contents(snapshot.files) == contents(log.files_at(log.head)) == {"/a.md": b"x two\r\n", "/sub/c.md": b"c"}
    assert not snapshot.problems and not log.problems and not checkpoints.state(sample.long).problems
    if checkpoints.keeps_history:
        assert_same_thread(checkpoints, sample.agent, sample.long)
        inner = [checkpoint.checkpoint_id for checkpoint in log.checkpoints if checkpoint.ns]
        assert "/sub/c.md" in checkpoints.files(sample.long, inner[-1]).files


def test_each_step_names_its_nodes_and_fields_with_or_without_messages(source, sample):
    checkpoints = source.checkpoints
    logs = checkpoints.log(sample.long), checkpoints.file_log(sample.long, with_steps=True)
    whole, quick = ([(it.nodes, it.channels) for it in log.of_agent()] for log in logs)
    assert whole == quick
    if checkpoints.keeps_history and checkpoints.keeps_writes:
        assert {(("model",), ("messages",)), (("tools",), ("files", "messages"))} <= {
            (nodes, tuple(sorted(channels))) for nodes, channels in whole
        }


def test_a_thread_starts_with_its_first_message(source, sample):
    starts = source.checkpoints.thread_starts([sample.short, "absent", sample.long])
    assert starts.keys() == {sample.short, sample.long}
    assert not any(start.problem for start in starts.values())
    if source.checkpoints.keeps_history:
        assert starts[sample.short].title.startswith("short")
        assert starts[sample.long].metadata.get("user_id") == ("alice" if sample.keeps_run_metadata else None)


def test_what_is_absent_is_not_found(source, sample):
    checkpoints = source.checkpoints
    for read in (checkpoints.log, checkpoints.file_log, checkpoints.files, checkpoints.state):
        with pytest.raises(NotFoundError, match="absent"):
            read("absent")
    with pytest.raises(NotFoundError, match="nowhere"):
        checkpoints.files(sample.long, "nowhere")
    assert source.store.get(MEMORIES, "/absent.md") is source.store.get(MEMORIES[:2], "/m.md") is None


def test_many_threads_read_as_each_does_alone(source, sample):
    checkpoints, names = source.checkpoints, [sample.short, "absent", sample.long]
    threads = checkpoints.threads().rows
    assert list(checkpoints.logs(names)) == [checkpoints.log(sample.short), checkpoints.log(sample.long)]
    assert not list(checkpoints.logs([]))
    assert checkpoints.memories(threads) == Checkpoints.memories(checkpoints, threads)
    assert checkpoints.loaded_by_any_agent(threads).keys() == checkpoints.memories(threads).keys()
    assert checkpoints.undecodable_bytes(sample.short, threads[0].head) is None
    assert set(checkpoints.sample_threads()) < {sample.short, sample.long}
    for sizes in checkpoints.thread_sizes([sample.long]).values():
        assert sum(sizes.by_channel.values()) > 0


def test_a_narrowed_search_misses_nothing(source, sample):
    checkpoints, store = source.checkpoints, source.store
    assert sample.long in set().union(*checkpoints.scan_mentions("sub/c.md", checkpoints.threads().rows))
    for channel in ("files", None):
        assert sample.long in checkpoints.candidate_threads([sample.short, sample.long], [["sub", "c.md"]], channel)
    for clues in (([["needle"]], []), ([["no such text"]], [["m.md"]])):
        found = [item for batch in store.candidate_items(ItemQuery(), *clues, []) for item in batch]
        assert NEEDLE.encode() in [item.data for item in found]


def test_items_equal_a_plain_filter(source, sample):
    assert_same_items(source.store, sample.items, random.Random(1), 40, source.store.has_ttl)
    assert source.store.get(MEMORIES, "/m.md").file.data == NEEDLE.encode()


def test_sizes_and_counts_equal_the_defaults(source, sample):
    def added(rows):
        sizes = Counter()
        for namespace, amounts in rows:
            sizes.update({(namespace, kind): amount for kind, amount in enumerate(amounts) if amount})
        # A database's own encoding has other sizes, but in the same places.
        return sizes if sample.measures_json else sizes.keys()

    store = source.store
    assert added(store.namespace_sizes()) == added(Store.namespace_sizes(store))
    assert added(store.expiry_buckets()) == added(Store.expiry_buckets(store))
    assert list(store.namespaces()) == Store.namespaces(store)
    size = pytest.approx(len(store.get(MEMORIES, "/m.md").raw), rel=0 if sample.measures_json else 0.5)
    assert store.largest_items(MEMORIES, 3) == [("/m.md", size)]
    assert [item.key for item in store.some_files([MEMORIES, ("al",)])] == ["/m.md"]
    assert not [*store.orphaned_vectors(), *store.embedding_sizes()]


def test_it_names_itself_in_the_same_way_each_time(source, sample):
    with opened(*sample.sources) as again:
        for one, other in ((source.checkpoints, again.checkpoints), (source.store, again.store)):
            assert (one.label, one.address) == (other.label, other.address)
            assert one.writable or one.label in one.why_read_only()
            assert not list(one.faults())
            hash(one.stamp())


def test_the_commands_work(source, sample, cli):
    def run(command, *options):
        done = cli(command, *sample.sources, *options)
        assert done.exit_code == 0, done.stderr
        return done.stdout

    assert run("cat", "--thread", sample.short, "--path", "/only.md") == "only"
    assert "/m.md" in run("search", "--text", "needle")
    assert "users" in run("storage", "--json")
    assert "/only.md" in run("history", "--thread", sample.short, "--json")
    if source.checkpoints.keeps_history:
        assert "store:users.alice.memories" in run("writes", "--thread", sample.long)
