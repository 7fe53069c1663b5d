"""At one address the inspector gets the Store that `PostgresStore` gets, or none."""

from urllib.parse import quote, urlsplit

import psycopg
import pytest
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.store.postgres import PostgresStore
from psycopg.conninfo import make_conninfo

from inspector.model.connection import Connection
from inspector.model.errors import ChoiceError
from inspector.model.store import ItemQuery
from inspector.settings.addresses import locate
from inspector.sources.cancellation import Cancellation
from inspector.sources.opening import open_sources
from inspector.sources.postgres.database import PostgresDatabase
from tests.support.postgres import execute


def with_options(url, options):
    return f"{url}?options={quote(options, safe='')}"


def fill(url, *schemas):
    """Each schema gets one item, whose key is its name."""
    for schema in schemas:
        with PostgresStore.from_conn_string(url) as store:
            store.conn.execute(f'CREATE SCHEMA IF NOT EXISTS "{schema}"; SET search_path = "{schema}"', prepare=False)
            store.setup()
            store.put(("notes",), schema, {})


def agent_sees(address):
    try:
        with PostgresStore.from_conn_string(address) as store:
            return [item.key for item in store.search(("notes",))]
    except (psycopg.errors.UndefinedTable, psycopg.errors.UndefinedColumn):
        return None


def inspector_sees(address, **options):
    try:
        with open_sources(Connection((address,), **options)) as sources:
            return [item.key for item in sources.store.items(ItemQuery(()))]
    except ChoiceError:
        return None


@pytest.fixture
def url(postgres_url):
    execute(postgres_url, "CREATE SCHEMA empty; CREATE SCHEMA shop; CREATE TABLE shop.store (id int)")
    fill(postgres_url, "prod", "staging", "Staging", "a, b", urlsplit(postgres_url).username)
    return postgres_url


def test_an_address_sets_the_path_as_it_does_for_the_agent(url):
    for options, expected in {
        "-csearch_path=prod": ["prod"],
        "-c search_path=Staging": ["staging"],
        '--search-path="Staging"': ["Staging"],
        "-c SEARCH_PATH=absent,empty,\\ staging,prod": ["staging"],
        '-c search_path="a,\\ b" -c statement_timeout=9s': ["a, b"],
        "-csearch_path=prod -csearch_path=staging": ["staging"],
        "-csearch_path=$user,prod": [urlsplit(url).username],
        "-csearch_path=empty": None,
        "-csearch_path=PROD_": None,
        "-csearch_path=": None,
        "-csearch_path=shop,prod": None,
    }.items():
        for address in (with_options(url, options), make_conninfo(url, options=options)):
            assert inspector_sees(address) == agent_sees(address) == expected, options


def test_a_database_a_variable_and_a_service_file_set_it_too(url, monkeypatch, tmp_path):
    for path, expected in (("empty", None), ("empty, prod", ["prod"])):
        execute(url, f"ALTER DATABASE {urlsplit(url).path[1:]} SET search_path = {path}")
        assert inspector_sees(url) == agent_sees(url) == expected
    monkeypatch.setenv("PGOPTIONS", "-c search_path=staging")
    assert inspector_sees(url) == agent_sees(url) == ["staging"]
    assert inspector_sees(with_options(url, "-csearch_path=empty")) is None
    (tmp_path / "services").write_text('[agent]\noptions=-csearch_path="Staging"\n')
    monkeypatch.setenv("PGSERVICEFILE", str(tmp_path / "services"))
    assert inspector_sees(f"{url}?service=agent") == agent_sees(f"{url}?service=agent") == ["Staging"]
    assert inspector_sees(url, schema="prod") == ["prod"]


def test_other_drivers_spellings(url):
    assert inspector_sees(f"{url}?schema=Staging") == ["Staging"]
    assert inspector_sees(f"{url}?currentSchema=empty,%20Staging") == ["staging"]
    assert inspector_sees(f"{url}?schema=empty") is None


@pytest.mark.parametrize(
    "change",
    [("purge", "--namespace=notes", "--all"), ("put", "--namespace=notes", "--key=new", "--value=-")],
    ids=lambda change: change[0],
)
def test_nothing_off_the_path_is_changed(postgres_url, cli, change):
    execute(postgres_url, "CREATE SCHEMA empty")
    fill(postgres_url, "prod")
    prod = with_options(postgres_url, "-csearch_path=prod")

    refused = cli(change[0], with_options(postgres_url, "-csearch_path=empty"), *change[1:], "--yes", input="{}")
    assert (refused.exit_code, agent_sees(prod)) == (2, ["prod"])
    assert "search path 'empty'" in refused.stderr
    assert "'prod'" in refused.stderr

    assert cli(change[0], prod, *change[1:], "--yes", input="{}").exit_code == 0
    assert agent_sees(prod) != ["prod"]


def test_a_checkpointer_off_the_path_stays_closed(postgres_url):
    fill(postgres_url, "prod")
    with PostgresSaver.from_conn_string(postgres_url) as saver:
        saver.setup()
    for path, opens in (("prod", False), ("prod,public", True)):
        with open_sources(Connection((with_options(postgres_url, f"-csearch_path={path}"),))) as sources:
            assert (sources.checkpoints is not None, sources.store.table.schema) == (opens, "prod")


@pytest.mark.parametrize(("schema", "warnings"), [("prod", 1), ("public", 0)])
def test_without_a_path_the_only_schema_opens(postgres_url, schema, warnings):
    fill(postgres_url, schema)
    with open_sources(Connection((postgres_url,))) as sources:
        assert (sources.store.table.schema, len(sources.warnings)) == (schema, warnings)


def test_an_address_may_start_with_any_keyword_of_libpq():
    for option in psycopg.pq.Conninfo.get_defaults():
        assert locate(f"{option.keyword.decode()}=x host=db").kind == "postgres", option.keyword
    assert locate("name=x.db").kind == "path"


@pytest.mark.parametrize(("variable", "query", "seconds"), [("", "", 10), ("3", "", 3), ("3", "?connect_timeout=4", 4)])
def test_the_connect_timeout_is_ours_only_where_none_is_given(postgres_url, monkeypatch, variable, query, seconds):
    if variable:
        monkeypatch.setenv("PGCONNECT_TIMEOUT", variable)
    with PostgresDatabase(postgres_url + query, Cancellation()).connect() as connection:
        assert connection.info.get_parameters()["connect_timeout"] == str(seconds)
