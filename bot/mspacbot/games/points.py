"""What a rise in the score came from, judged from the bot's own view."""

from collections import Counter

from mspacbot.edition import Edition
from mspacbot.model import World
from mspacbot.tracking.tracks import separation

SOURCES = ("dots", "pills", "ghosts", "fruit")
PILL_POINTS, FIRST_GHOST_POINTS = 50, 200
_FRUIT_REACH = 14  # pixels


def split_gain(gain: int, before: World, edition: Edition) -> Counter[str]:
    """By source."""
    small = gain % 100
    points = Counter(pills=small // PILL_POINTS * PILL_POINTS, dots=small % PILL_POINTS)
    prize, her, fruit = edition.prize_points[before.prize], before.pacman, before.fruit
    by_fruit = before.maze and her and fruit and separation(before.maze, *her[:2], *fruit[:2]) < _FRUIT_REACH
    if gain >= prize and (by_fruit or not before.edible_frames):
        points["fruit"] = prize
    points["ghosts"] = gain - points.total()
    return points


def gain_without_luck(world: World, before: World, edition: Edition) -> int:
    """A fruit that was drawn by chance counts as the mean of those that it might have been."""
    gain = world.score - before.score
    by_chance = gain > 0 and before.level > len(edition.prize_points)
    fruit = split_gain(gain, before, edition)["fruit"] if by_chance else 0
    return gain - fruit + edition.mean_random_prize if fruit else gain
