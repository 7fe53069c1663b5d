"""A thread's writes as its own record tells them, with what placing them needs."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Self

from inspector.analysis.writes.users import user_of
from inspector.model.errors import Problem
from inspector.model.replay import Branch, ThreadWrites
from inspector.model.writes import Write


@dataclass(frozen=True, slots=True, eq=False)
class Act:
    """A write or read, with what placing it needs. It ran after `earliest`, and had ended by `write.at`.

    `prompt` says that the two times enclose a single step. `outside_state` says that the task's write rows are there,
    and hold no file. `turn` names the run within the thread: each run has a context, and so a user, of its own.
    `if_in_state` is the write as a thread file would explain it, where that file may as well be another's work.
    `withheld_user` is one that the metadata names, who may be another run's and so is not among the `values`.
    `root_unknown` marks a blob whose `path` may lack the `artifacts_root` before it, so that it shows no route.
    """

    write: Write
    path: str
    values: Mapping[str, Any]
    earliest: datetime | None
    prompt: bool
    outside_state: bool
    turn: str = ""
    if_in_state: Write | None = None
    withheld_user: str | None = None
    root_unknown: bool = False

    @property
    def run(self) -> tuple[str | None, str]:
        return self.write.thread_id, self.turn

    @property
    def user(self) -> str | None:
        return user_of(self.values)


@dataclass(frozen=True, slots=True)
class ThreadRecord:
    thread_id: str
    head: str
    acts: tuple[Act, ...]
    reads: tuple[Act, ...]
    branches: tuple[Branch, ...]
    problems: tuple[Problem, ...]
    values: Mapping[str, Any]

    @property
    def unplaced(self) -> list[Act]:
        return [act for act in self.acts if act.write.backend is None and act.path]

    def as_recorded(self) -> ThreadWrites:
        return ThreadWrites(self.thread_id, tuple(act.write for act in self.acts), self.branches, self.problems)

    def for_placing(self) -> Self:
        """Small enough to keep for thousands of threads: one write to each folder of its own files shows the routes."""
        witnesses = {act.path.rpartition("/")[0]: act for act in self.acts if act.write.route}
        return replace(self, acts=(*witnesses.values(), *self.unplaced), reads=(), branches=())
