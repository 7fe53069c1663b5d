"""Everything that another package needs to add a kind of database. docs/adapters.md has an example."""

from inspector.formats.blobs import UnreadableError, decode
from inspector.formats.times import time_of_id
from inspector.model.advice import Advice
from inspector.model.credentials import CredentialError
from inspector.model.errors import BadInputError, SourceError
from inspector.model.findings import SourceFault
from inspector.model.store import Item, ItemQuery, NamespaceCount
from inspector.model.thread_list import Thread
from inspector.sources.adapter import Adapter, DatabaseContents, OpenRequest
from inspector.sources.items import read_item, select_items
from inspector.sources.protocols import Checkpoints, ItemSizes, OrphanedEmbeddings, Store, StoredSizes
from inspector.sources.replay.checkpoints import ReplayedCheckpoints
from inspector.sources.replay.reader import ThreadReader
from inspector.sources.replay.records import Blob, Body, CheckpointRecord, WriteRecord

__all__ = [
    "Adapter",
    "Advice",
    "BadInputError",
    "Blob",
    "Body",
    "CheckpointRecord",
    "Checkpoints",
    "CredentialError",
    "DatabaseContents",
    "Item",
    "ItemQuery",
    "ItemSizes",
    "NamespaceCount",
    "OpenRequest",
    "OrphanedEmbeddings",
    "ReplayedCheckpoints",
    "SourceError",
    "SourceFault",
    "Store",
    "StoredSizes",
    "Thread",
    "ThreadReader",
    "UnreadableError",
    "WriteRecord",
    "decode",
    "read_item",
    "select_items",
    "time_of_id",
]
