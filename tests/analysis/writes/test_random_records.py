"""Random projects, with tools that only read, threads that overlap and a nightly job: no claim is wrong."""

import json
import os
import random

import pytest
from langchain_core.tools import StructuredTool
from langgraph.config import get_store

from tests.support.records import Project, asked, call, thread, user

SEEDS = range(int(os.environ.get("RECORD_SEEDS", "10")))
USERS = ["ada", "bo", "cy", "u_17"]
THINGS = ["green tea", "the night train", "invoices in EUR", "short answers", "jazz", "a window seat", "Lisbon"]
NAMESPACES = [lambda who, area: (area, who), lambda who, area: ("app", who, area), lambda who, area: (who, area)]
VALUES = [
    lambda text: {"content": text},
    lambda text: {"kind": "Memory", "content": {"text": text, "score": 0.5}},
    lambda text: {"note": f"The user says: {text}", "tags": []},
]
ANSWERS = ["Saved {key}", "Saved.", "ok", "{key}", "Stored: {text}", "Got it"]


class RandomProject:
    def __init__(self, project, seed):
        self.project, self.rng = project, random.Random(seed)
        rng = self.rng
        self.home, self.value, self.answer = rng.choice(NAMESPACES), rng.choice(VALUES), rng.choice(ANSWERS)
        self.keys, self.listing = rng.choice(["generated", "given"]), rng.choice(["lines", "json", "repr"])
        self.named, self.said = rng.random() < 0.5, []
        tools = [self.keep, self.find, self.fetch, self.drop, self.set_field]
        self.names = {tool.__name__: f"tool_{number}" for number, tool in enumerate(rng.sample(tools, len(tools)))}
        self.graph = project.graph(
            *(StructuredTool.from_function(it, name=self.names[it.__name__], description="A tool.") for it in tools),
            before=[self.load] * rng.randint(0, 1),
            after=rng.choice([[], [self.reflect], [self.summarise], [self.reflect, self.summarise]]),
        )

    def keep(self, text: str, key: str = "") -> str:
        key = key or self.project.new_key()
        get_store().put(self.home(user(), "facts"), key, self.value(text))
        return self.answer.format(key=key, text=text)

    def find(self, query: str) -> str:
        found = sorted((it.key, it.value) for it in get_store().search(self.home(user(), "facts"), limit=99))
        if self.listing == "lines":
            return "\n".join(f"[{key}] {value}" for key, value in found)
        return json.dumps(dict(found)) if self.listing == "json" else str(found)

    def fetch(self, key: str) -> str:
        item = get_store().get(self.home(user(), "facts"), key)
        return json.dumps(item.value) if item else "Missing"

    def drop(self, key: str) -> str:
        get_store().delete(self.home(user(), "facts"), key)
        return f"Removed {key}"

    def set_field(self, field: str, value: str) -> str:
        old = get_store().get(self.home(user(), "profile"), "main")
        get_store().put(self.home(user(), "profile"), "main", {**(old.value if old else {}), field: value})
        return "Profile saved."

    def load(self, state):
        found = get_store().search(self.home(user(), "facts"), limit=99)
        texts = [it.value["content"] for it in sorted(found, key=lambda it: it.key) if "content" in it.value]
        return {"note": str(texts[0])} if texts else None

    def reflect(self, state):
        get_store().put(self.home(user(), "episodes"), self.project.new_key(), {"asked": asked(state)[:60]})

    def summarise(self, state):
        get_store().put(self.home(user(), "threads"), thread(), {"messages": len(state["messages"])})

    def sentence(self):
        rng = self.rng
        if self.said and rng.random() < 0.15:
            return rng.choice(self.said)[2]
        return f"{rng.choice(['I like', 'Please avoid', 'Tell me about'])} {rng.choice(THINGS)} {rng.randint(1, 999)}"

    def steps(self, who, prompt):
        rng, names = self.rng, self.names
        known = sorted(it.key for it in self.project.storage.store.search(self.home(who, "facts"), limit=99))
        for _ in range(rng.randint(0, 3)):
            text = prompt if rng.random() < 0.3 else self.sentence()
            key = rng.choice(["drink", "travel", "music"]) if self.keys == "given" else ""
            choices = [
                call(names["keep"], text=text, **({"key": key} if key else {})),
                call(names["find"], query=text),
                call(names["set_field"], field=rng.choice(["city", "food"]), value=rng.choice(THINGS)),
            ]
            if known:
                old = rng.choice(known)
                choices += [
                    call(names["keep"], text=text, key=old),
                    *(call(names[it], key=old) for it in ("fetch", "drop")),
                ]
            yield rng.choices(choices, [4, 3, 2, 1, 2, 0.5][: len(choices)])[0]

    def play(self):
        project, rng, store = self.project, self.rng, self.project.storage.store
        for who in USERS:
            store.put(self.home(who, "facts"), project.new_key(), self.value(self.sentence()))
        project.wait(rng.choice([0, 5]))
        for _ in range(6):
            running = []
            for who in rng.sample(USERS, rng.randint(1, 3)):
                thread_id, prompt = f"{who}-chat-{rng.randint(1, 3)}", self.sentence()
                self.said.append((who, thread_id, prompt))
                steps = self.steps(who, prompt)
                running.append(project.start(self.graph, thread_id, who, *steps, prompt=prompt, named=self.named))
            while running:
                if next(turn := rng.choice(running), None) is None:
                    running.remove(turn)
            project.wait(rng.choice([0, 0.4, 2, 60]))
        area, value = rng.choice([("digest", lambda text: {"quote": text}), ("facts", self.value)])
        for who, _, prompt in self.said:
            store.put(self.home(who, area), project.new_key(), value(prompt))


@pytest.mark.parametrize("seed", SEEDS)
def test_no_claim_is_wrong_and_most_authors_are_known(sqlite_storage, monkeypatch, seed):
    project = Project(sqlite_storage, monkeypatch, exact=seed % 3 == 0, seed=seed)
    RandomProject(project, seed).play()
    claimed, wanted = project.claimed(), project.last_puts()
    print("known", len(claimed & wanted), len(wanted), sorted(wanted - claimed, key=str))
    assert len(claimed & wanted) >= 0.6 * len(wanted)
    for write in project.writes():
        if write.node and write.address and project.exact:
            assert write.node == project.nodes[write.thread_id, None, write.namespace, write.key]
