"""What is stored in English, or compared, whichever language the window speaks."""

from datetime import timedelta

import pytest

from inspector.api.cleanup import history
from inspector.model.address import StoreAddress
from inspector.model.cleanup import ByRules, ChosenItems, Expired, NotUpdated, WholeNamespace, in_words
from inspector.model.cleanup_rule import parse_rule
from inspector.model.language import use_phrases
from inspector.settings.translations import use_language
from tests.cleanup.stores import delete
from tests.support.reading import opened

UNDER = ("a under b", "c")


@pytest.fixture(autouse=True)
def _english_afterwards():
    yield
    use_language(None)


def test_the_history_describes_old_changes_in_the_windows_language(sqlite_bench):
    chosen = [
        Expired(),
        NotUpdated(timedelta(days=2), UNDER),
        WholeNamespace(UNDER),
        ByRules((parse_rule("*.c=2d"), parse_rule("x=1h"))),
        ChosenItems((StoreAddress(UNDER, "k"), StoreAddress(UNDER, "absent"))),
        ChosenItems((StoreAddress(UNDER, "k"),)),
    ]
    with opened(sqlite_bench.source) as sources:
        for selection in chosen:
            sqlite_bench.put(".".join(UNDER), "k", expires_in=-5, updated_ago=3)
            delete(sources, selection)
        english = [change.description for change in history.list_changes(sources).changes]
        use_language("zh_CN")
        chinese = [change.description for change in history.list_changes(sources).changes]
    assert chinese == [*map(in_words, reversed(chosen))]
    assert set(english) & set(chinese) == {"a under b.c k"}


def test_a_postgres_change_is_recognised_in_another_language(postgres_bench, postgres_server):
    """A role that may not ask for the cluster's number knows the database by its label."""
    postgres_bench.put("n", "k", expires_in=-5)
    role = postgres_server.create_reader(postgres_bench.source)
    postgres_bench.sql("GRANT ALL ON store, store_vectors TO PUBLIC")
    postgres_bench.sql("REVOKE EXECUTE ON FUNCTION pg_control_system() FROM PUBLIC")
    with opened(role) as sources:
        change_id = delete(sources, Expired()).undo_id
    use_phrases({"{0} on {1}": "{1} 上的 {0}"})
    with opened(role) as sources:
        assert " 上的 " in sources.store.label
        assert history.undo(sources, change_id).done == 1
