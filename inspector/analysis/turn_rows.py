"""Steps under the headings of their turns, on a graph of the thread's branches and subagents."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby

from inspector.model.browsing import Step, StepRow, Track
from inspector.model.outline import Outline

_NO_TRACK = Track(0, (), (), continues=False)


def turn_rows(steps: Sequence[Step], outline: Outline, folded: Collection[str] = (), text: str = "") -> list[StepRow]:
    """Newest first, as `steps` are. A filter's `text` looks inside folded turns too, and leaves no graph to draw."""
    rows: list[StepRow] = []
    wanted = text.strip().casefold()
    for turn_id, group in groupby(steps, key=lambda step: outline.checkpoints[step.checkpoint_id].turn):
        turn = outline.turns[turn_id]
        own = [step for step in group if wanted in turn.text.casefold() or wanted in _words(step)]
        if own:
            is_folded = turn_id in folded and not wanted
            rows.append(StepRow(own[0], turn, _NO_TRACK, len(own), is_folded))
            rows += (StepRow(step, turn, _NO_TRACK, folded=is_folded) for step in own)
    return rows if wanted else list(_with_tracks(rows, outline.head))


def _words(step: Step) -> str:
    return "\n".join((step.text, step.agent or "", *step.nodes, *step.channels)).casefold()


def _with_tracks(rows: Sequence[StepRow], head: str) -> Iterator[StepRow]:
    """A folded turn is one dot, on its heading, in place of its steps."""
    dots: dict[str | None, str] = {}
    parents: dict[str, str | None] = {}
    for row in rows:
        if row.is_heading:
            newest = row.step.checkpoint_id
        else:
            dot = dots[row.step.checkpoint_id] = newest if row.folded else row.step.checkpoint_id
            parents[dot] = row.step.parent
    drawn = {dot: dots.get(parent) for dot, parent in parents.items()}
    tracks = dict(zip(drawn, _tracks(dots.get(head, head), drawn), strict=True))
    for row in rows:
        if row.is_heading or not row.folded:
            track = tracks[row.step.checkpoint_id]
            if row.is_heading and not row.folded:
                track = Track(track.lane, (), (*track.passing, *track.joining), continues=False)
            yield row._replace(track=track)


def _tracks(head: str, parents: Mapping[str, str | None]) -> Iterator[Track]:
    """Newest first. Each lane waits for the parent of the last step drawn in it. The head's line is leftmost."""
    lanes: list[str | None] = [head]
    begun = False
    for here, parent in parents.items():
        arriving = [lane for lane, awaited in enumerate(lanes) if awaited == here]
        if None not in lanes[1:]:
            lanes.append(None)
        own = arriving[0] if arriving else lanes.index(None, 1)
        passing = tuple(lane for lane, awaited in enumerate(lanes) if awaited not in (None, here) and (lane or begun))
        joining = tuple(lane for lane in arriving if lane or begun)
        for lane in arriving:
            lanes[lane] = None
        lanes[own] = parent
        begun = begun or here == head
        yield Track(own, joining, passing, parent is not None)
