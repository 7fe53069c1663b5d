"""What users saved under format version 1 must open whole in every later release. Never regenerate these files."""

import shutil
from pathlib import Path

from inspector.cleanup.undo_file import UndoFile
from inspector.model.connection import Connection
from inspector.sandbox.scripts import load_script
from inspector.settings.cleanup import load_settings
from inspector.settings.connections import expand_saved
from inspector.settings.dismissed import load_dismissed
from inspector.settings.folders import config_folder, data_folder

SAVED = Path(__file__).with_name("1")


def test_a_saved_connection():
    connection = expand_saved(Connection((str(SAVED / "connection.toml"),)))
    assert (connection.name, connection.colour, connection.never_writable) == ("Team", "red", True)
    assert [Path(source) for source in connection.sources] == [SAVED / "store.sqlite"]
    assert [*map(str, connection.routes), *map(str, connection.cleanup_rules)] == ["/m/=store:a.b", "users.*=7d"]


def test_a_script():
    script = load_script(str(SAVED / "script.toml"))
    (call,) = script.calls
    assert [*map(str, script.routes)] == ["/=state", "/memories/=store:users.{user_id}.memories"]
    assert (call.tool, call.identity.thread, call.expect) == ("write_file", "a", "store:users.alice.memories")


def test_settings():
    config_folder().mkdir(parents=True, exist_ok=True)
    for name in ("cleanup.json", "dismissed.json"):
        shutil.copy(SAVED / name, config_folder())
    settings = load_settings()
    assert (settings.keep_days, [*map(str, settings.rules["a store"])]) == (45, ["users.*.episodic=7d"])
    assert load_dismissed() == {"0123456789ab"}


def test_an_undo_file(cli):
    (undo_file,) = SAVED.glob("*.undo")
    (data_folder() / "undo").mkdir(parents=True)
    shutil.copy(undo_file, data_folder() / "undo")
    (change,) = cli("changes", "--json").json
    assert (change["id"], change["count"], change["status"]) == (undo_file.stem, 2, "applied")
    with UndoFile.open(undo_file.stem) as opened:
        (batch,) = opened.batches()
    put, expired = "2026-12-25 07:42:43", "2026-12-25 07:42:44.515201+00:00"
    assert tuple(batch.before[0][0][:7]) == ("cache", "expired", b'{"answer":1}', put, put, expired, 0.01)
