import pytest

from inspector.analysis.writes.thread_summary import is_uneventful, summarise_thread
from tests.support.corpus import CASES
from tests.support.reading import opened

FACTS = ("tool", "path", "outcome")
LANDING = ("backend", "namespace", "key")


@pytest.mark.parametrize("with_routes", [True, False], ids=["routes given", "inferred"])
@pytest.mark.parametrize("name", CASES)
def test_every_call_is_listed_and_lands_where_it_did(corpus, cli, name, with_routes):
    case = corpus(name)
    wanted = {(thread, it["tool_call_id"]): it for thread, calls in case.expected["writes"].items() for it in calls}
    done = cli("writes", *case.sources, *(case.route_options if with_routes else ()), "--json")
    if not case.expected["threads"]:
        assert done.exit_code == 2
        assert "No checkpointer" in done.stderr
        return
    rows = [row for row in done.json if row["tool_call_id"]]
    assert {(row["thread_id"], row["tool_call_id"]) for row in rows} == {key for key in wanted if wanted[key]["in_db"]}
    for row in rows:
        call = wanted[row["thread_id"], row["tool_call_id"]]
        names = FACTS + LANDING if call["ok"] else FACTS
        assert {it: row[it] for it in names} == {it: call[it] for it in names}
        assert bool(row["subagent"]) == call["subagent"]


def test_an_uneventful_thread_has_no_write_that_is_unplaced_or_undone(corpus):
    verdicts = set()
    for name in ("composite", "subagents", "hitl", "crash-pending", "v0.0", "v0.4", "v0.6-forks"):
        with opened(*corpus(name).sources) as sources:
            for log in sources.checkpoints.logs([it.thread_id for it in sources.checkpoints.threads().rows]):
                record = summarise_thread(log)
                undone = [op for op in record.operations if op.write.lost and op.write.lost.kind != "abandoned"]
                verdicts.add((is_uneventful(log), bool(record.unplaced or undone)))
    assert verdicts - {(False, False)} == {(True, False), (False, True)}


def test_filters(corpus, cli):
    case = corpus("composite")

    def paths(*options):
        return [(row["thread_id"], row["tool"]) for row in cli("writes", *case.sources, *options, "--json").json]

    assert paths("--namespace=org") == [("alice-1", "write_file"), ("bob-1", "edit_file")]
    assert paths("--namespace=users.ali") == []
    assert paths("--namespace=users.bob", "--key=/prefs.md") == [("bob-1", "write_file")]
    assert paths("--path=workspace//boat.txt") == [("bob-1", "write_file"), ("bob-1", "delete")]
    assert paths("--thread=alice-2") == [("alice-2", "edit_file")]
    assert len(paths("--limit=3")) == 3
    assert "store:org.shared /prefs.md" in cli("writes", *case.sources).stdout
    missing = cli("writes", *case.sources, "--thread=nobody")
    assert (missing.exit_code, "no thread 'nobody'" in missing.stderr) == (2, True)


def test_lost_writes_point_to_what_undid_them(corpus, writes_of):
    writes = writes_of(corpus("subagents").sources)
    by_id = {write.id: write for write in writes}
    lost = {write.lost.kind: write for write in writes if write.lost}
    assert {kind: write.path for kind, write in lost.items()} == {
        "not_returned": "/scratch.txt",
        "race": "/verdict.md",
        "stale_copy": "/shared.md",
    }
    assert by_id[lost["race"].lost.undone_by].subagent == "reviewer"
    stale = by_id[lost["stale_copy"].lost.undone_by]
    assert (stale.origin, stale.subagent, stale.after) == ("subagent", "general-purpose", lost["stale_copy"].before)


def test_only_the_step_that_was_left_behind_is_abandoned(corpus, writes_of):
    lost = [(it.thread_id, it.path, it.lost.kind) for it in writes_of(corpus("crash-pending").sources) if it.lost]
    assert lost == [("abandoned", "/pending.md", "abandoned"), ("abandoned", "/safe.md", "abandoned")]


@pytest.mark.parametrize("name", ["v0.2", "v0.4"])
def test_files_shown_early_do_not_disturb_before_and_after(corpus, writes_of, name):
    writes = [it for it in writes_of(corpus(name).sources) if it.backend == "state" and it.outcome == "ok"]
    assert {write.origin for write in writes} == {"call"}
    assert {write.change for write in writes if write.tool == "write_file"} == {"added"}
    for write in (it for it in writes if it.tool == "edit_file"):
        old, new = (write.arguments[name].encode() for name in ("old_string", "new_string"))
        assert write.before.data.replace(old, new) == write.after.data != write.before.data


def test_a_reviewers_edit_is_what_ran(corpus, writes_of):
    (write,) = writes_of(corpus("hitl").sources, path="/changed.md")
    assert write.arguments["content"].encode() == write.after.data == b"as corrected by the reviewer\n"
