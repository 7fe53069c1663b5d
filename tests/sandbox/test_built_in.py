"""The built-in agent, from the terminal and as the window drives it."""

import hashlib
from dataclasses import replace

import pytest

from inspector.api import run as api
from inspector.model.address import DiskAddress, StateAddress, StoreAddress
from inspector.model.errors import BadInputError, NotFoundError
from inspector.model.run.events import ApprovalNeeded, Failed, Idle, Ready
from inspector.model.run.request import DEFAULT_ROUTES
from inspector.model.run.script import Decision, Identity, Script
from inspector.sandbox.scripts import ready_scripts
from tests.sandbox.runs import STOP, delete, edit, landing, read, run, shell, task, write
from tests.support.corpus import fingerprint

ALICE = Identity(context={"user_id": "alice"})
MEMORIES = ("users", "alice", "memories")


def test_a_script_runs_with_no_sources_and_an_unmet_expect_exits_1(cli, tmp_path):
    script = tmp_path / "routing.toml"
    script.write_text(
        'version = 1\n[routes]\n"/memories/" = "store:users.{user_id}.memories"\n"/workspace/" = "disk"\n'
        + "".join(
            f'[[call]]\nthread = "a"\ncontext = {{ user_id = "alice" }}\ntool = "write_file"\n'
            f'args = {{ file_path = "{path}", content = "x" }}\nexpect = "{expect}"\n'
            for path, expect in (
                ("memories/./prefs.md", "store:users.alice.memories"),
                ("/workspace/w.md", "disk"),
                ("/memories-old/a.md", "store"),
            )
        )
    )
    done = cli("run", "--script", script, "--route", "/workspace=state", "--json")

    assert done.exit_code == 1
    assert done.json["isolation"] == api.probe_isolation(None).level
    fields = ("thread_id", "tool", "path", "outcome", "backend", "namespace", "key", "evidence", "subagent")
    assert [tuple(row[name] for name in fields) for row in done.json["writes"]] == [
        ("a", "write_file", "memories/./prefs.md", "ok", "store", list(MEMORIES), "/prefs.md", "observed", None),
        ("a", "write_file", "/workspace/w.md", "ok", "state", None, None, "observed", None),
        ("a", "write_file", "/memories-old/a.md", "ok", "state", None, None, "observed", None),
    ]
    assert "write_file /workspace/w.md (line 11): expected disk, got state." in done.stderr
    assert "write_file /memories-old/a.md (line 17): expected store, got state." in done.stderr


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([], "There is nothing to run"),
        (["--prompt", "Hello"], "The built-in agent has no model of its own"),
        (["--replay", "t"], "No checkpointer is open"),
        (["--script", "composite", "--at", "1"], "--at needs --fork"),
        (["--script", "composite", "--context", "alice"], "must look like NAME=TEXT"),
        (["--script", "composite", "--env", "NOT_SET_ANYWHERE"], "NOT_SET_ANYWHERE is not set"),
        (["--script", "composite", "--agent", "gone.py:agent"], "There is no file"),
        (["--prompt", "Hello", "--model-url", "localhost:1"], "The model's URL must look like"),
    ],
)
def test_a_bad_request_gets_one_sentence(cli, arguments, said):
    done = cli("run", *arguments)
    assert (done.exit_code, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert said in done.stderr


@pytest.mark.parametrize("level", ["", "none"])
def test_a_live_run_reads_real_data_takes_calls_and_decisions_and_changes_nothing(sqlite_storage, monkeypatch, level):
    monkeypatch.setenv("MEMORY_INSPECTOR_SANDBOX", level)
    sqlite_storage.store.put(MEMORIES, "/prefs.md", {"content": "Long answers.\n"})
    (sqlite_storage.workspace / "real.txt").write_bytes(b"Real.\n")
    (sqlite_storage.workspace / ".env").write_text("KEY=hidden\n")
    sources = [sqlite_storage.store_source, str(sqlite_storage.workspace)]
    before = fingerprint(sources)
    later = [
        edit("/memories/prefs.md", "Long", "Short", id="approved"),
        edit("/memories/prefs.md", "Short", "No", id="rejected"),
        task("general-purpose", edit("/workspace/real.txt", "Real", "Unreal", id="edited")),
        read("/workspace/.env", id="env"),
        write("/memories/a.md", "a", identity=Identity(context={"user_id": None}), id="nobody"),
        task("general-purpose", delete("/a.md")),
        delete("/workspace/real.txt"),
    ]
    decisions = {
        "approved": Decision("approve"),
        "rejected": Decision("reject", message="Not that."),
        "edited": Decision("edit", {"file_path": "/a.md", "old_string": "a", "new_string": "b"}),
    }
    overlays = []

    def user(opened, run_id, event):
        if isinstance(event, ApprovalNeeded):
            with pytest.raises(BadInputError, match="new arguments"):
                api.decide(opened, run_id, event.approval_id, Decision("edit"))
            api.decide(opened, run_id, event.approval_id, decisions[event.write.tool_call_id])
        elif isinstance(event, Idle) and later:
            api.send_call(opened, run_id, later.pop(0))
        elif isinstance(event, Idle):
            overlays.append(api.overlay(opened, run_id))
            with pytest.raises(NotFoundError):
                api.overlay(opened, run_id + 1)
            return STOP
        return None

    script = Script((write("/a.md", "a"),), DEFAULT_ROUTES, identity=ALICE, interrupt_on=("edit_file",))
    events = run(script=script, sources=sources, stay_alive=True, on_event=user)

    assert fingerprint(sources) == before
    asked = [event.write for event in events.of(ApprovalNeeded)]
    assert [(landing(it), it.before.data, it.after.data) for it in asked] == [
        ("store:users.alice.memories /prefs.md", b"Long answers.\n", b"Short answers.\n"),
        ("store:users.alice.memories /prefs.md", b"Short answers.\n", b"No answers.\n"),
        ("disk /real.txt", b"Real.\n", b"Unreal.\n"),
    ]
    assert [(it.outcome, it.evidence, it.path) for name in decisions for it in events.by(name)] == [
        ("ok", "observed", "/memories/prefs.md"),
        ("refused", "routed", "/memories/prefs.md"),
        ("ok", "observed", "/a.md"),
    ]
    assert events.by("edited")[0].proposed_path == "/workspace/real.txt"
    assert "hidden" not in events.call("env").result
    assert [(it.message, it.fatal) for it in events.of(Failed)] == [
        ("The namespace users.{user_id}.memories needs user_id; set it in the call's context.", False)
    ]
    assert "a subagent's delete doesn't reach its parent" in events.notices
    assert {address: (patch.version.data, patch.change) for address, patch in overlays[0].patches.items()} == {
        StateAddress("sandbox", "/a.md"): (b"b", "added"),
        StoreAddress(MEMORIES, "/prefs.md"): (b"Short answers.\n", "modified"),
        DiskAddress(str(sqlite_storage.workspace), "/real.txt"): (None, "deleted"),
    }


def test_with_no_os_sandbox_there_is_no_shell(monkeypatch, tmp_path):
    monkeypatch.setenv("MEMORY_INSPECTOR_SANDBOX", "none")
    events = run(shell(f"touch {tmp_path}/ran", id="shell"), routes=(replace(DEFAULT_ROUTES[2], prefix="/"),))
    assert events.of(Ready) and events.call("shell").outcome == "error"
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("script", [it for it in ready_scripts() if "/" not in it.name], ids=lambda it: it.name)
def test_ready_scripts_meet_their_expectations(script):
    run(script=script, approvals="approve").assert_clean()


def test_the_lab_finds_what_it_expects(cli):
    done = cli("lab", "--json")
    assert done.exit_code == 0
    same, gone = "3 of 3 identical", "3 of 3 not found"
    assert [(row["expected"], row["observed"]) for row in done.json] == [
        ("missing", gone),
        ("restored", same),
        ("not visible; the first thread still reads them", f"thread b: {gone}; thread a: {same}"),
        ("readable", same),
        ("readable", same),
        ("not visible", gone),
        ("readable: a leak", same),
        ("missing", gone),
        ("readable", same),
    ]
    assert done.json[1]["reads"][0]["read"] == hashlib.sha256(b"Source A: the saver keeps state.\n").hexdigest()
