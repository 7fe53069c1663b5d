"""The threads that read a Store item or workspace file: with `read_file`, as their memory, or as a skill."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from inspector.analysis.context.skills import SKILL_FILE, Skill, read_skill
from inspector.analysis.writes.entries import StoreOrDisk
from inspector.analysis.writes.placing import Placer
from inspector.analysis.writes.thread_summary import Operation, PromptLoad, ThreadSummary
from inspector.model.address import StoreAddress
from inspector.model.blame import Reader, Revision
from inspector.model.routes import normalise
from inspector.model.users import belongs_to_another, names_in
from inspector.model.writes import Write

_LINES_COMPARED = 20
_VERSIONS_COMPARED = 50


def memory_loads(summary: ThreadSummary, loaded: Mapping[str, str]) -> Iterator[Operation]:
    """The files that went into the thread's prompts, as reads that no call made. `loaded` is its memory at the end."""
    recorded = {path for load in summary.loads for path in load.texts}
    undated = PromptLoad("memory", {path: text for path, text in loaded.items() if path not in recorded})
    for load in (undated, *summary.loads):
        for path, text in load.texts.items():
            read = Write(summary.thread_id, None, "read_file", path, "ok", None, "unknown", origin="other", result=text)
            read = replace(read, at=load.at, shown_at=load.checkpoint_id, node=load.how)
            yield Operation(read, normalise(path), summary.values, None, single_step=False, outside_state=False)


def readers_of(
    address: StoreOrDisk, reads: Iterable[Operation], placer: Placer, revisions: Sequence[Revision]
) -> list[Reader]:
    texts = [it.version.data.decode(errors="replace") for it in revisions[-_VERSIONS_COMPARED:] if it.version.data]
    samples = [lines for text in texts if (lines := list(filter(str.strip, text.splitlines()))[:_LINES_COMPARED])]
    skills = (read_skill(text.encode()) for text in texts if address.path.endswith(SKILL_FILE))
    samples += ([skill.description] for skill in skills if isinstance(skill, Skill))
    readers: dict[tuple[str, str], Reader] = {}
    for op in reads:
        read = placer.route(op)
        certain = read.address == address
        if not certain and (read.address or not _may_have_read(op, read, address, placer, samples)):
            continue
        reader = Reader(
            read.thread_id or "",
            "read_file" if read.origin == "call" else "skill" if read.node == "skill" else "memory",
            certain,
            read.at,
            read.tool_call_id,
            read.shown_at,
        )
        earlier = readers.get((reader.thread_id, reader.how))
        readers[reader.thread_id, reader.how] = replace(reader, times=earlier.times + 1) if earlier else reader
    return list(readers.values())


def _may_have_read(
    op: Operation, read: Write, address: StoreOrDisk, placer: Placer, samples: Sequence[Sequence[str]]
) -> bool:
    if read.backend not in (None, address.place) or read.key not in (None, address.path):
        return False
    if isinstance(address, StoreAddress) and belongs_to_another(names_in(address.namespace), op.user, placer.users):
        return False
    return any(all(line in (read.result or "") for line in lines) for lines in samples)
