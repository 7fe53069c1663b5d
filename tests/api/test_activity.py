"""The log of all memory: its rows, its filters, and how it keeps up."""

import random
from datetime import UTC, datetime, timedelta

import pytest

import inspector
from inspector.analysis.activity import write_entry
from inspector.api import activity
from inspector.model.activity import ActivityFilter, parse_time
from inspector.model.connection import Connection
from inspector.model.errors import BadInputError
from inspector.model.secrets import MASK
from inspector.model.writes import ABSENT, Version, Write
from inspector.sources.opening import open_sources
from tests.owners.people import save
from tests.support.agents import open_storage, write
from tests.support.support_desk import SECRET, support_desk, turn

TEA, DRAFT, ROBERT, FAILED = "Drinks green tea daily", f"Token {MASK}", "Goes by Robert.", "Never saved"
CRM, OSLO = "Came from the CRM", "Used to live in Oslo"


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    with open_storage("sqlite", tmp_path_factory.mktemp("desk")) as storage:
        support_desk(storage)
        yield storage.sources


def texts(entries):
    return [entry.text for entry in entries]


def test_it_has_each_write_once_and_each_item_that_no_write_explains(storage):
    if storage.kind == "postgres-kv":
        pytest.skip("The desk's expired item needs LangGraph's own table.")
    support_desk(storage)
    with inspector.open(*storage.sources) as memory:
        entries = memory.activity()
    assert [(it.text, it.tool, it.user) for it in entries[:4]] == [
        (FAILED, "edit_file", "bob"),
        (ROBERT, "edit_file", "bob"),
        (DRAFT, "write_file", "ann"),
        (TEA, "save", "ann"),
    ]
    untraced = {(it.text, it.untraced, it.owner) for it in entries[4:]}
    assert untraced == {
        (CRM, "no_run", "cy"),
        (OSLO, "no_run", "ann"),
        ("Ann.", "no_run", "ann"),
        ("Be kind.", "no_run", None),
    }
    assert (entries[3].thread_title, entries[3].write.after.data is not None) == ("I drink <b>green</b> tea", True)


@pytest.mark.parametrize(
    ("filters", "wanted"),
    [
        ({"user": "ann"}, {DRAFT, TEA, "Ann.", OSLO}),
        ({"user": "an"}, set()),
        ({"namespace": "users.*.facts"}, {TEA, CRM, OSLO}),
        ({"namespace": "users.*.facts", "user": "cy"}, {CRM}),
        ({"places": "state"}, {DRAFT}),
        ({"tool": "edit_file"}, {ROBERT, FAILED}),
        ({"until": "2021-01-01"}, {OSLO}),
        ({"text": "DRAFT.md"}, {DRAFT}),
        ({"learned": True, "since": "1d"}, {TEA, ROBERT, CRM, "Ann.", "Be kind."}),
    ],
)
def test_filters(sources, filters, wanted):
    with inspector.open(*sources) as memory:
        assert set(texts(memory.activity(**filters))) == wanted


def test_any_limit_gives_the_start_of_the_whole_log(sources, monkeypatch):
    monkeypatch.setattr(activity, "_FIRST_ITEMS", 1)
    with inspector.open(*sources) as memory:
        whole = memory.activity()
        assert len(whole) == 8 and [it.at for it in whole] == sorted((it.at for it in whole), reverse=True)
        for limit in (0, 3, 5, 9):
            assert memory.activity(limit=limit) == whole[:limit]


def test_the_command(sources, cli):
    rows = cli("activity", *sources, "--learned", "--since", "1d", "--user", "bob", "--json").json
    assert [(it["text"], it["write"]["thread_id"], it["place"]) for it in rows] == [(ROBERT, "bob-1", "store")]
    table = cli("activity", *sources).stdout
    assert "(no recorded run)" in table and "edit_file, error" in table and SECRET not in table
    for options, said in ((["--since", "tuesday"], "is not a time"), (["--since=1h", "--until=2d"], "ends before")):
        refused = cli("activity", *sources, *options)
        assert refused.exit_code == 2 and said in refused.stderr


def test_new_writes_show_before_they_are_traced_and_an_edit_made_here_says_so(sqlite_storage):
    desk = support_desk(sqlite_storage)
    with open_sources(Connection(tuple(sqlite_storage.sources))) as opened:

        def newest():
            page = activity.activity_page(opened, ActivityFilter(), 50)
            return page.provisional, {it.text: it.tool or it.untraced for it in page.entries}

        activity.trace_activity(opened)
        _, before = newest()
        turn(desk, "ann", "More", save("Has a dog called Rex"), write("/new.md", "Fresh"))
        assert newest() == (True, before | {"Has a dog called Rex": "pending", "Fresh": "write_file"})
        activity.trace_activity(opened)
        assert newest() == (False, before | {"Has a dog called Rex": "save", "Fresh": "write_file"})

    with desk.open() as memory:
        memory.put("users.cy.facts", "imported", value={"fact": "Was corrected by hand"}).apply()
        assert [(it.text, it.untraced) for it in memory.activity(user="cy")] == [("Was corrected by hand", "inspector")]
        assert memory.activity(user="cy", learned=True) == []


def entry_of(before, after, path="/a.md"):
    versions = [ABSENT if text is None else Version(text.encode()) for text in (before, after)]
    return write_entry(
        Write("t", "c", "write_file", path, "ok", "state", "recorded", before=versions[0], after=versions[1])
    )


def test_a_row_quotes_the_line_that_was_added_or_else_removed():
    rng = random.Random(1)
    for _ in range(50):
        lines = [f"line {number}\n" for number in range(rng.randrange(200))]
        at = rng.randint(0, len(lines))
        shorter, longer = "".join(lines), "".join([*lines[:at], "the change\n", *lines[at:]])
        added, removed = entry_of(shorter, longer), entry_of(longer, shorter)
        assert (added.text, added.added, added.removed) == ("the change", 1, 0)
        assert (removed.text, removed.added, removed.removed) == ("the change", 0, 1)


def test_a_row_masks_a_secret_that_only_its_surroundings_show():
    key = "-----BEGIN PRIVATE KEY-----\n" + "MIIEvQIBADANBgkq\n" * 30 + "{}\n-----END PRIVATE KEY-----\n"
    assert entry_of(key.format("oldLine"), key.format("newLine")).text == MASK
    assert "hunter" not in entry_of(None, "A=hunter", "/.env").text


def test_times():
    assert parse_time(" 36h ") == timedelta(hours=36)
    assert parse_time("2026-03-01T09:00+02:00") == datetime(2026, 3, 1, 7, tzinfo=UTC)
    assert parse_time("2026-03-01 09:00") == datetime(2026, 3, 1, 9).astimezone()
    for text in ("", "2026-13-01", "01/03/2026", "0001-01-01T00:00+23:00"):
        with pytest.raises(BadInputError, match="is not a time"):
            parse_time(text)
