"""The good moments of a game, judged from the bot's own view."""

from mspacbot.editions.edition import Edition
from mspacbot.evaluation.points import split_gain
from mspacbot.model import FIRST_GHOST_POINTS, IN_PLAY, Phase, World

_FOURTH_GHOST = 8  # times the first one's points; each ghost on a pill is worth twice the last


def highlight(before: World, world: World, edition: Edition) -> str | None:
    """Return what she has achieved between two pictures, if anything."""
    if before.phase not in IN_PLAY:
        return None
    if world.phase is Phase.LEVEL_CHANGE:
        return "level cleared"
    if not before.score_seen or world.score <= before.score:
        return None
    points = split_gain(world.score - before.score, before, edition)
    if points["ghosts"] // FIRST_GHOST_POINTS & _FOURTH_GHOST:
        return "four ghosts on one pill"
    return f"fruit for {points['fruit']:,} points" if points["fruit"] and before.fruit else None
