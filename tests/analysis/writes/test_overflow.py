"""The files that deepagents writes by itself."""

import base64

import pytest
from deepagents import create_deep_agent
from deepagents.backends import CompositeBackend, FilesystemBackend, StateBackend, StoreBackend
from deepagents.middleware import FilesystemMiddleware, SummarizationMiddleware
from langchain_core.exceptions import ContextOverflowError
from langchain_core.messages import AIMessage, HumanMessage

from inspector.analysis.writes.thread_summary import is_uneventful
from inspector.model.connection import Connection
from inspector.model.files import overflow_folder
from inspector.sources.opening import open_sources
from tests.analysis.writes.test_outcomes import Replies
from tests.support.agents import config

PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(range(256))
ROOTS = pytest.mark.parametrize("root", ["", "/artifacts/of/agent"])


class Small(Replies):
    def _generate(self, messages, *more, **options):
        if messages[-1].type == "tool" and len(messages[-1].text) > 20_000:
            raise ContextOverflowError("Too long")
        return super()._generate(messages, *more, **options)


def report(lines: int) -> str:
    """Fetches a report."""
    return "".join(f"Line {number} of the report\n" for number in range(lines))


def calling(name, **args):
    return AIMessage("", tool_calls=[{"name": name, "args": args, "id": "call-1"}])


def picture(data=PICTURE, shape="block"):
    text = base64.b64encode(data).decode()
    if shape == "url":
        return {"type": "image_url", "image_url": {"url": f"data:image/jpeg;base64,{text}"}}
    return {"type": "image", "base64": text, "mime_type": "image/png"}


def in_store(storage):
    return StoreBackend(store=storage.store, namespace=lambda _: ("files",))


def talk(storage, backend, prompts, replies=(), middleware=(), **options):
    model = Small(messages=iter([*replies, *["Noted."] * 9]))
    graph = create_deep_agent(model, [report], backend=backend, middleware=middleware, checkpointer=storage.saver)
    for prompt in [*prompts, "Thanks."]:
        graph.invoke({"messages": [HumanMessage(prompt)]}, config("t"), **options)
    return graph


def stored_keys(storage):
    return sorted(item.key for item in storage.store.search(("files",), limit=99))


@ROOTS
@pytest.mark.parametrize("durability", ["sync", "exit"])
@pytest.mark.parametrize("kind", ["result", "clipped result", "message", "blob"])
def test_each_item_has_one_write(sqlite_storage, writes_of, kind, root, durability):
    backend = CompositeBackend(in_store(sqlite_storage), {}, artifacts_root=root or "/")
    prompt = {"message": report(10_000), "blob": [picture()]}.get(kind, "Go.")
    replies = {"result": [calling("report", lines=5000)], "clipped result": [calling("report", lines=1500)]}
    files = FilesystemMiddleware(backend=backend, offload_binary_content=True)
    talk(sqlite_storage, backend, [prompt], replies.get(kind, ()), [files], durability=durability)
    (key,) = stored_keys(sqlite_storage)
    writes = writes_of(sqlite_storage.sources)
    assert [(it.origin, it.path, it.key, it.evidence) for it in writes] == [("eviction", key, key, "matched")]
    assert overflow_folder(key)
    with open_sources(Connection(tuple(sqlite_storage.sources))) as sources:
        assert not is_uneventful(sources.checkpoints.log("t"))


def test_what_stays_in_the_conversation_is_no_write(sqlite_storage, writes_of):
    talk(sqlite_storage, in_store(sqlite_storage), [report(100), [picture()]], [calling("report", lines=100)])
    assert writes_of(sqlite_storage.sources) == []


@pytest.mark.parametrize(
    ("prompt", "replies", "folder"),
    [("Go.", [calling("report", lines=5000)], "/large_tool_results"), (report(10_000), [], "/conversation_history")],
    ids=["result", "message"],
)
def test_an_eviction_routed_to_state(sqlite_storage, writes_of, prompt, replies, folder):
    backend = CompositeBackend(in_store(sqlite_storage), {folder + "/": StateBackend()})
    (key,) = talk(sqlite_storage, backend, [prompt], replies).get_state(config("t")).values["files"]
    (found,) = writes_of(sqlite_storage.sources)
    assert (found.origin, found.path, found.address.path) == ("eviction", folder + key, key)
    assert str(found.route) == f"{folder}/=state"


def test_a_blob_behind_a_route_has_its_path_only_from_that_route(storage, writes_of):
    backend = CompositeBackend(StateBackend(), {"/made/": in_store(storage)}, artifacts_root="/made/here")
    talk(storage, backend, [[picture()]], (), [FilesystemMiddleware(backend=backend, offload_binary_content=True)])
    (key,) = stored_keys(storage)
    (found,) = writes_of(storage.sources)
    assert (found.key, found.route, found.reasons[-2].title) == (key, None, "The path is inferred")
    (found,) = writes_of(storage.sources, "/=state", "/made/=store:files")
    assert (found.key, found.path) == (key, "/made" + key)


def test_a_blob_on_disk(sqlite_storage, writes_of):
    disk = FilesystemBackend(sqlite_storage.workspace, virtual_mode=True)
    backend = CompositeBackend(disk, {}, artifacts_root="/made")
    files = FilesystemMiddleware(backend=backend, offload_binary_content=True)
    talk(sqlite_storage, backend, [[picture()]], (), [files])
    (saved,) = (sqlite_storage.workspace / "made/blobs").iterdir()
    assert [(it.backend, it.path) for it in writes_of(sqlite_storage.sources)] == [
        ("disk", f"/made/blobs/{saved.name}")
    ]


@ROOTS
def test_only_the_media_that_a_summary_stands_for_are_written(sqlite_storage, writes_of, root):
    backend = CompositeBackend(in_store(sqlite_storage), {}, artifacts_root=root or "/")
    model = Replies(messages=iter(["In short."] * 9))
    summaries = SummarizationMiddleware(model, backend=backend, trigger=("messages", 5), keep=("messages", 3))
    prompts = [[picture()], [picture(PICTURE * 2, "url")], [picture(PICTURE * 3)]]
    talk(sqlite_storage, backend, prompts, (), [summaries])
    media = [key for key in stored_keys(sqlite_storage) if "/media/" in key]
    assert len(media) == 2
    writes = [it for it in writes_of(sqlite_storage.sources) if "/media/" in it.path]
    assert sorted((it.path, it.key, it.origin) for it in writes) == [(key, key, "summary") for key in media]


def test_a_users_own_blobs_folder_is_no_overflow():
    assert overflow_folder("/notes/blobs/ideas.md") is None
