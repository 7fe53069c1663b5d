"""An agent whose scripted model keeps each request, and files to give it."""

from deepagents import create_deep_agent
from deepagents.backends import CompositeBackend, FilesystemBackend, StateBackend, StoreBackend
from deepagents.backends.utils import create_file_data
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from tests.support.agents import Context, config

COUNTED = 9_000


class WatchedModel(BaseChatModel):
    """Makes the `calls` one reply at a time. `requests` has what it was sent, by the id of its reply."""

    calls: list = []  # noqa: RUF012
    requests: dict = {}  # noqa: RUF012
    counts: bool = False

    @property
    def _llm_type(self):
        return "watched"

    def bind_tools(self, tools, **kwargs):
        return self.bind(playing=True)

    def _generate(self, messages, stop=None, run_manager=None, playing=False, **kwargs):
        reply = AIMessage(f"They talked, {len(self.requests)} times.")
        if playing:
            call = self.calls.pop(0) if self.calls else None
            made = [{"name": call.tool, "args": call.args, "id": call.id}] if call else []
            reply = AIMessage("" if call else "Done.", tool_calls=made, id=f"reply-{len(self.requests)}")
            if self.counts:
                tokens = COUNTED + len(self.requests)
                reply.usage_metadata = {"input_tokens": tokens, "output_tokens": 1, "total_tokens": tokens + 1}
            self.requests[reply.id] = list(messages)
        return ChatResult(generations=[ChatGeneration(message=reply)])


def backend_of(storage):
    memories = StoreBackend(namespace=lambda run: ("users", run.context.user_id, "memories"))
    routes = {"/memories/": memories, "/workspace/": FilesystemBackend(storage.workspace, virtual_mode=True)}
    return CompositeBackend(StateBackend(), routes)


def deep_agent(storage, model, **options):
    usual = {"backend": backend_of(storage), "checkpointer": storage.saver, "store": storage.store}
    return create_deep_agent(model, context_schema=Context, **usual | options)


def turn(graph, model, prompt, *calls, thread="t", user="alice", at=None, **options):
    model.calls = list(calls)
    graph.invoke({"messages": [("user", prompt)]}, config(thread, at, user_id=user), context=Context(user), **options)


def remember(storage, text, user="alice", key="/AGENTS.md"):
    storage.store.put(("users", user, "memories"), key, create_file_data(text))


def skill_text(name, description=None):
    return f"---\nname: {name}\ndescription: {description or f'Use it to {name}.'}\n---\nThe body of {name}.\n"


def add_file(storage, path, text):
    file = storage.workspace / path
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text if isinstance(text, bytes) else text.encode())


def add_skill(storage, name, description=None):
    add_file(storage, f"skills/{name}/SKILL.md", skill_text(name, description))
