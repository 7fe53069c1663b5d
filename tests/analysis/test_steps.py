import pytest

from inspector.analysis.steps import steps_of
from tests.support.reading import opened


@pytest.mark.parametrize("name", ["v0.2", "v0.4", "composite"])
def test_a_step_is_a_failure_where_its_call_failed_in_any_release(corpus, name):
    case = corpus(name)
    failed = [call for calls in case.expected["writes"].values() for call in calls if call["outcome"] == "error"]
    with opened(*case.sources) as sources:
        steps = [step for thread in case.expected["threads"] for step in steps_of(sources.checkpoints.log(thread))]
    assert failed
    assert sorted(it.text for it in steps if it.kind == "failure") == sorted(
        f"{it['tool']} {it['path']}" for it in failed
    )
