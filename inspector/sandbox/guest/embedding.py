"""A guest that turns texts into vectors with the user's embedder. It loads no library that their module doesn't."""

import base64
import inspect
import os
from array import array
from functools import cache
from typing import Any

from . import remedies
from .channel import GuestError, Packet, host
from .failures import describe, is_own
from .hooks import databases, file_writes, network, paths
from .hooks.patching import for_every_subclass
from .hooks.upkeep import stop_upkeep, tolerant_init
from .importing import import_target
from .language import phrases, tr
from .recording.imports import after_import
from .system import limit_memory

_FIELD_SETTINGS = ("fields", "text_fields")


def main() -> None:
    host.open()
    start = host.commands.get()
    phrases.update(start["phrases"])
    try:
        limit_memory(start["memory_mb"])
        _guard(start)
        remedies.watch(lambda file: is_own(file, start))
        embedder, config = _load(start["agent"])
        host.send("ready", config=config)
    except BaseException as error:
        host.send("failed", **describe(error, tr("The embedder failed to load ({0})."), start))
        os._exit(1)
    while True:
        command = host.commands.get()
        try:
            host.send("vectors", vectors=_packed(_embed(embedder, command["texts"], command["method"]), command))
        except BaseException as error:
            host.send("failed", **describe(error, tr("The embedder failed ({0})."), start))


def _guard(start: Packet) -> None:
    """The embedder is often in the agent's own file, which opens its databases as it is imported."""
    paths.install(start["moved"], start["mirror"])
    network.install(start["gateway"], confined=start["confined"])
    databases.copy_sqlite_files(os.path.join(start["private"], "databases"))
    if start["moved"]:
        file_writes.lead_to_copies(start["mirror"], start["writable"])
    file_writes.install(start["writable"], confined=start["confined"])
    after_import(
        {
            **databases.DRIVERS,
            "langgraph.store.base": lambda module: for_every_subclass(module.BaseStore, _empty_store),
            "langgraph.checkpoint.base": lambda module: for_every_subclass(module.BaseCheckpointSaver, stop_upkeep),
        }
    )


def _empty_store(cls: Any) -> None:
    """It holds nothing, and forgets what the module puts in it."""

    def batch(_self: Any, operations: Any) -> list[Any]:
        return [[] if hasattr(operation, "limit") else None for operation in operations]

    async def abatch(self: Any, operations: Any) -> list[Any]:
        return batch(self, operations)

    cls.batch, cls.abatch = batch, abatch
    stop_upkeep(cls)
    if "__init__" in vars(cls):
        cls.__init__ = tolerant_init(cls.__init__)


def _load(agent: Packet) -> tuple[Any, Packet | None]:
    """The embedder, and what its index config says, if there is one."""
    module, name = import_target(agent), agent["attribute"]
    if not hasattr(module, name):
        said = tr("{0} has no {1!r}; name its Embeddings, its function from texts to vectors, or its index config.")
        raise GuestError(said.format(os.path.basename(agent["target"]), name))
    found = getattr(module, name)
    if (inspect.isfunction(inspect.unwrap(found)) or inspect.isclass(found)) and _needs_no_arguments(found):
        found = _awaited(found())
    index = found if isinstance(found, dict) else getattr(found, "index_config", None)
    embedder = index.get("embed") if index else found
    if isinstance(embedder, str):
        from langgraph.store.base import ensure_embeddings

        embedder = ensure_embeddings(embedder)
    if not (hasattr(embedder, "embed_documents") or callable(embedder)):
        said = tr("{0!r} is a {1} with no embedder; name an Embeddings, a function or an index config.")
        raise GuestError(said.format(name, type(found).__name__))
    if not index:
        return embedder, None
    given = {setting: index[setting] for setting in _FIELD_SETTINGS if index.get(setting)}
    fields = {setting: [paths] if isinstance(paths, str) else [*map(str, paths)] for setting, paths in given.items()}
    return embedder, {"fields": fields, "distance": index.get("distance_type")}


def _needs_no_arguments(function: Any) -> bool:
    """It makes the embedder, since it takes no texts."""
    parameters = inspect.signature(function).parameters.values()
    return all(it.default is not it.empty or it.kind is it.VAR_KEYWORD for it in parameters)


def _embed(embedder: Any, texts: list[str], method: str) -> Any:
    if not hasattr(embedder, "embed_documents"):
        return _awaited(embedder(texts))
    return [*map(embedder.embed_query, texts)] if method == "embed_query" else embedder.embed_documents(texts)


def _awaited(result: Any) -> Any:
    return _loop().run_until_complete(result) if inspect.isawaitable(result) else result


@cache
def _loop() -> Any:
    """One for all calls, since an async client's connections belong to it."""
    import asyncio

    return asyncio.new_event_loop()


def _packed(vectors: Any, command: Packet) -> list[str]:
    """As 32-bit floats, which is how both databases take them."""
    try:
        packed = [base64.b64encode(array("f", vector)).decode() for vector in vectors]
    except TypeError:
        packed = []
    if len(packed) != len(command["texts"]) or "" in packed:
        raise GuestError(tr("The embedder must take a list of texts, and return a list of numbers for each."))
    return packed
