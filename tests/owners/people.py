"""Users of a real agent, whom a run knows from its context. It records only the metadata that it is given."""

import uuid

from deepagents.backends.utils import create_file_data
from langchain.tools import ToolRuntime, tool

import inspector
from tests.support.agents import Agent, Call, Context, config, edit
from tests.support.reading import execute

MEMORY = "/memories/AGENTS.md"
DEFAULT = "Nothing known yet."


class People:
    """`texts` are each user's first /AGENTS.md."""

    def __init__(self, storage, namespace="users.{user_id}", tools=(), **texts):
        self.storage, self.namespace = storage, namespace
        routes = {"/memories/": f"store:{namespace}", "/team/": "store:team"}
        self.agent = Agent(storage, routes, memory=["/team/RULES.md", MEMORY], tools=list(tools))
        for user, text in texts.items():
            self.put(user, text)

    def of(self, user):
        return tuple(self.namespace.format(user_id=user).split("."))

    def put(self, user, text):
        self.storage.store.put(self.of(user), "/AGENTS.md", create_file_data(text))

    def run(self, user, thread, *steps, **metadata):
        prompt = f"Turn {len(self.agent.model.scripts)}"
        self.agent.model.teach(prompt, steps)
        self.agent.graph.invoke({"messages": [("user", prompt)]}, config(thread, **metadata), context=Context(user))

    def as_on_deepagents_05(self):
        """It has no delta channels, and so its metadata may be left from the first run of the process."""
        without = "json_remove(CAST(metadata AS TEXT), '$.counters_since_delta_snapshot')"
        execute(self.storage.checkpoints_source, f"UPDATE checkpoints SET metadata = CAST({without} AS BLOB)")

    def open(self, **options):
        return inspector.open(*self.storage.sources, **options)

    def threads(self, **options):
        """The user of each thread that has one."""
        with self.open(**options) as memory:
            return {thread: it.user for it in memory.users() for thread in it.threads}


def saving_to(namespace):
    """A tool that keeps a record. `{user_id}` in the namespace comes from the run's context."""

    @tool
    def save(fact: str, runtime: ToolRuntime[Context], topic: str = "") -> str:
        """Keep a fact."""
        key, labels = str(uuid.uuid4()), namespace.format(user_id=runtime.context.user_id, topic=topic).split(".")
        runtime.store.put(tuple(labels), key, {"fact": fact})
        return f"Saved {key}"

    return save


def save(fact, **arguments):
    return Call("save", {"fact": fact, **arguments})


def learn(text, old=DEFAULT):
    return edit(MEMORY, old, text)
