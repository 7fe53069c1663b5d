"""A write as plain data: what `--json` prints and the window copies."""

from typing import Any

from inspector.model.address import Address, DiskAddress, StoreAddress
from inspector.model.secrets import MASK, is_env_file
from inspector.model.writes import Write


def write_json(write: Write) -> dict[str, Any]:
    lost = write.lost
    # A failed edit repeats the text that it looked for.
    quotes_secrets = write.outcome == "error" and write.tool == "edit_file" and is_env_file(write.path or "")
    return {
        "thread_id": write.thread_id,
        "tool_call_id": write.tool_call_id,
        "tool": write.tool,
        "path": write.path,
        "outcome": write.outcome,
        "backend": write.backend,
        "namespace": None if write.namespace is None else list(write.namespace),
        "key": write.key,
        "evidence": write.evidence,
        "subagent": write.subagent,
        "id": write.id or None,
        "origin": write.origin,
        "at": write.at.isoformat() if write.at else None,
        "step": write.step,
        "checkpoint_id": write.checkpoint_id,
        "backend_path": write.address.path if write.address else write.key,
        "result": MASK if quotes_secrets else write.result,
        "raised": write.raised,
        "lost": lost and {"kind": lost.kind, "message": lost.message, "undone_by": lost.undone_by},
        "candidates": [_address_json(address) for address in write.candidates],
    }


def _address_json(address: Address) -> dict[str, Any]:
    if isinstance(address, StoreAddress):
        return {"backend": "store", "namespace": list(address.namespace), "key": address.key}
    if isinstance(address, DiskAddress):
        return {"backend": "disk", "root": address.root, "path": address.path}
    return {"backend": "state", "path": address.path}
