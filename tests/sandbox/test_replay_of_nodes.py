"""Replaying a thread whose agent is a node of a plain graph."""

import json

from tests.analysis.writes.test_nested_agents import nested
from tests.support.agents import edit, task, write


def test_each_call_inside_the_node_is_played_once(sqlite_storage, cli):
    nested(sqlite_storage).run(task(write("/a.md", "one"), name="writer"), edit("/a.md", "one", "two"))
    writes = json.loads(cli("run", *sqlite_storage.sources, "--replay", "t", "--json").stdout)["writes"]
    assert [(it["tool"], it["outcome"], it["subagent"]) for it in writes] == [
        ("write_file", "ok", "writer"),
        ("edit_file", "ok", None),
    ]
