"""The rules that decide who wrote a record, one at a time. `claimed` fails on any wrong claim."""

import pytest
from langgraph.config import get_store

from inspector.analysis.writes.records.activity import ThreadActivity, read_activity
from tests.support.agents import Agent, task
from tests.support.records import Project, asked, call, put, thread, user

TEA, TRAIN, JAZZ = "I like green tea a lot", "Book me the night train", "Never play any jazz to me"


@pytest.fixture
def project(sqlite_storage, monkeypatch):
    return Project(sqlite_storage, monkeypatch)


@pytest.fixture
def exact(project):
    project.exact = True
    return project


def keeper(project, answer="Got it", name="keep", area="facts"):
    def keep(text: str, key: str = "") -> str:
        """Keep a fact."""
        key = key or project.new_key()
        put(area, key, {"text": text})
        return answer.format(key=key, text=text)

    keep.__name__ = name
    return keep


def reflector(project, cut=None):
    def reflect(state):
        put("episodes", project.new_key(), {"asked": asked(state)[:cut]})

    return reflect


def find(query: str) -> str:
    """List the facts."""
    return "\n".join(f"[{it.key}] {it.value['text']}" for it in get_store().search(("facts", user())))


def check(query: str) -> str:
    """Look something up, far from the Store."""
    return "Sunny"


def status(key: str) -> str:
    """Whether there is such a fact."""
    return str(get_store().get(("facts", user()), key) is not None)


def finish(key: str) -> str:
    """Tick a fact off."""
    put("facts", key, {**get_store().get(("facts", user()), key).value, "done": True})
    return "Fine"


def drop(key: str) -> str:
    """Delete a fact."""
    get_store().delete(("facts", user()), key)
    return f"Removed {key}"


def set_field(field: str, value: str) -> str:
    """Set one field of the profile."""
    old = get_store().get(("profile", user()), "main")
    put("profile", "main", {**(old.value if old else {}), field: value})
    return "Profile saved."


def log(state):
    pass


def seed(project, text, who="ada", key=None):
    key = key or project.new_key()
    project.storage.store.put(("facts", who), key, {"text": text})
    return key


def all_known(project):
    return project.claimed() >= project.last_puts() != set()


def evidence(write):
    return {it.code for it in write.reasons}


def test_a_call_is_claimed_by_its_key_text_and_time(project):
    project.turn(project.graph(keeper(project, "Saved {key}")), "t", "ada", call("keep", text=TEA), named=True)
    (write,) = project.writes()
    assert (write.tool, write.node, write.path, write.evidence, write.change) == (
        "keep",
        None,
        None,
        "matched",
        "added",
    )
    assert evidence(write) >= {"key_in_result", "text_in_arguments", "own_namespace", "put_in_same_second"}


def test_the_same_text_at_another_time_is_no_write(project):
    project.turn(project.graph(check), "t", "ada", call("check", query=TEA))
    project.wait()
    seed(project, TEA)
    assert project.writes() == []


def test_a_search_after_the_write_repeats_its_key_and_text_and_is_no_author(project):
    graph = project.graph(keeper(project), find)
    project.turn(graph, "t", "ada", call("keep", text=TEA), call("find", query=TEA))
    assert all_known(project)


def test_a_search_for_a_record_that_was_just_imported_is_no_author(project):
    seed(project, TEA)
    project.turn(project.graph(find), "t", "ada", call("find", query=TEA))
    assert not project.claimed()
    assert [evidence(it) & {"may_be_chance"} for it in project.writes()] == [{"may_be_chance"}]


def test_a_tool_that_gives_back_older_records_only_reads(project):
    seed(project, JAZZ)
    project.wait()
    graph = project.graph(find, after=[reflector(project)])
    project.turn(graph, "t", "ada", call("find", query=TEA), prompt=TEA)
    assert all_known(project)


def test_a_call_that_reports_finding_nothing_is_no_author(project):
    def lookup(query: str) -> str:
        """Find a fact."""
        return "No such fact"

    project.turn(project.graph(lookup, keeper(project)), "t", "ada", call("lookup", query=TEA), call("keep", text=TEA))
    assert all_known(project)


def test_where_two_authors_fit_both_are_listed_and_neither_is_claimed(project):
    project.turn(project.graph(check, keeper(project)), "t", "ada", call("check", query=TEA), call("keep", text=TEA))
    writes = project.writes()
    assert [(it.tool, it.address, len(it.candidates)) for it in writes] == [("check", None, 1), ("keep", None, 1)]
    assert [it.reasons[0].names for it in writes] == [("keep (t)",), ("check (t)",)]


def test_a_call_that_may_have_put_two_records_is_one_write_with_two_candidates(project):
    def keep_twice(text: str) -> str:
        """Keep a fact, and log that."""
        put("facts", "fact", {"text": text})
        put("audit", "line", {"kept": text})
        return "Got it"

    project.turn(project.graph(check, keep_twice), "t", "ada", call("check", query=TEA), call("keep_twice", text=TEA))
    assert [(it.tool, len(it.candidates)) for it in project.writes()] == [("check", 2), ("keep_twice", 2)]


def test_a_fetch_whose_answer_sounds_like_a_write_is_no_author(project):
    def fetch(key: str) -> str:
        """Read a fact."""
        return f"Stored fact {key}: {get_store().get(('facts', user()), key).value['text']}"

    steps = [
        it for text in (TEA, TRAIN) for it in (call("keep", text=text, key="fact-01"), call("fetch", key="fact-01"))
    ]
    project.turn(project.graph(keeper(project, "Stored fact {key}"), fetch), "t", "ada", *steps)
    assert project.claimed() == set(project.puts)


def test_a_listings_heading_reports_no_write(project):
    def recall(query: str) -> str:
        """List the facts."""
        return f"Saved facts:\n{find(query)}"

    graph = project.graph(keeper(project, "Saved {key}"), recall)
    project.turn(graph, "t", "ada", call("keep", text=TEA), call("recall", query=TEA))
    assert all_known(project)


def test_a_subagents_call_is_the_author_and_not_the_task_that_repeats_its_text(project):
    keep = call("keep", text=TEA)
    asking = task(keep)
    keep.args["text"] = asking.args["description"]

    def keep_it(text: str) -> str:
        """Keep a fact."""
        get_store().put(("facts",), "fact", {"text": text})
        return "Got it"

    keep_it.__name__ = "keep"
    Agent(project.storage, tools=[keep_it]).run(asking)
    assert [it.tool_call_id for it in project.writes()] == [keep.id]


@pytest.mark.parametrize(("texts", "known"), [((TEA, JAZZ), 3), ((TEA, TEA), 1)])
def test_a_text_that_is_still_in_a_list_shows_the_one_call_that_added_it(project, texts, known):
    def add(text: str) -> str:
        """Add to the list."""
        old = get_store().get(("todo", user()), "list")
        put("todo", "list", {"items": [*(old.value["items"] if old else []), text]})
        return "Added"

    graph = project.graph(add)
    for number, text in enumerate((*texts, TRAIN)):
        project.turn(graph, f"chat-{number}", "ada", call("add", text=text))
        project.wait()
    assert len(project.claimed()) == known


def test_the_tool_that_wrote_such_records_elsewhere_wins(project):
    graph = project.graph(check, keeper(project))
    project.turn(graph, "a", "ada", call("check", query=TEA), call("keep", text=TEA))
    project.wait()
    project.turn(graph, "b", "bo", call("keep", text=TRAIN))
    assert all_known(project)


def test_the_call_that_reports_a_write_wins(project):
    graph = project.graph(check, keeper(project, "Saved."))
    project.turn(graph, "t", "ada", call("check", query=TEA), call("keep", text=TEA))
    assert all_known(project)


def test_the_call_with_more_of_the_text_wins(project):
    graph = project.graph(check, keeper(project))
    project.turn(graph, "t", "ada", call("check", query="like green tea"), call("keep", text=TEA))
    assert all_known(project)


def test_a_word_in_common_is_no_fit(project):
    seed(project, TEA)
    project.turn(project.graph(check), "t", "ada", call("check", query="green"))
    assert project.writes() == []


@pytest.mark.parametrize(("named", "known"), [(True, 2), (False, 0)])
def test_two_users_with_one_text_in_one_second_are_told_apart_only_by_their_namespaces(project, named, known):
    graph = project.graph(keeper(project))
    for who in ("ada", "bo"):
        project.turn(graph, f"{who}-chat", who, call("keep", text=TEA), named=named)
    assert len(project.claimed()) == known


def test_a_threads_other_records_show_whose_namespace_it_writes_to(project):
    graph = project.graph(keeper(project), set_field)
    for who, text in (("ada", TEA), ("bo", TRAIN)):
        project.turn(
            graph, f"{who}-chat", who, call("keep", text=text), call("set_field", field="city", value="Lisbon")
        )
    assert all_known(project)


def test_a_call_that_is_spent_on_one_profile_is_no_rival_for_another(project):
    project.storage.store.put(("profile", "bo"), "main", {"city": "Lisbon"})
    graph = project.graph(set_field)
    project.turn(graph, "one", "ada", call("set_field", field="city", value="Lisbon"))
    project.turn(graph, "two", "bo", call("set_field", field="food", value="ramen"))
    assert all_known(project)


def test_another_known_users_namespace_is_not_claimed_by_a_text(project):
    graph = project.graph(check)
    project.turn(graph, "b", "bo", call("check", query=TRAIN), named=True)
    seed(project, TEA, "bo")
    project.turn(graph, "a", "ada", call("check", query=TEA), named=True)
    assert project.writes() == []


def test_calls_that_each_add_a_field_all_wrote(project):
    steps = call("set_field", field="city", value="Lisbon"), call("set_field", field="food", value="ramen")
    project.turn(project.graph(set_field), "t", "ada", *steps)
    assert project.claimed() == set(project.puts)


def test_a_copy_made_in_the_same_second_is_not_the_calls(project):
    project.turn(project.graph(keeper(project, "Saved {key}")), "t", "ada", call("keep", text=TEA))
    project.storage.store.put(("digest", "ada"), "today", {"quote": TEA})
    assert all_known(project)


def test_a_nightly_job_is_known_by_its_other_copies(project):
    graph = project.graph(after=[log])
    project.turn(graph, "a", "ada", prompt=TEA)
    project.wait(3600)
    project.turn(graph, "b", "bo", prompt=TRAIN)
    for who, text in (("ada", TEA), ("bo", TRAIN)):
        project.storage.store.put(("digest", who), "today", {"quote": text})
    assert not project.claimed()


@pytest.mark.parametrize("copied", [1, 2])
def test_a_job_that_copies_only_the_last_turns_is_not_their_node(project, copied):
    def count(state):
        put("counts", thread(), {"messages": len(state["messages"])})

    graph = project.graph(after=[count])
    for number in range(4):
        project.turn(graph, f"old-{number}", "ada", prompt=f"{JAZZ}, {number}")
        project.wait()
    last = [("ada", TEA), ("bo", TRAIN)][:copied]
    for who, text in last:
        project.turn(graph, f"{who}-chat", who, prompt=text)
    for who, text in last:
        project.storage.store.put(("digest", who), "today", {"quote": text})
    assert all_known(project)


def test_words_of_an_earlier_turn_dont_make_a_running_thread_the_author(project):
    graph = project.graph(after=[log])
    project.turn(graph, "a", "ada", prompt=TEA)
    project.wait(3600)
    project.turn(graph, "a", "ada", prompt=TRAIN)
    project.storage.store.put(("digest", "ada"), "today", {"quote": TEA})
    assert project.writes() == []


def test_a_bare_key_is_not_enough_until_it_recurs(project):
    keys = [seed(project, TEA), seed(project, TRAIN)]
    graph = project.graph(finish)
    project.wait()
    project.turn(graph, "a", "ada", call("finish", key=keys[0]))
    assert not project.claimed()
    project.wait()
    project.turn(graph, "b", "ada", call("finish", key=keys[1]))
    assert all_known(project)


def test_a_tool_that_has_left_a_named_record_alone_isnt_claimed_by_a_bare_key(project):
    graph, old = project.graph(status), seed(project, JAZZ)
    for text in (TEA, TRAIN):
        project.wait()
        project.turn(graph, "t", "ada", call("status", key=old), call("status", key=seed(project, text)))
    assert project.writes() == []


def test_a_node_is_claimed_by_a_text_of_the_state_even_if_cut_short(project):
    project.turn(project.graph(after=[reflector(project, 38)]), "t", "ada", prompt=f"{TEA}, and {TRAIN}")
    (write,) = project.writes()
    assert (write.tool_call_id, write.tool, write.node, write.origin) == (None, None, "reflect", "other")
    assert evidence(write) >= {"text_in_state", "likeliest_node"}


@pytest.mark.parametrize(("is_exact", "node"), [(False, None), (True, "reflect")])
def test_of_two_nodes_that_fit_only_an_exact_time_names_one(project, is_exact, node):
    project.exact = is_exact
    project.turn(project.graph(after=[log, reflector(project)]), "t", "ada", prompt=TEA)
    (write,) = project.writes()
    assert (write.thread_id, write.node, write.backend) == ("t", node, "store")
    assert [it.names for it in write.reasons if it.names] == ([] if node else [("respond", "log", "reflect")])


def test_an_expiry_dates_a_sqlite_record_exactly(sqlite_storage, writes_of):
    from langgraph.graph import START, MessagesState, StateGraph

    def keep(state):
        get_store().put(("episodes",), "one", {"asked": asked(state)}, ttl=60)

    built = StateGraph(MessagesState).add_sequence([log, keep]).add_edge(START, "log")
    graph = built.compile(checkpointer=sqlite_storage.saver, store=sqlite_storage.store)
    graph.invoke({"messages": [("user", TEA)]}, {"configurable": {"thread_id": "t"}})
    assert [it.node for it in writes_of(sqlite_storage.sources)] == ["keep"]


def test_a_node_is_claimed_by_the_threads_id(project):
    def count(state):
        put("threads", f"{thread()}:stats", {"messages": len(state["messages"])})

    graph = project.graph(after=[count])
    for name in ("chat-a", "chat-b"):
        project.turn(graph, name, "ada")
    assert all_known(project)


def test_a_node_that_loads_a_record_into_the_state_is_no_author(project):
    def load(state):
        return {"note": get_store().get(("facts", user()), "main").value["text"]}

    graph = project.graph(before=[load])
    seed(project, JAZZ, "cy", "main")
    project.wait()
    project.turn(graph, "c", "cy")
    for who, text in (("ada", TEA), ("bo", TRAIN)):
        project.wait()
        seed(project, text, who, "main")
        project.turn(graph, f"{who}-chat", who)
    assert project.writes() == []


def test_a_text_that_opens_the_run_may_have_been_loaded(project):
    def load(state):
        return {"note": get_store().get(("facts", user()), "main").value["text"]}

    seed(project, TEA, key="main")
    project.turn(project.graph(before=[load]), "t", "ada")
    assert not project.claimed()


def test_a_reply_that_repeats_a_record_is_no_author(project):
    graph = project.graph(keeper(project), find)
    project.turn(graph, "a", "ada", call("keep", text=TEA))
    project.turn(graph, "b", "ada", TEA)
    assert [(it.thread_id, it.backend) for it in project.writes()] == [("a", "store")]


def test_a_reply_that_repeats_a_search_result_is_no_author(project):
    seed(project, TEA)
    project.turn(project.graph(find), "t", "ada", call("find", query="drinks"), TEA)
    assert not project.claimed()


def test_a_tool_that_takes_its_text_from_the_state_is_the_author(project):
    def archive() -> str:
        """Keep the conversation."""
        put("archive", "last", {"asked": TEA})
        return "Saved."

    project.turn(project.graph(archive), "t", "ada", call("archive"), prompt=TEA)
    assert all_known(project)


def test_a_node_that_always_runs_at_the_exact_time_is_claimed_with_no_text(exact):
    def distil(state):
        put("facts", exact.new_key(), {"text": f"A model's summary, {exact.new_key()}"})

    graph = exact.graph(after=[distil])
    exact.turn(graph, "a", "ada", named=True)
    assert not exact.claimed()
    exact.turn(graph, "b", "bo", named=True)
    assert all_known(exact)


def test_to_the_second_such_a_node_is_only_a_possible_author(project):
    def distil(state):
        put("facts", project.new_key(), {"text": f"A model's summary, {project.new_key()}"})

    graph = project.graph(after=[distil])
    for who in ("ada", "bo", "cy"):
        project.wait()
        project.turn(graph, who * 2, who, named=True)
    assert [(it.node, it.backend) for it in project.writes()] == [("distil", None)] * 3


def test_a_deleted_record_keeps_its_writes(project):
    graph = project.graph(keeper(project, "Saved {key}"), drop, status)
    project.turn(graph, "t", "ada", call("keep", text=TEA), call("keep", text=TRAIN))
    key = project.puts[0].key
    project.wait()
    project.turn(graph, "t", "ada", call("status", key=key), call("drop", key=key), call("status", key=key))
    assert project.claimed() == set(project.puts)
    assert [it.change for it in project.writes(key=key)] == ["added", "deleted"]


def test_an_earlier_write_to_a_common_key_needs_the_same_caller(project):
    graph = project.graph(keeper(project))
    for name, who, text in [("a", "ada", TEA), ("b", "bo", JAZZ), ("a", "ada", TRAIN)]:
        project.wait()
        project.turn(graph, name, who, call("keep", text=text, key="drink"))
    project.storage.store.delete(("facts", "bo"), "drink")
    assert project.claimed() == {it for it in project.puts if it.thread_id == "a"}


def test_a_call_is_found_when_only_the_end_of_its_run_was_saved(project):
    graph = project.graph(keeper(project, "Saved {key}"), find)
    project.turn(graph, "t", "ada", call("keep", text=TEA), call("find", query=TEA), durability="exit")
    assert all_known(project)


def test_what_is_kept_of_a_thread_holds_no_text_and_survives_packing(project):
    project.turn(project.graph(keeper(project, "Saved {text}")), "t", "ada", call("keep", text=TEA), prompt=TRAIN)
    with project.open() as sources:
        activity = read_activity(sources.checkpoints.log("t"))
    assert ThreadActivity.unpacked(activity.packed()) == activity
    assert not any(word in str(activity) for word in ("green", "train", "Saved"))
