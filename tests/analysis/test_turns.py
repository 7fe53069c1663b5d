"""Turns, branches and subagents, in threads of every release."""

import pytest

from inspector.api.diff import compare_trees
from inspector.api.fields import field_between
from inspector.api.thread_tabs import conversation, step_page, thread_outline
from inspector.api.writes import thread_writes
from inspector.model.secrets import MASK
from inspector.model.subjects import Moment, TreeComparison
from inspector.ui.replay.scenes import moment_of
from inspector.ui.state import WindowState
from inspector.ui.viewer.changed_files import writes_between
from tests.support.agents import Agent, read, write
from tests.support.reading import opened


@pytest.mark.parametrize(
    "name", ["v0.0", "v0.2", "v0.4", "v0.6-forks", "composite", "subagents", "hitl", "crash-pending"]
)
def test_steps_writes_and_diffs_agree(corpus, qapp, name):
    case, state = corpus(name), WindowState()
    with opened(*case.sources) as sources:
        for thread in case.expected["threads"]:
            outline, found = thread_outline(sources, thread), thread_writes(sources, thread)
            state.moment.set(Moment(thread))
            state.outline.set(outline)
            state.thread_writes.set(found)
            rows = step_page(sources, Moment(thread), 10_000, True)[0].rows
            steps = {row.step.checkpoint_id: row.step for row in rows if not row.is_heading}
            assert rows[0].is_heading and steps.keys() == outline.checkpoints.keys()
            folded = step_page(sources, Moment(thread), 10_000, True, outline.turns)[0].rows
            assert {row.turn.id for row in folded} == outline.turns.keys()
            assert sum(row.below for row in folded) == len(steps)

            for made in (it for it in found.writes if it.checkpoint_ns and it.outcome != "not_run"):
                step = steps[moment_of(made, outline).checkpoint_id]
                assert (step.number, step.agent is None) == (made.step, made.subagent is None)
            for at, step in steps.items():
                assert outline.is_on(at, outline.branch_at(at))
                trees = TreeComparison(Moment(thread, outline.checkpoints[at].before), Moment(thread, at))
                few, whole = (
                    compare_trees(sources, trees, all_places=True, writes=writes)
                    for writes in (writes_between(state, trees), found.writes)
                )
                assert few == whole
                if trees.before != trees.after:
                    in_state = [it for it in whole.files if it.place == "state"]
                    assert step.changes == len(in_state) + sum(it.change == "renamed" for it in in_state)


def test_a_long_conversation_is_compared_from_where_it_differs_and_stays_masked(sqlite_storage):
    agent = Agent(sqlite_storage)
    first = agent.run([write(f"/{number}.md", "x") for number in range(20)], write("/.env", "KEY=hunter2"))
    agent.run(read("/.env"), prompt="Read it")
    with opened(sqlite_storage.checkpoints_source) as sources:
        change = field_between(sources, TreeComparison(Moment("t", first), Moment("t")), "messages")
        result, _ = conversation(sources, Moment("t"), None, 2, 0, False).messages.rows
    before, after = change.before.version.data.decode(), change.after.version.data.decode()
    assert "Done." in before and "/0.md" not in after and "Read it" in after and "hunter2" not in after
    assert change.after.note.endswith("from entry 25 · secrets masked")
    assert result.text == MASK
