"""The guest speaks the window's language."""

from inspector.model.language import use_phrases
from inspector.model.run.events import Failed
from tests.sandbox.runs import agent_from, run


def test_the_guests_own_sentences_are_translated(tmp_path):
    agent = agent_from(tmp_path / "project", "raise ValueError('{0} as typed')")
    use_phrases({"The agent failed to load ({0}).": "未能加载（{0}）。", "{0}, at line {1} of {2}": "{2}:{1} {0}"})
    try:
        (failed,) = run(agent=agent).of(Failed)
    finally:
        use_phrases({})
    assert failed.message == "未能加载（agent.py:1 ValueError: {0} as typed）。"
