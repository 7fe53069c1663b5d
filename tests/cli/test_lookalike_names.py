"""Names that differ only in what doesn't show are told apart."""

import random

import pytest

from inspector.model.text import one_line, visible_name
from tests.cleanup.stores import open_bench

KEYS = ["/a b", "/a  b", "/a   b", "/a b ", " /a b", "/a\tb", "/a\nb", "/a\xa0b", "/a \u200bb", "/a b\ufe0f", "/a\\tb"]


@pytest.mark.parametrize("name", ["/notes/my plan.md", "/术语表.md", "caf\xe9", "C:\\notes", 'say "hi"', "हिन्दी", ""])
def test_an_ordinary_name_stays_as_it_is(name):
    assert visible_name(name) == name


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        (" a b  c ", '"␣a b␣␣c␣"'),
        ("a\tb\n", r'"a\tb\n"'),
        ("a\xa0b\u200b\u3164", r'"a\xa0b\u200b\u3164"'),
        ("cafe\u0301", r'"cafe\u0301"'),
        ('"a␣"', r'"\"a\u2423\""'),
    ],
)
def test_what_does_not_show_is_spelled_out(name, shown):
    assert visible_name(name) == shown


def test_no_two_names_look_alike_even_once_a_label_has_put_them_on_one_line():
    chance = random.Random(13)
    names = {"".join(chance.choices('at  \t\n\xa0\u200b\\"␣', k=chance.randrange(6))) for _ in range(5_000)}
    assert len({one_line(visible_name(name)) for name in names}) == len(names)
    assert len({visible_name(name, mark_spaces=False).strip() for name in names}) == len(names)


@pytest.mark.parametrize("command", [("items",), ("purge", "--namespace", "notes", "--all")], ids=lambda it: it[0])
def test_a_table_tells_keys_apart(cli, tmp_path, command):
    keys = [*KEYS, "/" + "x" * 400 + "1", "/" + "x" * 400 + "2"]
    with open_bench("sqlite", tmp_path) as bench:
        for key in keys:
            bench.put("notes", key)
        table = cli(*command, bench.source).stdout
    heading, *rows = table.splitlines()[: len(keys) + 1]
    cells = {row[heading.index("KEY") : heading.index("BYTES")].strip() for row in rows}
    assert len(cells) == len(keys)
    assert {"/a b", '"/a  b"', '"/a b "', r'"/a\tb"', r"/a\tb", keys[-1]} <= cells
