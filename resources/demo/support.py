"""A support agent for two tenants. Its memories are records, and its users are named only in the run's context."""

import random
import uuid
from dataclasses import dataclass
from typing import Any

from deepagents import create_deep_agent
from langchain.tools import ToolRuntime, tool
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.runtime import Runtime
from stage import Call, ScriptedModel, Stage, Step

_YEAR_IN_MINUTES = 365 * 24 * 60
_ids = random.Random(2001)


@dataclass
class Customer:
    org_id: str
    user_id: str

    def namespace(self, kind: str) -> tuple[str, ...]:
        return "orgs", self.org_id, "users", self.user_id, kind


def _new_id() -> str:
    return str(uuid.UUID(int=_ids.getrandbits(128), version=4))


@tool
def save_fact(fact: str, category: str, runtime: ToolRuntime[Customer]) -> str:
    """Keep a fact about the customer."""
    key = _new_id()
    runtime.store.put(runtime.context.namespace("semantic"), key, {"fact": fact, "category": category})
    return f"Saved memory {key}"


@tool
def recall_facts(runtime: ToolRuntime[Customer]) -> str:
    """List what is known about the customer."""
    return "\n".join(
        f"[{it.key}] {it.value['fact']}" for it in runtime.store.search(runtime.context.namespace("semantic"))
    )


def reflect(state: MessagesState, runtime: Runtime[Customer]) -> None:
    asked = [message for message in state["messages"] if message.type == "human"][-1].text
    episode = {"request": asked, "outcome": "resolved"}
    runtime.store.put(runtime.context.namespace("episodic"), _new_id(), episode, ttl=_YEAR_IN_MINUTES)


def play_support_threads(stage: Stage) -> None:
    model = ScriptedModel(replies={}, clock=stage.clock, ids=_ids)
    agent = create_deep_agent(model, tools=[save_fact, recall_facts], context_schema=Customer)
    graph: Any = StateGraph(MessagesState, context_schema=Customer).add_node("agent", agent).add_node(reflect)
    graph = graph.add_edge(START, "agent").add_edge("agent", "reflect").compile(stage.saver, store=stage.store)

    def ask(customer: Customer, days_ago: int, prompt: str, *steps: Step) -> None:
        stage.clock.go_to(days=days_ago)
        model.teach(prompt, steps)
        config = {"configurable": {"thread_id": _new_id()}}
        graph.invoke({"messages": [("user", prompt)]}, config, context=customer, durability="sync")

    def save(fact: str, category: str) -> Call:
        return Call("save_fact", {"fact": fact, "category": category})

    buyer, admin, owner = Customer("acme", "u_2001"), Customer("acme", "u_2002"), Customer("globex", "u_3001")
    ask(
        buyer, 27, "Please send our invoices in euros", save("Needs invoices in euros", "billing"), "Done, from May on."
    )
    ask(admin, 26, "How do I turn on single sign-on?", save("Administers single sign-on", "product"), "In Settings.")
    ask(owner, 24, "Write to me, and never call", save("Prefers email to phone calls", "contact"), "Email it is.")
    ask(buyer, 23, "Which currency are we billed in?", Call("recall_facts", {}), "Your invoices are in euros.")
