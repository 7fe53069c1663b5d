"""The real MongoDB saver and Store, for `open_storage("mongodb", ...)`."""

from contextlib import contextmanager

from langgraph.checkpoint.mongodb import MongoDBSaver
from langgraph.store.mongodb import MongoDBStore

from tests.support.mongodb import connected


class SortingSaver(MongoDBSaver):
    """Writes as the library does, but reads a step's writes back in the run's order, so that it can be an oracle."""

    def get_tuple(self, config):
        saved = super().get_tuple(config)
        if saved:
            paths = {it["task_id"]: it["task_path"] for it in self.writes_collection.find(saved.config["configurable"])}
            saved.pending_writes.sort(key=lambda write: paths[write[0]])
        return saved


@contextmanager
def saver_and_store(url):
    with connected(url) as database:
        yield SortingSaver(database.client, database.name), MongoDBStore(database["persistent-store"])
