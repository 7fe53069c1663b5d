"""The doctor's findings about skills and memory files, each beside what the library really loaded."""

import random
import shutil

import pytest
from deepagents.middleware.skills import _parse_skill_metadata
from langgraph.graph import START, MessagesState, StateGraph

from inspector.analysis.context.skills import Skill, read_skill
from tests.context.watched import WatchedModel, add_file, add_skill, deep_agent, remember, skill_text, turn
from tests.support.agents import Context, config, task, write

SKILLS = ["/workspace/skills/"]


def run(storage, *calls, thread="t", user="alice", durability="sync", **options):
    """Gives the names of the skills that the thread then has."""
    model = WatchedModel()
    turn(deep_agent(storage, model, **options), model, "Hello", *calls, thread=thread, user=user, durability=durability)
    return [it["name"] for it in storage.saver.get(config(thread))["channel_values"].get("skills_metadata", ())]


def found(memory, *names):
    findings = memory.doctor().findings
    assert all(it.message and it.evidence for it in findings)
    return sorted((it.code, it.severity, it.key or it.path, *(it.fields[name] for name in names)) for it in findings)


def test_a_skill_file_is_read_as_the_library_reads_it():
    pieces = ["---\n", "---\n", "---\r\n", "name: a\n", "name: 7\n", "description: b\n", "description: x: y\n", "---"]
    pieces += ["description:\n", "description: [b, c]\n", "description: >\n  folded\n", "\n", "\ufeff", "- a\n", "body"]
    pieces += [f"description: {'long ' * 300}\n", "name: ''\n"]
    chance, loaded = random.Random(19), 0
    for _ in range(600):
        text = "".join(chance.choices(pieces, k=chance.randint(0, 3)))
        text = chance.choice(
            ["---\n{}name: a\n---\n", "---\ndescription: b\n{}---\n", "{}---\nname: a\ndescription: b\n---\n"]
        ).format(text)
        theirs, ours = _parse_skill_metadata(text, "/a/SKILL.md", "a"), read_skill(text.encode())
        assert (ours if isinstance(ours, Skill) else None) == (theirs and (theirs["name"], theirs["description"])), text
        loaded += bool(theirs)
    assert 100 < loaded < 500


def test_yaml_that_would_never_end_is_read_at_once():
    laughs = "a0: &a0 [x, x]\n" + "".join(f"a{it + 1}: &a{it + 1} [*a{it}, *a{it}]\n" for it in range(60))
    assert read_skill(f"---\n{laughs}name: a\ndescription: *a60\n---\n".encode()) == ("a", "…")
    assert read_skill(b"---\nname: !!python/object/apply:os.getcwd []\n---\n") == "yaml"


@pytest.mark.parametrize("durability", ["sync", "exit"])
def test_each_way_to_be_skipped_is_named(durability, sqlite_storage, opened):
    skipped = {
        "/skills/colon/SKILL.md": (skill_text("colon", "Use when: asked"), "yaml"),
        "/skills/bare/SKILL.md": ("# No front matter", "no front matter"),
        "/skills/marked/SKILL.md": ("\ufeff" + skill_text("marked"), "mark"),
        "/skills/wide/SKILL.md": (skill_text("wide").encode("utf-16"), "encoding"),
        "/skills/short/SKILL.md": ("---\nname: short\n---\n", "no description"),
        "/skills/group/deep/SKILL.md": (skill_text("deep"), "depth"),
        "/skills/SKILL.md": (skill_text("shallow"), "depth"),
        "/skills/copy/SKILL.md": (skill_text("good", "Copied, and never renamed."), "same name"),
    }
    for path, (text, _) in skipped.items():
        add_file(sqlite_storage, path[1:], text)
    add_skill(sqlite_storage, "good")
    add_file(sqlite_storage, "skills/good/example/SKILL.md", "An example that the skill brings with it")
    add_file(sqlite_storage, ".other-tool/skills/theirs/SKILL.md", "Not this agent's")
    assert run(sqlite_storage, skills=SKILLS, durability=durability) == ["good"]
    findings = [it for it in opened(sqlite_storage).doctor().findings if it.code == "skipped-skill"]
    assert {it.path: it.fields["why"] for it in findings if it.message} == {
        path: why for path, (_, why) in skipped.items()
    }


def test_overridden_skills_and_a_subagents_own_are_not_skipped(sqlite_storage, opened):
    for name in ("proofread", "translate"):
        add_skill(sqlite_storage, name)
    add_file(sqlite_storage, "project/skills/proofread/SKILL.md", skill_text("proofread", "The project's own."))
    add_file(sqlite_storage, "helper/skills/dig/SKILL.md", skill_text("dig"))
    helper = {
        "name": "helper",
        "description": "Helps.",
        "system_prompt": "Help.",
        "skills": ["/workspace/helper/skills/"],
    }
    run(sqlite_storage, task(name="helper"), skills=[*SKILLS, "/workspace/project/skills/"], subagents=[helper])
    assert found(opened(sqlite_storage)) == []


def test_skills_in_the_store_are_judged_user_by_user(storage, opened):
    for user in ("alice", "bob", "carol"):
        remember(storage, skill_text("proofread"), user, "/skills/proofread/SKILL.md")
    for user in ("alice", "bob"):
        assert run(storage, thread=user, user=user, skills=["/memories/skills/"]) == ["proofread"]
    memory = opened(storage)
    assert found(memory) == []
    remember(storage, skill_text("translate"), "alice", "/skills/translate/SKILL.md")
    remember(storage, skill_text("proofread", "Anew."), "bob", "/skills/proofread/SKILL.md")
    assert [(it.thread_id, it.fields["name"], it.fields["since"]) for it in memory.doctor().findings] == [
        ("bob", "proofread", "changed"),
        ("alice", "translate", "added"),
    ]


def test_an_agent_that_loads_afresh_in_each_run_is_never_out_of_date(sqlite_storage, opened):
    add_skill(sqlite_storage, "proofread")
    add_file(sqlite_storage, "skills/bad/SKILL.md", "")
    add_file(sqlite_storage, "AGENTS.md", "Old")
    model = WatchedModel()
    agent = deep_agent(sqlite_storage, model, checkpointer=None, skills=SKILLS, memory=["/workspace/AGENTS.md"])
    graph = StateGraph(MessagesState, context_schema=Context).add_node("agent", agent).add_edge(START, "agent")
    turn(graph.compile(sqlite_storage.saver), model, "Hello")
    add_file(sqlite_storage, "AGENTS.md", "New")
    add_skill(sqlite_storage, "translate")
    assert found(opened(sqlite_storage)) == [("skipped-skill", "warning", "/skills/bad/SKILL.md")]


def test_the_only_skill_is_deleted(sqlite_storage, opened):
    add_skill(sqlite_storage, "proofread")
    run(sqlite_storage, skills=SKILLS)
    shutil.rmtree(sqlite_storage.workspace / "skills/proofread")
    assert found(opened(sqlite_storage), "since") == [("stale-skills", "note", "/skills/proofread/SKILL.md", "deleted")]


def test_a_memory_file_counts_as_missed_only_by_its_own_users_threads(sqlite_storage, opened):
    remember(sqlite_storage, "Tea", "alice")
    remember(sqlite_storage, "Coffee", "carol")
    run(sqlite_storage, thread="bob", user="bob", memory=["/memories/AGENTS.md"])
    memory = opened(sqlite_storage)
    assert found(memory) == []
    run(sqlite_storage, memory=["/AGENTS.md"])
    (finding,) = memory.doctor().findings
    assert (finding.code, finding.severity, finding.namespace[1]) == ("unloaded-memory", "warning", "alice")


def test_a_memory_file_made_during_the_first_thread(sqlite_storage, opened):
    run(sqlite_storage, write("/memories/AGENTS.md", "Tea"), memory=["/memories/AGENTS.md"])
    memory = opened(sqlite_storage)
    assert found(memory, "newer") == [("unloaded-memory", "note", "/AGENTS.md", True)]
    run(sqlite_storage, thread="next", memory=["/memories/AGENTS.md"])
    assert [(it.code, it.thread_id, it.fields["since"]) for it in memory.doctor().findings] == [
        ("stale-memory", "t", "added")
    ]


def test_one_of_two_memory_paths_is_wrong(sqlite_storage, opened):
    remember(sqlite_storage, "Tea")
    add_file(sqlite_storage, "AGENTS.md", "Answer in English.")
    add_file(sqlite_storage, "vendor/library/AGENTS.md", "Someone else's")
    run(sqlite_storage, memory=["/memories/AGENTS.md", "/AGENTS.md"])
    assert found(opened(sqlite_storage), "none") == [("unloaded-memory", "note", "/AGENTS.md", False)]
