import pytest

from tests.compaction.checks import rows
from tests.support.agents import Agent, write


def test_it_previews_until_told_and_then_does_what_it_said(saved, cli):
    agent, source = Agent(saved), saved.checkpoints_source
    for thread in ("t", "other"):
        agent.run(write("/a.md", "one"), thread=thread)
    before = rows(saved)

    said = cli("compact", source)
    preview = cli("compact", source, "--thread", "t", "--json").json
    assert "With --yes, this compacts 2 threads" in said.stdout
    assert "can no longer be replayed" in said.stderr
    assert cli("compact", source, "--idle", "1h", "--yes", "--json").json["threads"] == 0
    assert rows(saved) == before

    done = cli("compact", source, "--thread", "t", "--idle", "0.001s", "--yes", "--json").json
    assert done == preview | {"undo": done["undo"]}
    assert (
        sum(row["bytes"] for row in cli("storage", source, "--thread", "t", "--json").json if row["by"] == "kind")
        == done["bytes_after"]
    )
    assert len(agent.checkpoints()) == 1 < len(agent.checkpoints("other"))
    assert [(it["action"], it["count"]) for it in cli("changes", source, "--json").json] == [("compact", 1)]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--keep", "0"], "at least 1"),
        (["--thread", "nobody"], "nobody"),
        (["--thread", ""], "''"),
        (["--idle", "soon"], "soon"),
    ],
)
def test_bad_input_changes_nothing(corpus, cli, options, said):
    case = corpus("subagents")
    before = case.fingerprint()
    result = cli("compact", *case.sources, *options, "--yes")
    assert (result.exit_code, said in result.stderr) == (2, True)
    assert case.fingerprint() == before


def test_a_shallow_saver_has_nothing_to_compact(corpus, cli):
    result = cli("compact", *corpus("pg-shallow").sources, "--yes")
    assert (result.exit_code, "keeps no history" in result.stderr) == (2, True)


def test_a_thread_past_the_limit_is_not_read(corpus, cli, monkeypatch):
    monkeypatch.setattr("inspector.cleanup.compacting.MOST_BYTES", 100)
    done = cli("compact", *corpus("subagents").sources, "--yes", "--json").json
    assert (done["threads"], {it["reason"] for it in done["skipped"]}) == (0, {"too large"})
