"""Whole programs to record in tests."""

import sys
from textwrap import dedent

from inspector.model.connection import Connection
from inspector.model.run.events import Printed
from inspector.model.run.request import Program
from inspector.sources.opening import open_sources
from tests.sandbox.runs import run

# Beside each program: a model that makes the calls in its prompt, a list of them in one step.
KIT = """
import json, uuid
from deepagents import create_deep_agent
from deepagents.backends import *
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.store.memory import InMemoryStore

class Model(BaseChatModel):
    _llm_type = property(lambda self: "scripted")

    def bind_tools(self, tools, **options):
        return self

    def _generate(self, messages, *_, **options):
        turn = max(at for at, it in enumerate(messages) if it.type == "human")
        left = json.loads(messages[turn].text)[sum(it.type == "ai" for it in messages[turn:]):]
        step = (left[0] if isinstance(left[0], list) else [left[0]]) if left else []
        reply = AIMessage("" if step else "Done.", tool_calls=[it | {"id": uuid.uuid4().hex} for it in step])
        return ChatResult(generations=[ChatGeneration(message=reply)])

def call(tool, **args):
    return {"name": tool, "args": args}

def write(path, text="text"):
    return call("write_file", file_path=path, content=text)

def edit(path, old, new):
    return call("edit_file", file_path=path, old_string=old, new_string=new)

def turn(*steps, thread="t"):
    return {"messages": [("user", json.dumps(steps))]}, {"configurable": {"thread_id": thread}}

def routed(**routes):
    memories = StoreBackend(namespace=lambda runtime: ("notes",))
    routes = {f"/{name}/": it for name, it in routes.items()}
    return CompositeBackend(StateBackend(), {"/memories/": memories, **routes})
"""


def write_program(folder, source):
    folder.mkdir(exist_ok=True)
    (folder / "kit.py").write_text(KIT)
    (folder / "main.py").write_text(dedent(source))
    return folder / "main.py"


def record(folder, source, *arguments, python=sys.executable, typed="", other_folders=(), **request):
    file = str(write_program(folder, source))
    return run(program=Program(file, arguments, str(python), other_folders=other_folders, input=typed), **request)


def output(events):
    return "".join(event.text for event in events.of(Printed))


def opened(folder):
    return open_sources(Connection((str(folder),)))


def files_of(sources, thread):
    return {path: file.data for path, file in sources.checkpoints.files(thread).files.items()}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
