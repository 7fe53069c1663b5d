"""The network stays off, apart from the hosts that the user allows."""

import json
import socket
from contextlib import closing

import pytest

from inspector.model.errors import BadInputError
from inspector.model.run.events import Refused
from inspector.model.run.hosts import Host, parse_host
from inspector.model.run.script import Call
from inspector.sandbox.isolation.gateway import Gateway
from tests.sandbox.runs import agent_from, run
from tests.sandbox.test_models import openai_reply, serving

BROWSER = '''
import urllib.request
from deepagents import create_deep_agent

def browse(url: str) -> str:
    """Fetches a page."""
    try:
        return urllib.request.urlopen(url).read().decode()
    except OSError as error:
        return str(error)

agent = create_deep_agent("anthropic:never-called", tools=[browse])
'''


@pytest.mark.parametrize(
    ("text", "host"),
    [
        (" API.Example.test. ", Host("api.example.test")),
        ("localhost:11434", Host("localhost", 11434)),
        ("https://example.test/v1", Host("example.test", 443)),
        ("[::1]:80", Host("::1", 80)),
        ("::1", Host("::1")),
    ],
)
def test_a_host_is_read_as_people_type_it(text, host):
    assert parse_host(text) == host == parse_host(str(host))


@pytest.mark.parametrize("text", ["", "*", "*.example.test", "a:b", "a:0", "a:70000", "a,b", "10.0.0.0/8", "u:p@a"])
def test_anything_else_is_refused(text):
    with pytest.raises(BadInputError, match="HOST:PORT"):
        parse_host(text)


def test_a_host_covers_only_its_own_name_and_port():
    assert Host("example.test").covers(Host("EXAMPLE.test.", 5432))
    assert Host("localhost", 80).covers(Host("127.0.0.1", 80))
    assert not Host("localhost", 80).covers(Host("localhost", 5432))
    assert not Host("example.test").covers(Host("api.example.test", 443))


def test_the_gateway_itself_refuses_and_tells_once():
    with socket.create_server(("127.0.0.1", 0)) as server, closing(Gateway([], None)) as gateway:
        port = server.getsockname()[1]
        for _ in range(2):
            with socket.create_connection(("127.0.0.1", gateway.address)) as guest:
                guest.sendall(json.dumps(["127.0.0.1", port, True]).encode() + b"\n")
                assert guest.makefile("rb").read() == b"-"
        assert list(gateway.news()) == [Refused(Host("127.0.0.1", port))]
        assert list(gateway.news()) == []


@pytest.mark.parametrize("level", ["", "none"])
def test_an_agent_reaches_the_allowed_host_and_no_other(tmp_path, monkeypatch, level):
    monkeypatch.setenv("MEMORY_INSPECTOR_SANDBOX", level)
    with serving(openai_reply) as (allowed, reached), serving(openai_reply) as (other, unreached):
        calls = (Call("browse", {"url": url}) for url in (allowed, other))
        events = run(*calls, agent=agent_from(tmp_path, BROWSER), allowed_hosts=(parse_host(allowed),))

    assert (len(reached), unreached) == (1, [])
    (refused,) = events.of(Refused)
    assert f"--allow-host {other.removeprefix('http://')}" in refused.message
