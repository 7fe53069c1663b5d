"""Prompts to a real client, answered by an OpenAI-compatible server on the loopback address."""

import itertools
import json
import random
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from inspector.api import run as api
from inspector.model.run.events import Failed, Idle, Said
from inspector.model.run.request import Model, RunRequest
from inspector.sandbox.isolation import environment
from tests.sandbox.runs import STOP, agent_from, landing, needs_bubblewrap, run

KEY = "sk-test-0123456789"


@contextmanager
def serving(answer):
    """`answer(body)` gives the events of a streamed reply."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append((dict(self.headers), body))
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for event in answer(body):
                name = f"event: {event['type']}\n" if "type" in event else ""
                self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

        def do_GET(self):
            requests.append((dict(self.headers), None))
            self.send_error(404)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.05}, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", requests
        server.shutdown()


def openai_reply(body):
    last = body["messages"][-1]
    if last["role"] == "tool":
        return [
            {"choices": [{"delta": {"content": word}}]}
            for word in ("Saved ", f"it, with {KEY[:2]}", KEY[2:9], KEY[9:], " s")
        ]
    arguments = json.dumps({"file_path": f"/workspace/{last['content']}.md", "content": "text"})
    opening = {"id": f"call_{last['content']}", "function": {"name": "write_file", "arguments": arguments[:9]}}
    pieces = (opening, {"function": {"arguments": arguments[9:]}})
    return [{"choices": [{"delta": {"tool_calls": [{"index": 0, **piece}]}}]} for piece in pieces]


def test_a_key_is_masked_however_the_reply_is_split(monkeypatch):
    monkeypatch.setenv("LOCAL_PASS", KEY)
    masking, chance = environment.prepare(RunRequest(model=Model(key_variable="LOCAL_PASS"))), random.Random(1)
    text = f"sk-{KEY}{KEY} and sk-test, s{KEY}."
    for _ in range(200):
        cuts = sorted(chance.sample(range(len(text)), 8))
        shown = held = ""
        for start, end in itertools.pairwise([0, *cuts, len(text)]):
            piece, held = masking.masked_so_far(held + text[start:end])
            shown += piece
        assert shown + held == text.replace(KEY, "••••••••")


@pytest.mark.parametrize("level", ["", "none"])
def test_a_prompt_and_a_follow_up_are_streamed_and_the_key_is_never_shown(monkeypatch, level):
    monkeypatch.setenv("MEMORY_INSPECTOR_SANDBOX", level)
    monkeypatch.setenv("LOCAL_PASS", KEY)
    follow_ups = ["second"]

    def user(sources, run_id, event):
        if isinstance(event, Idle):
            return api.send_prompt(sources, run_id, follow_ups.pop()) if follow_ups else STOP
        return None

    with serving(openai_reply) as (url, requests):
        events = run(prompt="first", model=Model("tiny", f"{url}/v1", "LOCAL_PASS"), stay_alive=True, on_event=user)

    events.assert_clean()
    assert [(it.tool_call_id, landing(it)) for it in events.writes] == [
        ("call_first", "disk /first.md"),
        ("call_second", "disk /second.md"),
    ]
    assert [event.text for event in events.of(Said)] == ["Saved ", "it, with ", "••••••••", " ", "s"] * 2
    headers, body = requests[-1]
    assert (headers["Authorization"], body["model"]) == (f"Bearer {KEY}", "tiny")
    assert [it["content"] for it in body["messages"] if it["role"] == "user"] == ["first", "second"]
    assert KEY not in repr(events)


OWN_MODEL = """
import subprocess, sys, urllib.request
from deepagents import create_deep_agent
from langchain_anthropic import ChatAnthropic

fetch = "import urllib.request; urllib.request.urlopen('{other}')"

def browse() -> str:
    "Tries another server, in this process and in a child."
    try:
        exec(fetch)
    except OSError as error:
        return f"{{error}}, {{subprocess.run([sys.executable, '-c', fetch], capture_output=True).returncode}}"

agent = create_deep_agent(ChatAnthropic(model="claude-sonnet-4-5", base_url="{url}", max_retries=0), [browse])
"""


def anthropic_reply(body):
    used = len(body["messages"]) > 1
    block = {"type": "text", "text": ""} if used else {"type": "tool_use", "id": "own", "name": "browse", "input": {}}
    delta = {"type": "text_delta", "text": "No luck."} if used else {"type": "input_json_delta", "partial_json": "{}"}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"m{used}", "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage}
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "end_turn" if used else "tool_use"}, "usage": usage},
        {"type": "message_stop"},
    ]


@needs_bubblewrap
def test_the_agents_own_model_is_the_only_server_in_reach(tmp_path, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    with serving(anthropic_reply) as (url, requests), serving(openai_reply) as (other, other_requests):
        agent = agent_from(tmp_path, OWN_MODEL.format(url=url, other=other))
        events = run(prompt="Look it up.", agent=agent, environment=("ANTHROPIC_API_KEY",))

    events.assert_clean()
    assert other_requests == []
    assert [KEY in str(headers) for headers, _ in requests] == [True, True]
    assert events.call("own").result.endswith(
        f"The sandbox allows no connection to {other.removeprefix('http://')}>, 1"
    )
    assert [event.text for event in events.of(Said)] == ["No luck."]


def test_a_chosen_model_replaces_the_agents_own_and_its_silence_is_explained(tmp_path):
    with serving(anthropic_reply) as (own, own_requests), serving(lambda body: []) as (url, requests):
        agent = agent_from(tmp_path, OWN_MODEL.format(url=own, other=own))
        events = run(prompt="Hello", agent=agent, model=Model(url=url))

    assert own_requests == []
    assert "browse" in [tool["function"]["name"] for tool in requests[0][1]["tools"]]
    assert [event.message for event in events.of(Failed)] == [
        f"{url} sent no chat completion; check that the URL ends like /v1."
    ]
