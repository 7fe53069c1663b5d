"""Driving `api.run` in tests."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

from inspector.api import run as api
from inspector.model.connection import Connection
from inspector.model.run import events as model
from inspector.model.run.request import DEFAULT_ROUTES, RunRequest
from inspector.model.run.script import Call, Script
from inspector.sandbox.isolation.bubblewrap import probe
from inspector.sources.opening import open_sources

AGENTS = Path(__file__).parent / "agents"
STOP = object()

needs_bubblewrap = pytest.mark.skipif(probe().level == "none", reason="There is no OS sandbox here.")


def write(path, content, **options):
    return Call("write_file", {"file_path": path, "content": content}, **options)


def edit(path, old, new, **options):
    return Call("edit_file", {"file_path": path, "old_string": old, "new_string": new}, **options)


def read(path, **options):
    return Call("read_file", {"file_path": path}, **options)


def delete(path, **options):
    return Call("delete", {"file_path": path}, **options)


def shell(command, **options):
    return Call("execute", {"command": command}, **options)


def task(name, *calls, **options):
    return Call("task", {"subagent_type": name}, calls=calls, **options)


class Events(list):
    def of(self, kind):
        return [event for event in self if isinstance(event, kind)]

    @property
    def writes(self):
        return [event.write for event in self.of(model.Wrote)]

    @property
    def notices(self):
        return " ".join(it.message for it in self.of(model.Notice) if "enforce the run's memory" not in it.message)

    @property
    def log(self):
        return [line for event in self.of(model.Logged) for line in event.lines]

    def call(self, call_id):
        return next(event for event in self.of(model.Called) if event.tool_call_id == call_id)

    def by(self, call_id):
        return [write for write in self.writes if write.tool_call_id == call_id]

    def assert_clean(self):
        assert not self.of(model.Failed), self.of(model.Failed)[0].details
        assert [check for check in self.of(model.Checked) if not check.met] == []
        assert self[-1] in (model.Finished(False, 0), model.Idle())


def run(*calls, sources=(), on_event=None, **request):
    """`on_event(sources, run_id, event)` stands for the user, who ends the run by returning `STOP`."""
    request.setdefault("script", Script(calls, DEFAULT_ROUTES) if calls else None)
    request.setdefault("allow_unprotected", True)
    events = Events()
    with (
        open_sources(Connection(tuple(map(str, sources)))) as opened,
        closing(api.run(opened, RunRequest(**request))) as stream,
    ):
        for event in stream:
            events.append(event)
            if on_event and on_event(opened, events[0].run_id, event) is STOP:
                break
    return events


def landing(write):
    """Such as `store:users.alice /a.md`."""
    place = f"store:{'.'.join(write.namespace)}" if write.namespace else write.backend
    return f"{place} {write.address.path}" if write.address else place


def agent_from(folder, source, name="agent"):
    folder.mkdir(exist_ok=True)
    (folder / "agent.py").write_text(source)
    return api.find_agent(None, f"{folder / 'agent.py'}:{name}")


def install_agent(name, folder, **settings):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "settings.py").write_text("".join(f"{key} = {str(value)!r}\n" for key, value in settings.items()))
    return shutil.copy(AGENTS / name, folder)
