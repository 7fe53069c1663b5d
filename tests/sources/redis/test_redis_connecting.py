import socket
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress

import pytest

import inspector
from inspector.model.connection import Connection
from inspector.model.credentials import CredentialError
from inspector.model.errors import BadInputError, CancelledError, SourceError
from inspector.settings.addresses import locate, without_password
from inspector.sources.cancellation import Cancellation
from inspector.sources.opening import open_sources
from tests.support.reading import opened
from tests.support.systems import need_servers


@contextmanager
def answering(reply):
    """A server that calls `reply` with what it is sent, and sends back the result."""

    need_servers()

    def serve():
        with suppress(OSError), listener.accept()[0] as client:
            while sent := client.recv(65536):
                client.sendall(reply(sent))

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        yield f"redis://127.0.0.1:{listener.getsockname()[1]}"


@pytest.mark.parametrize(
    ("pasted", "saved", "password", "label"),
    [
        ("REDIS_URL='redis://:p@ss/w#rd@db/2'", "redis://db/2", "p@ss/w#rd", "db:6379/2"),
        ("rediss://me:s%20t@db:6380/?ssl_cert_reqs=none", "rediss://me@db:6380?ssl_cert_reqs=none", "s t", "db:6380/0"),
        ("Redis://db?db=3&password=x&ssl=true&decode_responses=True", "rediss://db?db=3", "x", "db:6379/3"),
        ("redis://[::1]:7000/1?store_prefix=a:b", "redis://[::1]:7000/1?store_prefix=a:b", None, "[::1]:7000/1"),
    ],
)
def test_an_address_as_pasted(pasted, saved, password, label):
    location = locate(pasted)
    assert (without_password(pasted), location.password, location.label) == (saved, password, f"Redis {label}")


def test_a_kept_password_is_tied_to_the_server_the_user_and_tls():
    same = {locate(url).account for url in ("redis://db/1", "redis://default@db:6379/2?store_prefix=a")}
    others = {locate(url).account for url in ("rediss://db/1", "redis://me@db/1", "redis://db:1/1")}
    assert (len(same), len(same | others)) == (1, 4)


@pytest.mark.parametrize(
    ("url", "said"),
    [
        ("redis://:hunter2@db/agent", "by its number"),
        ("redis://:hunter2@db:port", "host or port"),
        ("redis://me:hunter2", "host or port"),
        ("redis://:hunter2@a:1,b:2", "Redis Cluster"),
        ("redis+sentinel://:hunter2@db/main", "Sentinel"),
        ("redis://:hunter2@db?store_prefx=a", "unknown option, store_prefx"),
    ],
)
def test_a_bad_address_is_refused_without_its_password(url, said):
    with pytest.raises(BadInputError, match=said) as refused:
        locate(url)
    assert "hunter2" not in str(refused.value)


def test_showing_an_address_imports_no_driver():
    code = "import sys, inspector.settings.addresses as a; a.locate('redis://db').label; print('redis' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_a_wrong_password_is_asked_for_again(redis):
    with redis.account("+@all") as url, pytest.raises(CredentialError) as refused:
        opened(wrong := locate(url).with_password("hunter2").source)
    assert (refused.value.refused, refused.value.source, "hunter2" in str(refused.value)) == (True, wrong, False)


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (b"*2\r\n$4\r\nmode\r\n$7\r\ncluster\r\n$-1\r\n", "is a Redis Cluster"),
        (b"*0\r\n$-1\r\n-MOVED 1 127.0.0.1:1\r\n", "is a Redis Cluster"),
        (b"*0\r\n-ERR unknown command 'JSON.GET'\r\n", "no JSON module"),
        (b"-NOAUTH Authentication required.\r\n", "wants a password"),
        (b"-LOADING Redis is loading the dataset in memory\r\n", "still loading"),
        (b"HTTP/1.1 400 Bad Request\r\n", "doesn't answer as Redis does"),
        (b"", "didn't answer within"),
    ],
)
def test_a_server_that_cannot_be_read_says_why(reply, said):
    def answer(sent):
        return b"+OK\r\n" * sent.count(b"SETINFO") or reply

    with answering(answer) as url, pytest.raises(SourceError, match=said):
        opened(url if reply else f"{url}?socket_timeout=0.1")


def test_a_server_that_is_down():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(SourceError, match="can't be reached"):
            opened(f"redis://127.0.0.1:{unused.getsockname()[1]}")


def test_a_wait_is_cancelled():
    cancellation = Cancellation()
    with answering(lambda _: cancellation.request() or b"") as url, pytest.raises(CancelledError):
        open_sources(Connection((f"{url}?socket_timeout=600",)), cancellation)


def test_a_dropped_connection_is_made_again(redis, storage):
    storage.store.put(("n",), "k", {})
    with opened(redis.url) as sources:
        sources.store.client._connection._sock.shutdown(socket.SHUT_RDWR)
        assert sources.store.get(("n",), "k")


def test_a_projects_variables_and_code_lead_to_it(tmp_path):
    (tmp_path / ".env").write_text("REDIS_URL=redis://:hunter2@cache/1\n")
    (tmp_path / "agent.py").write_text(
        "from langgraph.checkpoint.redis import RedisSaver\n"
        "with RedisSaver.from_conn_string('redis://:hunter2@db/2') as saver: pass\n"
        "import os, redis\n"
        "other = RedisSaver(redis_client=redis.Redis.from_url('redis://second'))\n"
        "redis.Redis('third', port=int(os.getenv('NO_SUCH_PORT', '7000')), db=3, ssl=True, password='hunter2')\n"
        "redis.Redis(host=unknown())\n"
    )
    with inspector.open(tmp_path) as nothing:
        offers = [offer for offer in nothing.project(tmp_path).offers if offer.kind == "url"]
    assert [(it.source, it.label) for it in offers] == [
        ("env:REDIS_URL", "Redis cache:6379/1"),
        ("redis://db/2", "Redis db:6379/2"),
        ("redis://second", "Redis second:6379/0"),
        ("rediss://third:7000/3", "Redis third:7000/3"),
    ]
