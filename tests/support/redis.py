"""Redis for tests: fakeredis over TCP, or the real server that `MEMORY_INSPECTOR_TEST_REDIS` names.

A real one needs the JSON module, and its database must be empty: it is emptied again after each use. The library's own
saver and Store do the writing. Only what they ask of the search module is replaced, by scans.
"""

import json
import os
import re
import threading
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import fakeredis
from fakeredis.commands_mixins._mixin_base import CommandsMixinBase, SimpleString
from langgraph.checkpoint.redis import RedisSaver, ShallowRedisSaver
from langgraph.checkpoint.redis.key_registry import SyncCheckpointKeyRegistry
from langgraph.store.redis import RedisStore
from langgraph.store.redis.base import _namespace_to_text
from redis import Redis

from tests.support.agents import Storage
from tests.support.systems import need_servers

REAL_SERVER = "MEMORY_INSPECTOR_TEST_REDIS"


class _OrderedRegistry(SyncCheckpointKeyRegistry):
    """Gives parallel writes in the order in which the run applied them. The library's own goes by task id."""

    def get_write_keys(self, *ids):
        keys = super().get_write_keys(*ids)
        writes = zip(self._redis.json().mget(keys, ".") if keys else (), keys, strict=True)
        return [key for *_, key in sorted((it["task_path"], it["task_id"], it["idx"], key) for it, key in writes if it)]


class Saver(RedisSaver):
    """Never loses the race in which a checkpoint resets the `has_writes` that its writes have set."""

    def __init__(self, client, in_run_order=True, **options):
        super().__init__(redis_client=client, **options)
        self._key_registry = (_OrderedRegistry if in_run_order else SyncCheckpointKeyRegistry)(client)
        self._turn = threading.Lock()

    def put_writes(self, config, writes, task_id, task_path=""):
        with self._turn:
            self._redis.json().set(self.key(config), "$", {}, nx=True)  # fakeredis can't merge into a missing key
            super().put_writes(config, writes, task_id, task_path)

    def put(self, *arguments):
        with self._turn:
            config = super().put(*arguments)
            if self._key_registry.has_writes(*_ids(config)):
                self._redis.json().set(self.key(config), "$.has_writes", True)
            return config

    def list(self, config, *, before=None, limit=None, **_):
        start = self.key({"configurable": config["configurable"] | {"checkpoint_id": "*"}})
        ids = sorted((key.decode().rpartition(":")[2] for key in self._redis.scan_iter(start, 5000)), reverse=True)
        for at in [it for it in ids if not before or it < before["configurable"]["checkpoint_id"]][:limit]:
            yield self.get_tuple({"configurable": config["configurable"] | {"checkpoint_id": at}})

    def key(self, config):
        return self._make_redis_checkpoint_key(*_ids(config))


class Store(RedisStore):
    def __init__(self, client, **options):
        super().__init__(client, cluster_mode=False, **options)
        self._turn = threading.Lock()

    def batch(self, operations):
        with self._turn:
            return [self._run(operation) for operation in operations]

    def _run(self, operation):
        def found(prefix):
            keys = list(self._redis.scan_iter(f"{prefix}:0*", 5000))
            wanted = _namespace_to_text(operation.namespace), operation.key
            documents = zip(keys, self._redis.json().mget(keys, ".") if keys else (), strict=True)
            matches = [(key, it) for key, it in documents if (it["prefix"], it["key"]) == wanted]
            return SimpleNamespace(docs=[SimpleNamespace(id=key.decode(), json=json.dumps(it)) for key, it in matches])

        self.store_index.search = lambda query: found(self.store_prefix)
        if self.index_config:
            self.vector_index.search = lambda query: found(self.vector_prefix)
        return super().batch([operation])[0]


@dataclass
class RedisDatabase:
    url: str
    client: Any

    def storage(self, folder, saver=None, store=None):
        """What `Agent` takes."""
        return Storage("redis", saver or Saver(self.client), store or Store(self.client), self.url, self.url, folder)

    def shallow_saver(self):
        return ShallowRedisSaver(redis_client=self.client)

    def keys(self, pattern="*"):
        return sorted(key.decode() for key in self.client.scan_iter(pattern, 5000))

    def writes(self, channel, thread="t"):
        """The keys of the main agent's writes to a channel, the oldest first."""
        keys = self.keys(f"checkpoint_write:{thread}:__empty__:*")
        return [key for key in keys if self.client.json().get(key)["channel"] == channel]

    @contextmanager
    def account(self, *rules):
        """The URL of a user with these ACL rules."""
        self.client.execute_command("ACL", "SETUSER", "inspector-test", "on", ">secret", "~*", *rules)
        try:
            yield "{}://inspector-test:secret@{}".format(self.url.partition(":")[0], re.split("//|@", self.url)[-1])
        finally:
            self.client.execute_command("ACL", "DELUSER", "inspector-test")

    def dump(self):
        """Each key's content, and the moment at which it expires."""
        keys, kinds, contents = self.keys(), self.client.pipeline(False), self.client.pipeline(False)
        for key in keys:
            kinds.type(key)
        reads = {b"string": ("GET",), b"zset": ("ZRANGE", 0, -1, "WITHSCORES"), b"hash": ("HGETALL",)}
        for key, kind in zip(keys, kinds.execute(), strict=True):
            name, *arguments = reads.get(kind, ("JSON.GET",))
            contents.execute_command(name, key, *arguments).pexpiretime(key)
        replies = contents.execute()
        return dict(zip(keys, zip(replies[::2], replies[1::2], strict=True), strict=True))


@contextmanager
def redis_database():
    need_servers()
    with ExitStack() as stack:
        url = os.environ.get(REAL_SERVER) or stack.enter_context(fake_server())
        client = stack.enter_context(Redis.from_url(url))
        assert not client.dbsize(), f"{REAL_SERVER} must name an empty database."
        stack.callback(client.flushdb)
        yield RedisDatabase(url, client)


@contextmanager
def fake_server():
    usual = CommandsMixinBase._key_value_type

    def kind(key):  # fakeredis has no TYPE for a JSON key
        return SimpleString(b"ReJSON-RL") if type(key.value) is dict else usual(key)

    with (
        fakeredis.TcpFakeServer(("127.0.0.1", 0)) as server,
        patch.object(CommandsMixinBase, "_key_value_type", staticmethod(kind)),
        patch.object(server.RequestHandlerClass, "disable_nagle_algorithm", True),
    ):
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"redis://127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()


def _ids(config):
    return [config["configurable"].get(name, "") for name in ("thread_id", "checkpoint_ns", "checkpoint_id")]
