"""A thread that was deleted under any version of the undo file comes back. Never regenerate these files."""

import shutil
from pathlib import Path

import pytest
from langgraph.checkpoint.sqlite import SqliteSaver

from inspector.settings.folders import data_folder


@pytest.mark.parametrize("version", [1, 2])
def test_it_is_restored_from_its_undo_file(version, cli, tmp_path):
    saved = Path(__file__).with_name(str(version)) / "deleted-thread"
    (undo_file,) = saved.glob("*.undo")
    assert undo_file.read_bytes().startswith(b"memory-inspector undo %d\n" % version)
    (data_folder() / "undo").mkdir(parents=True)
    shutil.copy(undo_file, data_folder() / "undo")
    database = shutil.copy(saved / "chat.sqlite", tmp_path)

    assert cli("undo", database, "--id", undo_file.stem, "--json").json == {"restored": 1, "skipped": 0}

    with SqliteSaver.from_conn_string(database) as saver:
        history = list(saver.list({"configurable": {"thread_id": "deleted"}}))
    texts = [message.text for message in history[0].checkpoint["channel_values"]["messages"]]
    assert (len(history), texts) == (6, ["My name is Zoë.", "Noted.", "I like tea.", "Noted."])
    assert cli("changes", "--json").json[0]["status"] == "undone"
