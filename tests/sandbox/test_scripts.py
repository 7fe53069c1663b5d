"""Reading scripts, and naming the line that is wrong."""

import codecs

import pytest

from inspector.model.errors import BadInputError
from inspector.model.routes import Route
from inspector.model.run.script import Decision, Identity
from inspector.sandbox.scripts import load_script, ready_scripts

SCRIPT = '''\
version = 1
context = { user_id = "zoë" }

[routes]
"/" = "state"
"/data/" = "disk:data"

[[call]]
thread = "a"
tool = "write_file"
args = { file_path = "/a.md", content = """
[[call]]
tool = 3
""" }
expect = "state"

[[call]]
tool = "task"

[[call.call]]
tool = "delete"
args = { file_path = "/a.md" }
decision = "edit"
edited_args = { file_path = "/b.md" }

[[call]]  # the last one
tool = "ls"
parallel = true
'''


def load(tmp_path, data):
    path = tmp_path / "script.toml"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return load_script(str(path))


def test_a_script_is_read_with_its_lines(tmp_path):
    script = load(tmp_path, SCRIPT)
    first, second, third = script.calls
    assert script.routes == (Route("/", "state"), Route("/data/", "disk", root=str(tmp_path / "data")))
    assert script.identity == Identity(context={"user_id": "zoë"})
    assert (first.identity.thread, first.arguments["content"], first.expect) == ("a", "[[call]]\ntool = 3\n", "state")
    assert second.calls[0].decision == Decision("edit", {"file_path": "/b.md"})
    assert [call.line for call in (first, second, second.calls[0], third)] == [8, 17, 20, 26]
    assert third.parallel


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + SCRIPT.encode(),
        SCRIPT.replace("\n", "\r\n").encode(),
        SCRIPT.replace("\n", "\r\n").encode("utf-16"),
        SCRIPT.rstrip().encode(),
    ],
    ids=["bom", "crlf", "utf-16", "no-last-newline"],
)
def test_it_reads_the_same_however_it_was_saved(tmp_path, saved):
    assert load(tmp_path, saved) == load(tmp_path, SCRIPT)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("version = 1", "version = 2", "line 1: The script has version 2.*update Memory Inspector"),
        ("version = 1", "", "no version"),
        ('"disk:data"', '"dsik"', "line 6: The route '/data/' leads to 'dsik'"),
        ('expect = "state"', 'expect = "stat"', "line 15: `expect` is 'stat'"),
        ('expect = "state"', 'expects = "state"', "line 15: `expects` is not known here; did you mean `expect`"),
        ('tool = "ls"', "tool = 3", "line 27: `tool` must be text"),
        ('tool = "ls"', "", "line 26: This call has no tool"),
        ('tool = "ls"', 'tool = "ls', "line 27"),
        ('decision = "edit"', 'decision = "approve"', "line 23: .*go together"),
        ('args = { file_path = "/a.md" }', 'args = "/a.md"', "line 22: `args` must be a table"),
    ],
)
def test_a_mistake_names_its_line(tmp_path, old, new, said):
    with pytest.raises(BadInputError, match=said):
        load(tmp_path, SCRIPT.replace(old, new))


def test_a_route_may_be_named_like_a_setting_but_a_setting_is_no_route(tmp_path):
    assert load(tmp_path, 'version = 1\n[routes]\nuser = "store:u"').routes == (Route("user", "store", ("u",)),)
    with pytest.raises(BadInputError, match=r"line 3: `user` is below \[routes\]"):
        load(tmp_path, 'version = 1\n[routes]\nuser = "alice"')


def test_single_brackets_and_missing_files_are_explained(tmp_path):
    with pytest.raises(BadInputError, match=r"line 2: Start each call with \[\[call\]\]"):
        load(tmp_path, 'version = 1\n[call]\ntool = "ls"\n')
    with pytest.raises(BadInputError, match=r"There is no script .*composite"):
        load_script(str(tmp_path / "gone.toml"))


def test_ready_scripts_are_described_and_load_by_name():
    scripts = ready_scripts()
    assert scripts[0].name == "composite"
    assert sum(script.name.startswith("lab/") for script in scripts) == 9
    for script in scripts:
        assert script.title and script.description.endswith(".")
        assert load_script(script.name) == script
