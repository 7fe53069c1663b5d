"""The faults of older releases, put back into the installed ones."""

from deepagents.backends import composite
from langgraph.store.sqlite import base


def search_by_first_letters(monkeypatch):
    """As langgraph-checkpoint-sqlite 3.0 does."""

    def condition(labels, column="prefix"):
        return f"{column} LIKE ?", (".".join(labels) + "%",)

    monkeypatch.setattr(base, "_namespace_prefix_condition", condition)


def route_by_first_letters(monkeypatch):
    """As deepagents 0.4.4 does."""

    def route(*, default, sorted_routes, path):
        for prefix, backend in sorted_routes:
            if path.startswith(prefix):
                return backend, "/" + path[len(prefix) :], prefix
        return default, path, None

    monkeypatch.setattr(composite, "_route_for_path", route)


def save_no_order(monkeypatch, saver):
    """As langgraph-checkpoint-sqlite does before 3.1.2."""
    put_writes = saver.put_writes
    monkeypatch.setattr(
        saver, "put_writes", lambda config, writes, task, task_path="": put_writes(config, writes, task)
    )
