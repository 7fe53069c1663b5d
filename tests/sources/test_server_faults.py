"""How the Agent Server adapter takes refusals, silence and odd replies, from a stand-in on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from inspector.model.connection import Connection
from inspector.model.errors import CancelledError
from inspector.model.store import ItemQuery
from inspector.sources.cancellation import Cancellation
from inspector.sources.opening import open_sources
from tests.support.reading import opened

EMPTY = {"/threads/search": [], "/threads/count": 0, "/store/items/search": {"items": []}}


class StandIn(ThreadingHTTPServer):
    """`answer(path, body)` gives (status, value, headers), or None for what an empty server says."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.answer = lambda path, body: None
        self.keys = []
        self.ended = threading.Event()

    def handle_error(self, request, client_address):
        pass  # A client that gave up has closed its socket.


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"] or 0)) or "{}")
        self.server.keys.append(self.headers["x-api-key"])
        status, value, headers = self.server.answer(self.path, body) or (200, EMPTY[self.path], {})
        data = value if isinstance(value, bytes) else json.dumps(value).encode()
        self.send_response(status)
        for name, text in {"content-length": len(data), **headers}.items():
            self.send_header(name, str(text))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST

    def log_message(self, *_):
        pass


@pytest.fixture
def stand_ins(monkeypatch):
    monkeypatch.setattr("inspector.sources.server.client.BACKOFF_SECONDS", (0.01, 0.01, 0.01))
    servers = StandIn(), StandIn()
    for server in servers:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    yield servers
    for server in servers:
        server.ended.set()
        server.shutdown()
        server.server_close()


@pytest.fixture
def server(stand_ins):
    return stand_ins[0]


@pytest.mark.parametrize(
    ("reply", "options", "said"),
    [
        ((401, {}, {}), [], "wants an API key (401)"),
        ((401, {}, {}), ["--api-key-env=KEY"], "refused the API key (401)"),
        ((403, {}, {}), ["--api-key-env=KEY"], "(403); use a key that may read it"),
        ((429, {}, {}), [], "limiting requests (429)"),
        ((429, {}, {"retry-after": 3600}), [], "limiting requests (429)"),
        ((503, {}, {}), [], "is unavailable (503)"),
        ((500, {"detail": "bad \x1b[2J s3cret-key"}, {}), ["--api-key-env=KEY"], "500 (bad"),
        ((404, {}, {}), [], "not as an Agent Server"),
        ((200, b"<html>", {}), [], "as an Agent Server does"),
        ((200, [1], {}), [], "as an Agent Server does"),
        (None, ["--api-key-env=UNSET_KEY"], "UNSET_KEY is not set"),
    ],
)
def test_a_refusal_is_one_clear_line(server, cli, reply, options, said):
    server.answer = lambda *_: reply
    result = cli("threads", server.url, *options, env={"KEY": "s3cret-key"})
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
    assert said in result.stderr
    assert "s3cret" not in result.stderr
    assert "\x1b" not in result.stderr


def test_a_busy_server_is_tried_again(server, cli):
    replies = iter([(429, {}, {"retry-after": 0}), (503, {}, {}), (502, {}, {})])
    server.answer = lambda *_: next(replies, None)
    assert cli("threads", server.url, "--json").json == []


def test_the_key_is_sent_only_when_chosen_and_never_redirected(stand_ins, cli):
    first, second = stand_ins
    environment = {"LANGSMITH_API_KEY": "chosen", "HTTP_PROXY": second.url}
    assert cli("threads", first.url, env=environment).exit_code == 0
    assert set(first.keys) == {None}
    first.answer = lambda path, _: (307, {}, {"location": second.url + path})
    result = cli("threads", first.url, "--api-key-env=LANGSMITH_API_KEY", env=environment)
    assert "which is not followed" in result.stderr
    assert "Several" in cli("threads", first.url, second.url, "--api-key-env=LANGSMITH_API_KEY", env=environment).stderr
    assert (first.keys[-1], second.keys) == ("chosen", [])


def test_a_silent_server_times_out_or_is_cancelled(server, cli, monkeypatch):
    cancellation = Cancellation()
    server.answer = lambda *_: (cancellation.request(), server.ended.wait(60), None)[-1]
    with pytest.raises(CancelledError):
        open_sources(Connection((server.url,)), cancellation)
    monkeypatch.setattr("inspector.sources.server.client.SILENCE_SECONDS", 0.1)
    assert "didn't answer in time" in cli("threads", server.url).stderr


def test_a_server_that_is_down(server, cli):
    server.shutdown()
    server.server_close()
    assert "Can't reach the Agent Server" in cli("threads", server.url).stderr


def test_a_part_that_is_switched_off_is_left_out(server):
    server.answer = lambda path, _: (404, {}, {}) if path.startswith("/store") else None
    with opened(server.url) as sources:
        assert (sources.checkpoints.threads().rows, sources.store) == ((), None)
        assert "Store is left out" in sources.warnings[0]


def test_an_older_server_and_a_thread_whose_graph_is_gone(server):
    def answer(path, body):
        if path == "/threads/search":
            return (422, {}, {}) if "select" in body else (200, [{"thread_id": "t"}][body.get("offset", 0) :], {})
        return None if path.startswith("/store") else (404, {"detail": "Graph 'old' not found"}, {})

    server.answer = answer
    with opened(server.url) as sources:
        assert [row.thread_id for row in sources.checkpoints.threads().rows] == ["t"]
        assert "Graph 'old' not found" in sources.checkpoints.thread_starts(["t"])["t"].problem


@pytest.mark.parametrize("fault", ["ties", "short pages"])
def test_no_item_is_missed_between_pages(server, monkeypatch, fault):
    monkeypatch.setattr("inspector.sources.server.store.ITEMS_PER_PAGE", 4)
    items = [{"namespace": ["n"], "key": f"{number:02}", "value": {}} for number in range(12)]

    def answer(path, body):
        if path.startswith("/store"):
            order = items[::-1] if fault == "ties" and body["offset"] else items
            return 200, {"items": order[body["offset"] :][: body["limit"] if fault == "ties" else 3]}, {}
        return None

    server.answer = answer
    with opened(server.url) as sources:
        assert [item.key for item in sources.store.items(ItemQuery())] == [item["key"] for item in items]


def test_a_server_that_tells_no_sizes_has_what_is_present_counted(server, cli):
    values = {"messages": [{"type": "human", "content": "12345"}]}
    state = {"checkpoint": {"checkpoint_id": "c"}, "metadata": {"step": -1}, "values": values}
    replies = {"/threads/t": {"thread_id": "t"}, "/threads/t/state": state}

    def answer(path, body):
        if path in ("/threads/search", "/threads/t/history"):
            first = [replies["/threads/t"] if "search" in path else state]
            return 200, [] if body.get("offset") or body.get("before") else first, {}
        return None if path in EMPTY else (200, replies[path], {}) if path in replies else (404, {}, {})

    server.answer = answer
    result = cli("storage", server.url, "--thread=t", "--json")
    assert [row["bytes"] for row in result.json if row["by"] == "kind"] == [5]
    assert "doesn't tell stored sizes" in result.stderr
