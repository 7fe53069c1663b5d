"""`run --program` as a process of its own, since it shares the terminal's input and signals with the program."""

import json
import signal
import subprocess
import sys

from tests.sandbox.programs import write_program
from tests.support.systems import posix_only

SOURCE = """
import sys
from langgraph.store.memory import InMemoryStore

InMemoryStore().put(("said",), input(), {"arguments": sys.argv[1:]})
print("\\x1b[2Jsaved")
input()
"""


def start(tmp_path, *options):
    program = write_program(tmp_path / "project", SOURCE)
    command = [sys.executable, "-m", "inspector", "run", "--allow-unprotected", "--program", program, *options]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, text=True, cwd=program.parent)


def test_arguments_and_input_reach_it_and_a_crash_exits_1_with_its_writes(tmp_path, cli):
    with start(tmp_path, "--json", "--keep-in", tmp_path / "kept", "--", "--json", "a b") as process:
        out, err = process.communicate("tea\n")

    answer = json.loads(out)
    assert (process.returncode, [write["key"] for write in answer["writes"]]) == (1, ["tea"])
    assert "EOFError" in answer["errors"][0]["message"]
    assert "Traceback" in answer["output"] and "Traceback" not in err
    items = json.loads(cli("items", tmp_path / "kept", "--json").stdout)
    assert [item["value"] for item in items] == [{"arguments": ["--json", "a b"]}]


@posix_only("signal to send to one process")
def test_ctrl_c_stops_it_and_lists_its_writes(tmp_path):
    with start(tmp_path) as process:
        print("tea", file=process.stdin, flush=True)
        assert process.stdout.readline() == "\\x1b[2Jsaved\n"
        process.send_signal(signal.SIGINT)
        assert "store:said" in process.stdout.read()
        assert process.wait() == 130
