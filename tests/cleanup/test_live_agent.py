import json
import subprocess
import sys
import threading
import time
from itertools import count

import pytest

from tests.support.agents import Agent, Call, read, write
from tests.support.reading import execute

EXPIRED = 1_500
# Many small transactions give the agent many chances to run into one.
PURGE = "from inspector.cleanup import deleting; deleting.ITEMS_PER_BATCH = 10; from inspector.cli import main; main()"


@pytest.mark.parametrize("storage", ["sqlite", "postgres"], indirect=True)
def test_an_agent_writes_and_renews_through_a_purge(storage, caplog):
    source, store = storage.store_source, storage.store
    store.ttl_config = {"default_ttl": 60, "refresh_on_read": True}
    if storage.kind == "sqlite":
        # A busy machine's pause between reading and renewing: when another writer does most harm.
        store.conn.set_trace_callback(lambda statement: time.sleep(0.004 * ("UPDATE store" in statement)))
    execute(
        source,
        f"WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < {EXPIRED - 1})"
        " INSERT INTO store (prefix, key, value, expires_at, ttl_minutes)"
        """ SELECT 'users.u' || (i / 3) || '.memories', '/' || (i % 3), '{"content": "old"}',"""
        " '2001-01-01 00:00:00', 60 FROM n",
    )
    agent, written, renewed, errors = Agent(storage), set(), set(), []

    def keep_renewing():
        # Searching reads and then renews in one transaction, which is the easiest kind to break.
        try:
            for number in count():
                time.sleep(0.002)
                if purge.poll() is not None:
                    return
                namespace = ("users", f"u{499 - number % 100 * 5}", "memories")
                if items := store.search(namespace):
                    renewed.update((".".join(namespace), item.key) for item in items if store.get(namespace, item.key))
        except Exception as error:
            errors.append(error)

    command = [sys.executable, "-c", PURGE, "purge", source, "--yes", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as purge:
        renewing = threading.Thread(target=keep_renewing)
        renewing.start()
        while purge.poll() is None:
            user = f"u{len(written) * 7 % 500}"
            steps = write("/memories/0", "new"), Call("ls", {"path": "/memories/"}), read("/memories/0")
            agent.run(*steps, thread=user, user_id=user)
            written.add((f"users.{user}.memories", "/0"))
            messages = agent.graph.get_state({"configurable": {"thread_id": user}}).values["messages"]
            errors += [message.text for message in messages if getattr(message, "status", "") == "error"]
        renewing.join()
        result = json.loads(purge.stdout.read())

    assert errors == []
    assert caplog.messages == []  # The SQLite Store only logs a renewal that failed.
    assert written
    assert renewed
    assert written | renewed <= set(execute(source, "SELECT prefix, key FROM store"))
    assert result["deleted"] > EXPIRED / 4
    assert result["deleted"] + result["skipped"] == result["matched"]
    assert store.sweep_ttl() == 0
