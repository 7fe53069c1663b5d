"""When the doctor finds nothing, it says what it checked and what it couldn't."""

from inspector.model.advice import advice_for, all_advice
from tests.support.agents import Agent, Context, config, write


def sections(output):
    checked, _, unchecked = output.partition("Checked for:")[2].partition("Not checked:")
    return [{code for code, it in all_advice().items() if it.sought in part} for part in (checked, unchecked)]


def test_with_everything_open_everything_is_checked(sqlite_storage, cli):
    agent = Agent(sqlite_storage)
    agent.run(write("/memories/a.md", "Tea"), write("/workspace/a.md", "a"), write("/workspace/b.md", "b"))
    output = cli("doctor", *sqlite_storage.sources, *agent.route_options).stdout
    assert "Read 1 thread, 1 Store item, 2 workspace files." in output
    assert sections(output) == [set(all_advice()), set()]
    output = cli("doctor", *sqlite_storage.sources).stdout
    assert f"No route was given: {advice_for('route-never-matches').sought}." in output


def test_each_kind_is_either_checked_or_not(sqlite_storage, cli):
    Agent(sqlite_storage).run(write("/memories/a.md", "Tea"))
    for source, ran, reason in zip(
        sqlite_storage.sources,
        ("tool-raised", "invisible-item", "repeated-root"),
        ("No Store is open", "No checkpointer is open", "No Store is open"),
        strict=True,
    ):
        output = cli("doctor", source).stdout
        checked, unchecked = sections(output)
        assert unchecked == set(all_advice()) - checked and reason in output
        assert {ran, "secret-stored"} <= checked and "leaked-listing" in unchecked
        assert cli("doctor", source, "--json").json == []


def test_threads_with_no_known_user_are_counted(sqlite_storage, cli):
    agent = Agent(sqlite_storage, {"/": "state", "/team/": "store:team"})
    agent.run(write("/team/a.md", "a"))
    assert "unknown user" not in cli("doctor", *sqlite_storage.sources).stdout
    agent.model.teach("Hello", [write("/team/b.md", "b")])
    agent.graph.invoke({"messages": "Hello"}, config("anonymous"), context=Context("bob"))
    assert "for an unknown user (1)." in cli("doctor", *sqlite_storage.sources).stdout


def test_a_store_with_no_expiry_is_not_said_to_have_none_expired(storage, cli):
    _, unchecked = sections(cli("doctor", *storage.sources).stdout)
    assert ("expired-kept" in unchecked) == (storage.kind == "postgres-kv")
