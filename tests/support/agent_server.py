"""A real `langgraph dev` on a free loopback port, serving `served_agent.py`.

    with AgentServer(folder) as server:
        thread = server.run(write("/a.md", "one"))   # calls from tests.support.agents; returns the thread's id
        server.url

Its packages conflict with ours, so they go in a cached environment of their own. It gets a clean environment,
with analytics, the version check, tracing and the browser off.
"""

import json
import os
import shutil
import subprocess
import sys
import time
import uuid
from importlib.metadata import version
from pathlib import Path

import filelock
import httpx
import platformdirs

from tests.support.postgres import free_port
from tests.support.systems import need_servers

PACKAGES = [
    "langgraph-cli[inmem]==0.4.40",
    "langgraph-api==0.16.7",
    "langgraph-runtime-inmem==0.36.7",
    *(f"{name}=={version(name)}" for name in ("deepagents", "langgraph", "langchain", "langchain-core")),
    f"langgraph-checkpoint-sqlite=={version('langgraph-checkpoint-sqlite')}",
]
QUIET = {
    "LANGGRAPH_CLI_NO_ANALYTICS": "1",
    "LANGGRAPH_NO_VERSION_CHECK": "1",
    "LANGSMITH_TRACING": "false",
    "LANGCHAIN_TRACING_V2": "false",
}
# Reads end-of-file when the owner stops, or dies without doing so.
WATCHDOG = 'read _; kill -KILL "$1"'


def install():
    need_servers()
    cache = platformdirs.user_cache_path("memory-inspector-tests")
    environment = cache / "agent-server-{}.{}".format(*sys.version_info)
    complete, python = environment / ".complete", environment / "bin/python"
    cache.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(cache / "agent-server.lock"):
        if not (complete.exists() and python.exists() and complete.read_text().split() == PACKAGES):
            print(f"Installing {', '.join(PACKAGES)} in {environment}", flush=True)
            subprocess.run([sys.executable, "-m", "venv", "--clear", "--without-pip", environment], check=True)
            subprocess.run([*_installer(python), "--quiet", *PACKAGES], check=True)
            complete.write_text(" ".join(PACKAGES))
    return environment / "bin"


def _installer(python):
    if uv := shutil.which("uv"):
        return [uv, "pip", "install", "--python", python]
    if subprocess.run([python, "-m", "ensurepip"], capture_output=True).returncode == 0:
        return [python, "-m", "pip", "install", "--no-compile"]
    # Debian splits off ensurepip.
    return [Path(sys.base_prefix, "bin/python3"), "-m", "pip", "--python", python, "install", "--no-compile"]


def script(steps, title="A turn"):
    def call(it):
        args = it.args | ({"description": script(it.steps, it.args["description"])} if it.tool == "task" else {})
        return {"name": it.tool, "args": args, "id": it.id}

    plan = [step if step == "fail" else list(map(call, step if isinstance(step, list) else [step])) for step in steps]
    return f"{title}\n{json.dumps(plan)}"


class AgentServer:
    def __init__(self, folder, ttl=False, token=None):
        """The server's own Store has no TTL. With `ttl` it serves store.sqlite in its folder, which renews on read.

        With `token` it checks logins as `served_auth.py` says, and these helpers send that token.
        """
        self.folder = folder
        self._store = {"store": {"path": "./agent.py:store_with_ttl"}} if ttl else {}
        self._auth = {"auth": {"path": "./auth.py:auth"}} if token else {}
        self.workspace = folder / "workspace"
        self.url = f"http://127.0.0.1:{free_port()}"
        self.http = httpx.Client(base_url=self.url, timeout=120, trust_env=False)
        if token:
            self.http.headers["authorization"] = f"Bearer {token}"

    def __enter__(self):
        self.workspace.mkdir(parents=True)
        shutil.copy(Path(__file__).with_name("served_agent.py"), self.folder / "agent.py")
        shutil.copy(Path(__file__).with_name("served_auth.py"), self.folder / "auth.py")
        graphs = {name: f"./agent.py:{name}" for name in ("agent", "reviewed", "forgetful")}
        (self.folder / "langgraph.json").write_text(
            json.dumps({"dependencies": ["."], "graphs": graphs, **self._store, **self._auth})
        )
        command = [install() / "langgraph", "dev", "--no-browser", "--no-reload", "--allow-blocking"]
        command += ["--host", "127.0.0.1", "--port", self.url.rpartition(":")[2], "--n-jobs-per-worker", "8"]
        environment = QUIET | {"PATH": os.defpath, "HOME": str(self.folder), "WORKSPACE": str(self.workspace)}
        with (self.folder / "log").open("w") as log:
            output = {"stdout": log, "stderr": log, "start_new_session": True}
            self._process = subprocess.Popen(
                command, cwd=self.folder, env=environment, stdin=subprocess.DEVNULL, **output
            )
            watch = ["sh", "-c", WATCHDOG, "watchdog", str(self._process.pid)]
            self._watchdog = subprocess.Popen(watch, stdin=subprocess.PIPE, **output)
        deadline = time.monotonic() + 180
        while self._process.poll() is None and time.monotonic() < deadline:
            try:
                if self.call("POST", "/assistants/search", {}):
                    return self
            except httpx.HTTPError:
                pass
            time.sleep(0.2)
        self.__exit__()
        raise RuntimeError(f"`langgraph dev` did not start:\n{(self.folder / 'log').read_text()[-4000:]}")

    def __exit__(self, *_):
        self.http.close()
        self._watchdog.communicate(b"\n")
        self._process.wait()

    def call(self, method, path, body=None):
        reply = self.http.request(method, path, json=body).raise_for_status()
        return reply.json() if reply.content else None

    def new_thread(self, **fields):
        return self.call("POST", "/threads", {"thread_id": str(uuid.uuid4()), **fields})["thread_id"]

    def run(self, *steps, thread=None, title="A turn", **options):
        return self.invoke(thread, input={"messages": [{"role": "user", "content": script(steps, title)}]}, **options)

    def start(self, *steps, **options):
        """Like `run`, without waiting for the end."""
        return self.run(*steps, wait=False, **options)

    def invoke(self, thread=None, user_id="alice", graph="agent", wait=True, **fields):
        thread = thread or self.new_thread()
        body = {"assistant_id": graph, "config": {"configurable": {"user_id": user_id}}, **fields}
        self.call("POST", f"/threads/{thread}/runs{'/wait' if wait else ''}", body)
        return thread

    def state(self, thread, at=None):
        return self.call("GET", f"/threads/{thread}/state" + (f"/{at}" if at else ""))

    def put(self, namespace, key, value, **fields):
        self.call("PUT", "/store/items", {"namespace": namespace, "key": key, "value": value, **fields})
