"""Judge why she died from the last steps, and save those steps as a recording."""

from collections.abc import Sequence
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from typing import Literal, get_args

from mspacbot.capture.recording import Header, RecordedStep, Recorder
from mspacbot.loop import Step
from mspacbot.model import IN_PLAY, STICKS, Ghost, Phase, World
from mspacbot.vision.tracking.tracks import separation

Cause = Literal["misread", "edible time ran out", "pen exit", "pincer", "delay", "other"]
CAUSES: tuple[Cause, ...] = get_args(Cause)

LAST_FRAMES = 300  # This many frames before a death are kept.
_JUDGED_FRAMES = 48  # A death is judged from this many frames of play.
_STILL = 8  # In the last frames of play, she has already been caught and stands still.
_TOUCH, _JUMP = 12, 10  # pixels
_CLOSING = 2  # pixels a frame by which she and a ghost can near each other
_FLICKER_TRAVEL = 4  # A ghost that flicker hides may move this many pixels for each skipped frame.
_PINCER_STEPS = 45


def loses_life(step: Step, before: World) -> bool:
    over = step.world.phase in (Phase.LIFE_LOST, Phase.GAME_OVER) or step.frame.ended
    return over and before.phase in IN_PLAY


def _gap(world: World, ghost: Ghost) -> float:
    assert world.maze and world.pacman
    return separation(world.maze, world.pacman, ghost)


def _hemmed_in(world: World) -> bool:
    """Whether ghosts are near her on two sides."""
    assert world.maze and world.pacman
    maze, here = world.maze, world.pacman.node
    near = [g for g in world.ghosts if g.dangerous and maze.distance[here, g.node] <= _PINCER_STEPS]
    return len({way for ghost in near for way in maze.towards(here, ghost.node)[:1]}) >= 2


def _end_of_play(steps: Sequence[Step]) -> list[Step]:
    last: list[Step] = []
    frames = 0
    for step in reversed(steps):
        if frames < _JUDGED_FRAMES and step.world.phase is Phase.PLAYING and step.world.pacman:
            last.append(step)
            frames += step.frame.elapsed
    return last[::-1]


def cause_of_death(steps: Sequence[Step], delay: float | None) -> Cause:
    """Return the first cause in `CAUSES` that fits. `delay` is None if it is unknown."""
    last = _end_of_play(steps)
    if not last or not (end := last[-1].world).ghosts:
        return "misread"
    killer = min(end.ghosts, key=lambda ghost: _gap(end, ghost) + _TOUCH * ghost.eaten)
    past = [ghost for step in last for ghost in step.world.ghosts if ghost.name == killer.name]
    assert end.maze and end.pacman
    elapsed = [step.frame.elapsed for step in last]
    jump = _JUMP + _FLICKER_TRAVEL * (max(elapsed) - 1)
    jumped = any(separation(end.maze, a, b) > jump for a, b in pairwise(past))
    apart = _gap(end, killer) > _TOUCH + _CLOSING * (steps[-1].frame.elapsed - 1)
    # Footage that always skips frames may leave a flickering ghost out of every picture, up to the catch.
    skips_frames = min(elapsed) > 1
    if killer.eaten or ((apart or jumped) and not skips_frames):
        return "misread"
    if apart:  # the ghost that caught her was not in the pictures, so its past is unknown
        return "other"
    if any(ghost.edible for ghost in past):
        return "edible time ran out"
    if any(ghost.in_pen for ghost in past):
        return "pen exit"
    if any(_hemmed_in(step.world) for step in last):
        return "pincer"
    # The key that was down when she was caught had not yet turned her.
    return "delay" if delay != 0 and last[-_STILL:][0].stick is not STICKS[end.pacman.heading] else "other"


def as_recorded(step: Step, start: float, seed: int | None = None, rules: str | None = None) -> RecordedStep:
    time, frame = round(step.frame.time - start, 4), step.frame
    return RecordedStep(time, step.stick.name, frame.elapsed, seed=seed, ended=frame.ended, rules=rules)


def save_steps(folder: Path, header: Header, steps: Sequence[Step]) -> None:
    with closing(Recorder(folder, header)) as recorder:
        for step in steps:
            recorder.add(step.frame.picture, as_recorded(step, steps[0].frame.time))
