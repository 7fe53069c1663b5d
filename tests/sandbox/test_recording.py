"""Whole programs, run as they are written: what is seen of them, and what opens afterwards."""

import pytest

from inspector.api import run as api
from inspector.api.writes import list_writes
from inspector.model.errors import BadInputError
from inspector.model.run.events import Failed, Finished, InputWanted, Kept, Printed
from inspector.model.run.request import Program
from inspector.model.run.script import Call
from inspector.model.store import ItemQuery
from tests.sandbox.programs import contents, files_of, opened, output, record, write_program
from tests.sandbox.runs import STOP, agent_from, landing, needs_bubblewrap, run
from tests.sandbox.test_own_agent import old_python  # noqa: F401


@pytest.fixture
def project(tmp_path):
    return tmp_path / "project"


@pytest.fixture
def kept(tmp_path):
    return tmp_path / "kept"


def items_of(sources):
    return {(*item.namespace, item.key): item.value for item in sources.store.items(ItemQuery())}


@pytest.mark.parametrize("level", ["", "none"])
def test_each_place_is_seen_and_opens_afterwards(project, kept, monkeypatch, level):
    monkeypatch.setenv("MEMORY_INSPECTOR_SANDBOX", level)
    source = """
        import asyncio, pathlib
        from kit import *

        def remember(fact: str) -> str:
            "Saves a fact."
            store.put(("facts",), "f1", {"fact": fact})
            return "Saved."

        pathlib.Path("out").mkdir()
        pathlib.Path("out/seed.md").write_text("old")
        store, backend = InMemoryStore(), routed(out=FilesystemBackend("out", virtual_mode=True))
        agent = create_deep_agent(Model(), [remember], backend=backend, store=store, checkpointer=InMemorySaver())
        agent.invoke(*turn(write("/a.md", "one"), write("/memories/m.md"), edit("/out/seed.md", "old", "new")))
        helping = call("task", subagent_type="general-purpose", description=json.dumps([write("/b.md", "two")]))
        asyncio.run(agent.ainvoke(*turn(call("remember", fact="tea"), helping, edit("/a.md", "absent", ""))))
    """
    before = contents(write_program(project, source).parent)
    events = record(project, source, keep_in=str(kept))

    assert events[-2:] == [Kept(str(kept)), Finished(False, 0, 0)], output(events)
    assert events.notices == ""
    assert [(it.tool, it.subagent, it.outcome, landing(it)) for it in events.writes] == [
        (None, None, "ok", "disk /seed.md"),
        ("write_file", None, "ok", "state /a.md"),
        ("write_file", None, "ok", "store:notes /m.md"),
        ("edit_file", None, "ok", "disk /seed.md"),
        ("remember", None, "ok", "store:facts f1"),
        ("write_file", "general-purpose", "ok", "state /b.md"),
        ("edit_file", None, "error", None),
    ]
    edited = events.writes[3]
    assert (edited.route.prefix, edited.before.data, edited.after.data) == ("/out/", b"old", b"new")
    assert contents(project) == before
    with opened(kept) as sources:
        assert files_of(sources, "t") == {"/a.md": b"one", "/b.md": b"two"}
        assert items_of(sources)["facts", "f1"] == {"fact": "tea"}
        rebuilt = {it.path: it.backend for it in list_writes(sources) if it.outcome == "ok"}
        assert (rebuilt["/memories/m.md"], rebuilt["/out/seed.md"]) == ("store", "disk")


def test_savers_and_stores_stay_apart_and_an_agent_with_no_saver_leaves_a_thread(project, kept):
    source = """
        from kit import *

        for name in "ab":
            store = InMemoryStore()
            agent = create_deep_agent(Model(), backend=routed(), store=store, checkpointer=InMemorySaver())
            state = agent.invoke(*turn(write(f"/{name}.md"), write("/memories/m.md", name)))
            assert list(state["files"]) == [f"/{name}.md"]
        agent.update_state(turn()[1], {"files": {"/set.md": {"content": "set"}}})
        alone = create_deep_agent(Model())
        for name in "cd":
            assert list(alone.invoke(turn(write(f"/{name}.md"))[0])["files"]) == [f"/{name}.md"]
    """
    events = record(project, source, keep_in=str(kept))

    assert not events.of(Failed), output(events)
    assert "the later one t (2)" in events.notices
    assert "Two Stores have the item" in events.notices
    assert [it.origin for it in events.writes if it.path == "/set.md"] == ["update_state"]
    with opened(kept) as sources:
        threads = {it.thread_id: sorted(files_of(sources, it.thread_id)) for it in sources.checkpoints.threads().rows}
    assert threads == {"t": ["/a.md"], "t (2)": ["/b.md", "/set.md"], "unsaved": ["/c.md"], "unsaved (2)": ["/d.md"]}


def test_an_older_tutorial_with_a_backend_factory_and_a_temporary_workspace(project, kept, old_python):  # noqa: F811
    source = """
        import tempfile
        from kit import *

        with tempfile.TemporaryDirectory() as folder:
            def backend(runtime):
                routes = {"/memories/": StoreBackend(runtime), "/out/": FilesystemBackend(folder, virtual_mode=True)}
                return CompositeBackend(StateBackend(runtime), routes)

            agent = create_deep_agent(Model(), backend=backend, store=InMemoryStore())
            agent.invoke(*turn(write("/a.md", "one"), write("/memories/m.md"), write("/out/o.md", "two")))
    """
    events = record(project, source, python=old_python, keep_in=str(kept))

    assert list(map(landing, events.writes)) == ["state /a.md", "store:filesystem /m.md", "disk /o.md"], output(events)
    assert (kept / "workspace/o.md").read_text() == "two"
    with opened(kept) as sources:
        assert files_of(sources, "t") == {"/a.md": b"one"}


def test_a_plain_graph_and_its_child_process_name_their_nodes(project, kept):
    source = """
        import asyncio, subprocess, sys
        from langgraph.graph import START, MessagesState, StateGraph
        from langgraph.store.sqlite.aio import AsyncSqliteStore

        async def reflect(state, *, store):
            await store.aput(("facts",), sys.argv[1], {"seen": len(await store.asearch(("facts",)))}, ttl=5)

        async def main():
            async with AsyncSqliteStore.from_conn_string("store.db") as store:
                await store.setup()
                graph = StateGraph(MessagesState).add_node(reflect).add_edge(START, "reflect").compile(store=store)
                await graph.ainvoke({"messages": []}, {"configurable": {"thread_id": 7}})

        asyncio.run(main())
        if sys.argv[1] == "parent":
            subprocess.run([sys.executable, __file__, "child"], check=True)
    """
    events = record(project, source, "parent", keep_in=str(kept))

    assert [(it.thread_id, it.node, it.tool, landing(it)) for it in events.writes] == [
        ("7", "reflect", None, "store:facts parent"),
        ("7", "reflect", None, "store:facts child"),
    ], output(events)
    with opened(kept) as sources:
        assert items_of(sources) == {("facts", "parent"): {"seen": 0}, ("facts", "child"): {"seen": 1}}
        assert sources.store.get(("facts",), "child").expires_at


@needs_bubblewrap
def test_a_command_gets_its_files_only_if_no_other_ran_beside_it(project):
    source = """
        from kit import *

        def shell(command):
            return call("execute", command=command)

        both = [shell(f"touch {a}; until [ -e {b} ]; do sleep 0.05; done") for a, b in ("xy", "yx")]
        create_deep_agent(Model(), backend=LocalShellBackend(".", virtual_mode=True)).invoke(
            *turn(shell("echo 1 > alone.txt"), both, call("delete", file_path="/alone.txt"))
        )
    """
    events = record(project, source)

    found = {(it.path, it.change): it for it in events.writes}
    assert found["/alone.txt", "added"].arguments == {"command": "echo 1 > alone.txt"}
    assert found["/alone.txt", "deleted"].tool == "delete"
    for name in "xy":
        assert found[f"/{name}", "added"].arguments.get("command", f"touch {name}").startswith(f"touch {name}")
    assert len(events.writes) == 4


def test_a_crash_keeps_what_came_before_and_names_the_way_out(project, kept):
    source = """
        import os
        from langgraph.store.memory import InMemoryStore

        InMemoryStore().put(("facts",), "f1", {"key": os.environ["MY_TOKEN"]})
        os.environ["OTHER_SETTING"]
    """
    events = record(project, source, keep_in=str(kept), environment=("MY_TOKEN=secret-0123456789",))

    (failed,) = events.of(Failed)
    assert "KeyError: 'OTHER_SETTING', at line 6 of main.py" in failed.message
    assert "--env OTHER_SETTING" in failed.message
    assert events[-1] == Finished(True, 0, 1)
    assert b"secret-01" not in b"".join([events.writes[0].after.data, *contents(kept).values()])
    with opened(kept) as sources:
        assert list(items_of(sources)) == [("facts", "f1")]


@pytest.mark.parametrize("ending", ["stop", "cancel"])
def test_input_is_typed_as_it_is_asked_for_and_a_stopped_program_is_kept(project, kept, ending):
    source = """
        import sys
        from langgraph.store.memory import InMemoryStore

        InMemoryStore().put(("people",), input(f"{__name__} {sys.argv[1:]} Name? "), {})
        input()
    """
    prompts = []

    def user(sources, run_id, event):
        prompts.extend([event] if isinstance(event, InputWanted) else [])
        if isinstance(event, Printed) and event.text.endswith("Name? "):
            api.send_input(sources, run_id, "Zoë\n")
        elif len(prompts) == 2 and isinstance(event, InputWanted):
            return STOP if ending == "cancel" else api.stop_program(sources, run_id)
        return None

    events = record(project, source, "a b", "-x", keep_in=str(kept), stay_alive=True, on_event=user)

    assert output(events) == "__main__ ['a b', '-x'] Name? "
    assert not events.of(Failed)
    with opened(kept) as sources:
        assert list(items_of(sources)) == [("people", "Zoë")]


def test_an_exit_status_and_a_time_limit_are_failures(project):
    assert record(project, "raise SystemExit(3)")[-1] == Finished(True, 0, 3)
    (late,) = record(project, "import time; time.sleep(60)", seconds=0.2).of(Failed)
    assert "didn't end in 0.2 s" in late.message


def test_a_request_that_cannot_run_is_refused_before_anything_starts(project, monkeypatch):
    with pytest.raises(BadInputError, match="There is no file"):
        run(program=Program(str(project / "absent.py")))
    with pytest.raises(BadInputError, match="runs by itself"):
        record(project, "", prompt="Hello")
    with pytest.raises(BadInputError, match="not an empty folder"):
        record(project, "", keep_in=str(project))
    monkeypatch.setenv("MEMORY_INSPECTOR_SANDBOX", "none")
    with pytest.raises(BadInputError, match=r"program runs with your own rights.*--allow-unprotected"):
        record(project, "", allow_unprotected=False)


def test_the_users_own_agent_is_kept_and_its_nodes_are_named(project, kept):
    source = """
from deepagents import create_deep_agent
from langchain.agents.middleware import after_agent

@after_agent
def reflect(state, runtime):
    runtime.store.put(("facts",), "f1", {"fact": "tea"})

agent = create_deep_agent("anthropic:never-called", middleware=[reflect])
"""
    written = Call("write_file", {"file_path": "/a.md", "content": "one"})
    events = run(written, agent=agent_from(project, source), keep_in=str(kept))

    events.assert_clean()
    assert [(it.tool, it.node) for it in events.writes if it.key] == [(None, "reflect.after_agent")]
    with opened(kept) as sources:
        assert files_of(sources, "sandbox") == {"/a.md": b"one"}
        assert items_of(sources) == {("facts", "f1"): {"fact": "tea"}}
