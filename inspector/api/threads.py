"""Threads, their history, and their files and state at any checkpoint."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from inspector.model.errors import NotFoundError, Problem, SourceError
from inspector.model.files import File, Snapshot
from inspector.model.language import tr
from inspector.model.page import Page
from inspector.model.secrets import mask_values
from inspector.model.thread_list import Thread, ThreadOrder, ThreadStart
from inspector.model.threads import Checkpoint, State
from inspector.sources.opened import Sources


def list_threads(
    sources: Sources, order: ThreadOrder = "newest", offset: int = 0, limit: int | None = None
) -> Page[Thread]:
    return sources.need_checkpoints().threads(order, offset, limit)


def thread_starts(sources: Sources, thread_ids: Sequence[str]) -> Mapping[str, ThreadStart]:
    return sources.need_checkpoints().thread_starts(thread_ids)


def thread_history(
    sources: Sources, thread_id: str, *, files_only: bool = False, messages: bool = True
) -> list[Checkpoint]:
    checkpoints = sources.need_checkpoints()
    if messages and not files_only:
        history = checkpoints.log(thread_id).of_agent()
    else:
        history = checkpoints.file_log(thread_id, with_steps=not files_only).of_agent()
    if all(_unreadable(checkpoint.problems) for checkpoint in history):
        raise _nothing_read(tr("the history of thread {0!r}").format(thread_id), history[0].problems)
    return history


def thread_files(sources: Sources, thread_id: str, at: str | None = None) -> Snapshot:
    snapshot = sources.need_checkpoints().files(thread_id, at)
    if not snapshot.files and _unreadable(snapshot.problems):
        raise _nothing_read(tr("the files of thread {0!r}").format(thread_id), snapshot.problems)
    return snapshot


def thread_state(sources: Sources, thread_id: str, at: str | None = None, *, reveal: bool = False) -> State:
    """Unless `reveal`, secrets in `values` are masked."""
    state = sources.need_checkpoints().state(thread_id, at)
    if not state.values and _unreadable(state.problems):
        raise _nothing_read(tr("the state of thread {0!r}").format(thread_id), state.problems)
    return state if reveal else replace(state, values=mask_values(state.values))


def file_in(snapshot: Snapshot, path: str) -> File:
    """One readable file of a snapshot."""
    file = snapshot.files.get(path)
    if file is None and snapshot.problems:
        raise SourceError(
            tr("{0} is not among the files that could be rebuilt. {1}").format(path, snapshot.problems[0].message)
        )
    if file is None:
        raise NotFoundError(
            tr(
                "There is no {0} in this thread's state at checkpoint {1}; `files` lists what is"
                " there, and `writes` shows what went to the Store or the disk."
            ).format(path, snapshot.checkpoint_id)
        )
    if file.problem:
        raise SourceError(tr("{0} can't be read. {1} `state` shows the stored value.").format(path, file.problem))
    return file


def _unreadable(problems: Sequence[Problem]) -> list[Problem]:
    return [problem for problem in problems if problem.kind == "unreadable"]


def _nothing_read(what: str, problems: Sequence[Problem]) -> SourceError:
    cause = _unreadable(problems)[0].message.removesuffix(".")
    return SourceError(
        tr(
            "Nothing of {0} can be shown. {1}; try another checkpoint or a backup, or the program that wrote it."
        ).format(what, cause)
    )
