import json
import shutil
from pathlib import Path

import pytest

from tests.support.corpus import fingerprint
from tests.support.reading import contents, execute, opened

OLDER = Path(__file__).with_name("older")


@pytest.fixture(params=["mixed.sqlite", "mixed.sql"])
def older(request, tmp_path):
    if request.param == "mixed.sql":
        source = request.getfixturevalue("postgres_url")
        request.getfixturevalue("postgres_server").load_dump(source, OLDER / request.param)
    else:
        source = shutil.copy(OLDER / request.param, tmp_path)
    return source, json.loads((OLDER / f"{request.param}.json").read_bytes())


def test_plain_graph_of_2024_with_json_and_msgpack_in_one_thread(older):
    source, answers = older
    table = "checkpoint_writes" if "://" in source else "writes"
    assert {"json", "msgpack"} <= {
        row[0] for row in execute(source, f"SELECT type FROM {table} WHERE thread_id = 'chat'")
    }
    before = fingerprint([source])
    with opened(source) as sources:
        reader = sources.checkpoints
        titles = {thread_id: opening.title for thread_id, opening in reader.thread_starts(list(answers)).items()}
        assert titles == {"chat": "Hello", "seeded": "Seeded", "paused": "Wait"}
        for thread_id, checkpoints in answers.items():
            log = reader.log(thread_id)
            assert (log.by_id.keys(), log.problems) == (checkpoints.keys(), ())
            for at, expected in checkpoints.items():
                state = reader.state(thread_id, at)
                files = {path: text.encode() for path, text in expected["files"].items()}
                assert contents(log.files_at(at)) == contents(reader.files(thread_id, at).files) == files
                assert [[message.role, message.text] for message in state.messages] == expected["messages"]
                # Includes `topic`, whose value is its own name, like those of the channels that mark a node.
                assert sorted(name for name, value in state.values.items() if value) == expected["channels"]
    assert fingerprint([source]) == before


def test_thread_ts_layout_is_refused_by_name(cli, tmp_path):
    result = cli("threads", shutil.copy(OLDER / "thread-ts.sqlite", tmp_path))
    assert result.exit_code == 2
    assert "thread_ts" in result.stderr
