import random
import shutil
from pathlib import Path
from urllib.parse import quote, urlsplit

import pytest
from psycopg.conninfo import conninfo_to_dict

from inspector.model.errors import BadInputError
from inspector.settings import libpq
from inspector.settings.addresses import locate, without_password
from inspector.settings.variables import Variables
from tests.support.corpus import CORPUS
from tests.support.postgres import execute
from tests.support.systems import WINDOWS, set_home

SPELLINGS = [
    "{path}",
    "  {path}\r\n",
    '"{path}"',
    " '{path}' ",
    "“{path}”",
    "~/{name}",
    "{name}",
    "sqlite:///{path}",
    "sqlite://{path}",
    "sqlite:///{name}",
    "sqlite:///~/{name}",
    "sqlite+aiosqlite:///{path}?mode=ro",
    'DATABASE_URL="sqlite:///{path}"',
    "{uri}",
    "file:{quoted}?mode=ro",
    *(() if WINDOWS else ("{escaped}",)),
]


@pytest.mark.parametrize("name", ["a.db", "100%25 记忆.sqlite", *(() if WINDOWS else ("my agent #1?.db", "a=b@c:d"))])
def test_every_spelling_of_a_file_opens_it(cli, tmp_path, monkeypatch, name):
    path = Path(shutil.copy(CORPUS / "composite/store.sqlite", tmp_path / name))
    set_home(monkeypatch, tmp_path)
    monkeypatch.chdir(tmp_path)
    parts = {"uri": path.as_uri(), "quoted": quote(str(path)), "escaped": str(path).replace(" ", "\\ ")}
    for spelling in SPELLINGS:
        assert len(cli("namespaces", spelling.format(path=path, name=name, **parts), "--json").json) == 3, spelling
    assert list(tmp_path.iterdir()) == [path]


def test_one_file_named_twice_or_by_its_log_is_opened_once(cli, corpus):
    path = corpus("hot-wal").sources[0]
    assert (
        cli("threads", f"{path}-wal", path, f"sqlite:///{path}", "--json").json == cli("threads", path, "--json").json
    )


def test_every_spelling_of_a_postgres_address_connects(cli, corpus, tmp_path):
    url = corpus("pg-shallow").sources[0]
    parts, secret = urlsplit(url), "p@ss#w%rd 文'"
    role, name = f"role_{parts.path[1:]}", parts.path[1:]
    execute(url, f"""CREATE ROLE {role} LOGIN SUPERUSER PASSWORD '{secret.replace("'", "''")}'""")
    place = f"127.0.0.1:{parts.port}/{name}"
    keywords = f"host=127.0.0.1 port = {parts.port} dbname={name} user={role}"
    passfile = tmp_path / "pgpass"
    passfile.write_text(f"127.0.0.1:{parts.port}:*:{role}:{secret}\n")
    passfile.chmod(0o600)
    # Set for every case, so that none can fall back on some other server of this computer.
    here = {"PGHOST": "127.0.0.1", "PGPORT": str(parts.port), "PGPASSFILE": str(tmp_path / "none")}
    expected = cli("threads", url, "--json").json
    for address, environment in [
        (f" 'postgres://{role}:{quote(secret, safe='')}@{place}' ", {}),
        (f"postgresql+asyncpg://{role}:{secret}@{place}?ssl=disable&prepared_statement_cache_size=0", {}),
        (f"export DATABASE_URL=POSTGRESQL+psycopg2://{role}:{secret}@{place}?sslmode=prefer&schema=public", {}),
        (f"jdbc:postgresql://{place}?user={role}&password={quote(secret, safe='')}", {}),
        (f"{keywords} password={libpq.quoted(secret)} sslmode=disable", {}),
        (keywords, {"PGPASSWORD": secret}),
        (f"postgresql://{role}@{place}", {"PGPASSFILE": str(passfile)}),
        ("postgresql://", {"PGDATABASE": name, "PGUSER": role, "PGPASSWORD": secret}),
        (f"postgresql://{role}:${{SECRET}}@{place}", {"SECRET": secret}),
        (f"{keywords} password=${{SECRET}}", {"SECRET": secret}),
        ("env:AGENT_DB", {"AGENT_DB": url}),
    ]:
        assert cli("threads", address, "--json", env=here | environment).json == expected, address
    assert "SSL" in cli("threads", f"{url}?sslmode=require").stderr
    assert "wants a password" in cli("threads", keywords, env=here).stderr


def test_any_password_is_read_as_libpq_reads_it_and_can_be_taken_out(monkeypatch):
    chance = random.Random(1)
    for _ in range(500):
        secret = "S" + "".join(chance.choices("a1@:/?#&=% '\\\"文+", k=chance.randint(1, 8))) + "Z"
        monkeypatch.setenv("SECRET", secret)
        for bare in ("postgresql://me@db.invalid:5/app?sslmode=require", "host=db.invalid user=me dbname='my app'"):
            given = locate(bare).with_password(secret).source
            assert conninfo_to_dict(locate(given).text) == conninfo_to_dict(bare) | {"password": secret}
            assert (locate(given).password, without_password(given)) == (secret, bare)
        assert Variables(None).locate("host=h password=${SECRET}").password == secret
        # Typed with no encoding, it is read right or refused: never sent to another host, and never kept.
        try:
            location = locate(f"postgres://me:{secret}@db.invalid/app")
        except BadInputError as error:
            assert secret not in str(error)
        else:
            assert without_password(location.source) == "postgresql://me@db.invalid/app", secret
            assert "%" in secret or conninfo_to_dict(location.text)["password"] == secret


@pytest.mark.parametrize(
    ("given", "url"),
    [
        ("localhost:2024", "http://localhost:2024"),
        (" http://127.0.0.1:2024/docs ", "http://127.0.0.1:2024"),
        ("https://smith.langchain.com/studio/?baseUrl=http://127.0.0.1:2024&x=1", "http://127.0.0.1:2024"),
        ("HTTPS://agents.invalid/prefix/", "https://agents.invalid/prefix"),
    ],
)
def test_server_addresses(given, url):
    assert (locate(given).kind, locate(given).text) == ("server", url)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["threads", "mysql://:hunter2@cache.invalid"], "Agent Server"),
        (["threads", "me:hunter2@db.invalid/app"], "postgresql://"),
        (["threads", "sqlite:///:memory:"], "in-memory"),
        (["threads", "http://me:hunter2@[bad"], "not a valid server address"),
        (["threads", " "], "is empty"),
        (["threads", "env:NOT_SET_ANYWHERE"], "NOT_SET_ANYWHERE is not set"),
        (["threads", "env:OTHER_SECRET"], "holds neither"),
        (["thraeds", "a.db", "--json"], "did you mean `threads`?"),
        (["--json", "threads", "a.db"], "The command comes first"),
        (["zzz"], "--help"),
    ],
)
def test_bad_input_is_one_line_without_the_password(cli, arguments, said):
    result = cli(*arguments, env={"OTHER_SECRET": "hunter2"})
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
    assert said in result.stderr
    assert "hunter2" not in result.stderr
