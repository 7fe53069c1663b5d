"""One run's scratch space and guest, and the conversation with that guest."""

import os
import time
from collections.abc import Generator, Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from inspector.model.address import Address, DiskAddress, StateAddress, StoreAddress
from inspector.model.errors import CancelledError, InspectorError, SourceError
from inspector.model.language import tr
from inspector.model.progress import report
from inspector.model.run.events import Failed, Logged, Notice, Ready, RunEvent
from inspector.model.run.hosts import parse_host
from inspector.model.run.remedies import Remedy
from inspector.model.writes import ABSENT, Version
from inspector.sandbox.host import keeping, launching
from inspector.sandbox.host.failures import failure
from inspector.sandbox.host.guest_process import EXITED, GuestProcess
from inspector.sandbox.isolation import bubblewrap, store_view
from inspector.sandbox.isolation.disk import Disk, real_path
from inspector.sandbox.isolation.gateway import Gateway
from inspector.sandbox.observing.changes import RunChanges
from inspector.sandbox.observing.observer import Observer
from inspector.sandbox.observing.routing import Routing
from inspector.sandbox.planning.plan import RunPlan
from inspector.sandbox.protocol import Packet
from inspector.sources.opened import Sources
from inspector.system.processes import signal_that_ended
from inspector.system.scratch import scratch_folder

_BEAT_SECONDS = 0.04
_MOST_NOTICES = 50
_MOST_LAUNCHES = 4
_WORKSPACE = "workspace"


class RunError(Exception):
    def __init__(self, message: str, details: str = "", remedies: tuple[Remedy, ...] = ()) -> None:
        self.event = Failed(message, details, remedies=remedies)


class GuestSession:
    """The host's side of a run. All its methods run on the caller's thread, so no other reads the sources."""

    def __init__(self, sources: Sources, plan: RunPlan, changes: RunChanges, closing: ExitStack) -> None:
        self._sources, self._plan, self._changes, self._closing = sources, plan, changes, closing
        scratch = closing.enter_context(scratch_folder())
        self._private = scratch / "private"
        self._private.mkdir()
        self._workspaces = [workspace.root for workspace in sources.workspaces]
        self._disk = Disk(scratch, plan.isolation, self._workspaces)
        self._store = store_view.StoreView(sources.store, plan.rewound)
        self.observer = Observer(self._disk, changes, plan.environment, plan.identity)
        self._guest: GuestProcess | None = None
        self._gateway = Gateway(plan.request.allowed_hosts, self._private if self._disk.confined else None)
        closing.callback(self._gateway.close)
        self._notices: list[str] = []
        self._noticed: set[str] = set()
        closing.callback(self.end_guest)
        # A folder that only a route names is open too, but isn't "the workspace".
        named = {route.root for route in (*sources.connection.routes, *plan.request.routes)}
        workspace = min(self._workspaces, key=named.__contains__, default=None)
        if workspace is None:
            os.mkdir(workspace := os.path.join(self._disk.temporary.real, _WORKSPACE))
        self._routes = tuple(
            replace(route, root=os.path.realpath(os.path.expanduser(route.root or workspace)))
            if route.backend == "disk"
            else route
            for route in plan.routes
        )

    def start(self) -> Iterator[RunEvent]:
        """An agent names its disk roots only as it loads, so it is started again if it names any that it can't see."""
        request, disk = self._plan.request, self._disk
        folders = {route.root for route in self._routes if route.root}
        if agent := request.agent:
            folders |= {agent.project, *self._workspaces}
            folders |= {os.path.dirname(agent.target)} if os.path.isabs(agent.target) else set()
        for launches_left in reversed(range(_MOST_LAUNCHES)):
            disk.prepare(folders, hide_env=not request.allow_env_files)
            for address, version in self._plan.rewound.items():
                if isinstance(address, DiskAddress) and (view := disk.view_of(real_path(address))):
                    view.preset(real_path(address), version.data)
            held, last = yield from self._load()
            unseen = {root for root in disk.roots if disk.lacks(root) and (os.path.isdir(root) or not disk.confined)}
            if not unseen or not launches_left:
                break
            folders |= unseen
            self.end_guest()
        for root in filter(bubblewrap.is_system, sorted(disk.roots)):
            yield Notice(
                tr("The agent's disk root is {0}, of which the sandbox shows only the project and workspace.").format(
                    root
                )
            )
        yield from self._loaded(held, last)

    def restart(self) -> Iterator[RunEvent]:
        """What was kept in memory goes with the process."""
        self.end_guest()
        request, script = self._plan.request, self._plan.script
        lasting = {"disk": True, "state": script.saver == "sqlite", "store": script.store == "sqlite"}
        if request.agent or not request.keep_in:
            self._changes.forget(lambda it: it.place != "disk" if request.agent else not lasting[it.place])
        yield from self._loaded(*(yield from self._load()))

    def _load(self) -> Generator[RunEvent, None, tuple[list[Packet], Packet]]:
        self._guest = launching.launch(self._plan, self._routes, self._disk, self._private, self._gateway.address)
        held: list[Packet] = []
        last = yield from self._receive_until(("ready", "fatal"), held)
        return held, last

    def _loaded(self, held: list[Packet], last: Packet) -> Iterator[RunEvent]:
        """Writes at import are told only now: the route table is known, and this start is the one that counts."""
        observer = self.observer
        observer.loading, observer.routing = True, Routing(last.get("routes", []), self._disk)
        for message in held:
            yield from observer.read(message)
        yield from observer.end_turn()
        observer.loading = False
        if last["kind"] == "fatal":
            yield from self._logs_and_notices()
            failed = failure(last, self._plan.request, fatal=True)
            raise RunError(failed.message, failed.details, failed.remedies)
        self.send({"reply": last["ask"], "value": None})
        self._tools = dict(last["tools"])
        yield self._ready()

    def _ready(self) -> Ready:
        routing = self.observer.routing
        stand_in = os.path.join(self._disk.temporary.real, _WORKSPACE)
        routes = tuple(replace(route, root=None) if route.root == stand_in else route for route in routing.routes)
        return Ready(routes, routing.others, tuple(self._tools), self._plan.interpreter, self._tools)

    def send(self, message: Packet) -> None:
        assert self._guest is not None
        self._guest.send(message)

    def work(self, command: Packet) -> Generator[RunEvent, None, Packet]:
        """Returns the message with which the guest stopped."""
        self.send(command)
        return (yield from self._receive_until(("done", "paused", "crashed")))

    def wait(self) -> Iterator[RunEvent]:
        """One beat of waiting for the user."""
        assert self._guest is not None
        self._sources.cancellation.check()
        if message := self._guest.receive(_BEAT_SECONDS):
            yield from self._handle(message, None)
        yield from self._logs_and_notices()
        report()

    def _receive_until(
        self, endings: tuple[str, ...], held: list[Packet] | None = None
    ) -> Generator[RunEvent, None, Packet]:
        assert self._guest is not None
        seconds = self._plan.request.seconds
        beat = began = time.monotonic()
        while True:
            self._sources.cancellation.check()
            message = self._guest.receive(_BEAT_SECONDS)
            if message and message["kind"] in endings:
                yield from self._logs_and_notices()
                return message
            if message:
                yield from self._handle(message, held)
            if (now := time.monotonic()) - began > seconds:
                self._guest.end()
                late = (
                    tr("The agent didn't finish its turn in {0:g} s; raise the time limit if it needs longer.")
                    if held is None
                    else tr("The agent didn't load in {0:g} s; raise the time limit if it needs longer.")
                )
                raise RunError(late.format(seconds), self._guest.last_output(), (Remedy("time"),))
            if now - beat >= _BEAT_SECONDS:
                beat = now
                yield from self._logs_and_notices()
                report()

    def _handle(self, message: Packet, held: list[Packet] | None) -> Iterator[RunEvent]:
        kind = message["kind"]
        reply: Packet = {"value": None}
        if kind == EXITED:
            yield from self._exited()
        elif kind in (*store_view.QUESTIONS, "endpoint"):
            try:
                if kind == "endpoint":
                    self._allow_model(message["url"])
                else:
                    reply["value"] = self._store.answer(message)
            except CancelledError:
                raise
            except InspectorError as error:
                reply = {"error": str(error)}
        elif kind == "loading":
            self._disk.mark()
        elif kind == "root":
            self._note_root(message["path"], loaded=held is None)
        elif kind == "notice":
            self._notices.append(message["message"])
        elif kind == "routes":
            self.observer.routing = Routing(message["routes"], self._disk)
            yield self._ready()
        elif held is not None:
            held.append(message)
        else:
            yield from self.observer.read(message)
        if "ask" in message:
            self.send({"reply": message["ask"], **reply})

    def _note_root(self, root: str, *, loaded: bool) -> None:
        self._disk.roots.add(root)
        if loaded and self._disk.lacks(root) and os.path.isdir(root):
            self._notices.append(
                tr("The agent sees {0} as empty; open that folder as a workspace to let it read there.").format(root)
            )

    def _exited(self) -> Iterator[RunEvent]:
        assert self._guest is not None
        status = self._guest.end()
        yield from self._logs_and_notices()
        said = tr("The agent's process ended with status {0}; its last output may say why.").format(status)
        if name := signal_that_ended(status):
            said = tr("The agent's process ended by {0}; its last output may say why.").format(name)
        raise RunError(said, self._guest.last_output())

    def _logs_and_notices(self) -> Iterator[RunEvent]:
        if self._guest and (lines := self._guest.new_lines()):
            yield Logged(lines)
        yield from self._gateway.news()
        while self._notices:
            notice = self._notices.pop(0)
            if notice not in self._noticed and len(self._noticed) < _MOST_NOTICES:
                self._noticed.add(notice)
                yield Notice(notice)

    def _allow_model(self, model_url: str) -> None:
        host, url = parse_host(model_url), self._plan.request.model.url
        if url and host.name != urlsplit(url).hostname:
            raise SourceError(tr("The run may reach only {0}, and not {1}.").format(url, host.name))
        self._gateway.allowed.add(host)
        self._notices.append(tr("The run can reach its model at {0}:{1}.").format(host.name, host.port))

    def version(self, address: Address) -> Version:
        """What the agent would find there now."""
        if changed := self._changes.version(address):
            return changed
        if isinstance(address, StateAddress):
            return ABSENT
        return self._store.version(address) if isinstance(address, StoreAddress) else self._disk.version(address)

    def end_guest(self) -> None:
        if self._guest:
            self._guest.end()

    def last_words(self) -> Iterator[RunEvent]:
        """Output comes by another pipe than packets do, so only the guest's end shows that all of it is there."""
        self.end_guest()
        yield from self._logs_and_notices()

    def keep(self, folder: Path) -> None:
        self.end_guest()
        keeping.keep(folder, self._private, self._changes, tr("Sandbox run"))
