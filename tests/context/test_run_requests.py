"""A run's requests, beside what a model's server really received."""

import inspector
from tests.sandbox.test_models import openai_reply, serving

AGENT = """
from deepagents import create_deep_agent
from deepagents.backends import FilesystemBackend
from langchain.agents.middleware import wrap_model_call
from langchain_core.messages import HumanMessage

@wrap_model_call
def remind(request, handler):
    return handler(request.override(messages=[HumanMessage("In no database"), *request.messages]))

backend = FilesystemBackend(".", virtual_mode=True)
agent = create_deep_agent(
    "anthropic:never-called", system_prompt="Be brief.", backend=backend, memory=["/AGENTS.md"], middleware=[remind]
)
"""


def text_of(content):
    return content if isinstance(content, str) else "\n".join(block["text"] for block in content or ())


def test_each_request_is_what_the_server_got(tmp_path):
    (tmp_path / "agent.py").write_text(AGENT)
    (tmp_path / "AGENTS.md").write_text("Likes tea")
    with serving(openai_reply) as (url, received), inspector.Inspector() as memory:
        agent = f"{tmp_path / 'agent.py'}:agent"
        result = memory.run(agent=agent, prompt="Hello", model_url=f"{url}/v1", allow_unprotected=True)

    assert not result.errors and len(result.requests) == len(received) == 2
    for request, (_, body) in zip(result.requests, received, strict=True):
        assert request["tools"] == body["tools"]
        texts = [text_of(it["content"]) for it in request["messages"]]
        assert texts == [text_of(it["content"]) for it in body["messages"]]
        assert "Be brief." in texts[0] and "Likes tea" in texts[0] and texts[1] == "In no database"
