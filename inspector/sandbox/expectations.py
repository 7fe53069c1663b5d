"""A call's `expect`, held against what was observed."""

import os
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from inspector.model.address import DiskAddress
from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.routes import make_route
from inspector.model.run.events import Called, Checked
from inspector.model.run.script import Call
from inspector.model.store import dotted
from inspector.model.writes import Write
from inspector.sandbox.observing.routing import is_named

_WORDS = ("state", "store", "disk", "other", "outside", "nothing", "error", "refused", "found", "missing")
_CONTAINS = "contains:"
_OVERFLOW = ("eviction", "summary")


def check_spelling(expect: str | None) -> None:
    if expect is None or expect.strip() in _WORDS or expect.strip().startswith(_CONTAINS):
        return
    if not expect.strip().startswith(("store:", "disk:")):
        forms = ", ".join(("store:NAMESPACE", "disk:PATH", *_WORDS))
        raise BadInputError(tr("`expect` is {0!r}; it must be {1} or {2}TEXT.").format(expect, forms, _CONTAINS))
    make_route("/", expect)


def check(
    call: Call,
    ended: Called | None,
    writes: Sequence[Write],
    values: Mapping[str, Any],
    written: Collection[str],
    *,
    in_doubt: bool,
) -> Checked:
    """`written` holds the SHA-256 of each version that the run has written at the call's path.

    `in_doubt` says that some writes with no call behind them may be this call's.
    """
    assert call.id is not None and call.expect is not None
    expect = call.expect
    landed = [write for write in writes if write.outcome == "ok"]
    landed = [write for write in landed if write.origin not in _OVERFLOW] or landed
    if call.tool in ("write_file", "edit_file"):
        named = [write for write in landed if is_named(write.path, write.address)]
        landed = named or (landed if ended and ended.outcome == "ok" else [])
    if ended is None:
        actual, met = tr("not run"), False
    elif expect in ("found", "missing"):
        actual = _read_back(ended, written)
        met = actual == expect
    elif expect.startswith(_CONTAINS):
        met = ended.outcome == "ok" and expect.removeprefix(_CONTAINS) in ended.result
        actual = expect if met else ended.result[:200]
    elif in_doubt and expect not in ("error", "refused"):
        actual, met = tr("unknown: a node wrote, and it can't be told for which call"), False
    elif landed:
        actual = ", ".join(dict.fromkeys(map(_place, landed)))
        met = all(_is_at(write, expect, values) for write in landed)
    else:
        outside = any(write.origin == "outside" for write in writes)
        actual = "outside" if outside else "nothing" if ended.outcome == "ok" else ended.outcome.replace("_", " ")
        met = expect in (actual, ended.outcome, "nothing")
    path = (ended or call).arguments.get("file_path")
    return Checked(call.id, call.tool, path if isinstance(path, str) else None, expect, actual, met, call.line)


def _read_back(ended: Called, written: Collection[str]) -> str:
    if ended.outcome != "ok":
        return "missing" if "not found" in ended.result.lower() else ended.outcome.replace("_", " ")
    return tr("other contents") if ended.sha256 and written and ended.sha256 not in written else "found"


def _place(write: Write) -> str:
    if write.origin == "outside":
        return "outside"
    return f"store:{dotted(write.namespace)}" if write.namespace else str(write.backend)


def _is_at(write: Write, expect: str, values: Mapping[str, Any]) -> bool:
    if ":" not in expect:
        return expect == _place(write).partition(":")[0]
    route = make_route("/", expect)
    if route.backend == "store":
        return write.backend == "store" and write.namespace == route.namespace_for(values)
    if not isinstance(write.address, DiskAddress):
        return False
    folder = os.path.realpath(os.path.expanduser(route.root or write.address.root))
    return (write.address.root + write.address.path).startswith(os.path.join(folder, ""))
