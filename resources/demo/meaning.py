"""The demo's search by meaning: an index on the Store, and facts from an import, two of which it gets wrong."""

import shutil
from pathlib import Path

import embedder
from langgraph.store.sqlite import SqliteStore
from langgraph.store.sqlite.base import VECTOR_MIGRATIONS
from stage import Stage

_IMPORTED = {
    "billing-currency": ("Needs all invoices in euros", "billing"),
    "billing-terms": ("Pays by bank transfer within 30 days", "billing"),
    "contact": ("Easiest to reach by phone", "contact"),
    "hours": ("Takes meetings in the morning, Berlin time", "contact"),
    "language": ("Speaks German and English", "contact"),
    "reports": ("Exports a CSV report every Monday", "product"),
    "seats": ("Has 40 seats on the Team plan", "account"),
}


def add_index(store: SqliteStore, folder: Path) -> None:
    """After `setup`, which would load sqlite-vec. Many Pythons can't, and only searching needs it."""
    indexed = SqliteStore(store.conn, index=embedder.index)
    store.index_config, store.embeddings = indexed.index_config, indexed.embeddings
    store.conn.executescript("".join(VECTOR_MIGRATIONS))
    shutil.copyfile(embedder.__file__, folder / "embedder.py")


def import_facts(stage: Stage) -> None:
    facts = "orgs", "acme", "users", "u_2001", "semantic"
    stage.clock.go_to(days=22, hours=20)
    for key, (fact, category) in _IMPORTED.items():
        stage.store.put(facts, f"crm-{key}", {"fact": fact, "category": category})
    # A later import forgets the index.
    stage.clock.go_to(days=22, hours=18)
    stage.store.put(facts, "crm-vat", {"fact": "Invoices must show the VAT number", "category": "billing"}, index=False)
    stage.store.put(facts, "crm-contact", {"fact": "Never call: email only", "category": "contact"}, index=False)
