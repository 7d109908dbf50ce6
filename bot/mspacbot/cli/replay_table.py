"""`replay --table`: a row of state, action and reward for each picture."""

from collections.abc import Callable, Iterator

from mspacbot.display.tables import Row, flat_state
from mspacbot.editions import find_edition
from mspacbot.model import World
from mspacbot.replay import ReplayedFrame


def tabulated(
    frames: Iterator[ReplayedFrame], add: Callable[[Row], object], edition: str, first: int
) -> Iterator[ReplayedFrame]:
    """Pass the frames on, and write those from `first`. A reward is the rise in the score."""
    names, game, score = find_edition(edition).ghost_names, 0, None
    add(["game", "frame", "elapsed", "stick", "recorded_stick", "reward", *flat_state(World(), names)])
    for each in frames:
        step, world = each.step, each.step.world
        if each.number and (step.seed is not None or (score and world.score_seen and not world.score)):
            game, score = game + 1, None
        reward = world.score - score if world.score_seen and score is not None else 0
        score = world.score if world.score_seen else score
        if each.number >= first:
            action = step.stick.name, each.recorded, reward
            add([game, each.number, step.frame.elapsed, *action, *flat_state(world, names).values()])
        yield each
