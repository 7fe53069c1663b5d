import threading
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

import inspector
from inspector.api.demo import demo_connection, demo_embedder
from inspector.model.errors import CancelledError, InspectorError
from inspector.settings.folders import data_folder
from tests.support.reading import opened


def test_demo_is_made_once_and_tells_its_story():
    connection = demo_connection(opened())
    with inspector.open(*connection.sources, routes={it.prefix: it.target for it in connection.routes}) as memory:
        threads = memory.threads()
        assert len(threads) >= 12
        assert timedelta() < datetime.now(UTC) - threads[0].updated_at < timedelta(minutes=10)
        assert threads[0].updated_at - threads[-1].updated_at > timedelta(days=14)
        writes = memory.writes(threads[0].thread_id)
        assert {write.backend for write in writes} == {"state", "store", "disk"}
        assert {write.subagent for write in writes if write.path == "/draft.md"} == {None, "researcher", "editor"}
        assert [write.path for write in writes if write.outcome != "ok"] == ["/memories/preferences.md"]
        assert any(path.startswith("/large_tool_results/") for path in memory.files(threads[0].thread_id).files)
        assert {(item.expired, item.expires_at is None) for item in memory.items("users")} == {
            (True, False),
            (False, False),
            (False, True),
        }
        assert b"Asia/Singapore" in memory.item("users.u_1842.memories", "/profile.md").data
        users = {it.user: it for it in memory.users()}
        assert sum(len(it.threads) for it in users.values()) == len(threads)
        assert {name: len(it.threads) for name, it in users.items() if it.inferred} == {
            "u_2001": 2,
            "u_2002": 1,
            "u_3001": 1,
        }
        assert {(it.namespace[1], it.tool or it.node) for it in memory.writes(namespace="orgs")} == {
            (tenant, author) for tenant in ("acme", "globex") for author in ("save_fact", "reflect")
        }
        found = {(it.code, it.key or it.path) for it in memory.doctor().findings}
        assert {("missing-vector", "crm-vat"), ("outdated-vector", "crm-contact")} <= found
        assert [path for code, path in found if code == "skipped-skill"] == ["/skills/translate/SKILL.md"]
        embedder = demo_embedder(connection.sources[1])
        assert "euros" in memory.recall("Which currency?", embedder, "orgs.acme").hits[0].item.value["fact"]

    mark = Path(connection.sources[-1], "mark")
    mark.touch()
    assert demo_connection(opened()) == connection
    assert mark.exists()
    assert [path.name for path in data_folder().iterdir()] == ["demo"]

    (data_folder() / "demo" / "embedder.py").unlink()  # as an earlier release left it
    assert demo_connection(opened()) == connection
    assert not mark.exists()
    assert len(list(data_folder().glob("earlier-*/demo/workspace/mark"))) == 1


def test_the_demo_is_never_written_over_a_folder(cli, tmp_path):
    refused = cli("demo", "--to", tmp_path)
    assert refused.exit_code == 2 and "exists already" in refused.stderr
    assert not list(tmp_path.iterdir())


def test_cancelled_demo_leaves_nothing():
    sources = opened()
    threading.Timer(0.2, sources.cancellation.request).start()
    with pytest.raises(CancelledError):
        demo_connection(sources)
    assert list(data_folder().iterdir()) == []


def test_demo_that_cannot_be_written(inspector_home):
    (inspector_home / "data").touch()
    with pytest.raises(InspectorError, match="Can't write the demo"):
        demo_connection(opened())
