import psycopg

from tests.sources.test_pgbouncer import pooled, pytestmark  # noqa: F401
from tests.support.postgres import dump


def test_purge_and_undo_through_pgbouncer_leave_nothing_in_the_pool(pooled, postgres_url, cli):  # noqa: F811
    before, given = sorted(dump(postgres_url).splitlines()), ("--schema", "Tenant B", "--json")
    items = cli("purge", pooled[0], *given, "--namespace", "users", "--all", "--yes").json
    threads = cli("delete-threads", pooled[0], *given, "--idle", "0s", "--yes").json
    assert (items["deleted"], threads["deleted"]) == (1, 1)
    assert "different database" in cli("undo", pooled[0], "--schema", "tenant_a", "--id", items["undo"]).stderr

    # The same database, whether it is reached through the pool or directly.
    assert cli("undo", pooled[0], *given, "--id", items["undo"]).json["restored"] == 1
    assert cli("undo", postgres_url, *given, "--id", threads["undo"]).json["restored"] == 1

    assert sorted(dump(postgres_url).splitlines()) == before
    with psycopg.connect(pooled[0]) as agent:
        leaked = "SELECT name FROM pg_settings WHERE source = 'session' AND name <> 'application_name'"
        assert agent.execute(f"{leaked} UNION SELECT name FROM pg_prepared_statements").fetchall() == []
