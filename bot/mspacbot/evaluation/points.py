"""What a rise in the score came from, judged from the bot's own view."""

from collections import Counter

from mspacbot.editions.edition import Edition
from mspacbot.model import FIRST_GHOST_POINTS, PILL_POINTS, Phase, World
from mspacbot.vision.tracking.tracks import separation

SOURCES = ("dots", "pills", "ghosts", "fruit")
_FRUIT_A_LEVEL = 2
_FRUIT_REACH = 14  # pixels
_GHOST_POINTS = [FIRST_GHOST_POINTS << eaten for eaten in range(4)]


def split_gain(gain: int, before: World, edition: Edition) -> Counter[str]:
    """Return the points of a rise in the score, by their source."""
    small, large = gain % 100, gain // 100 * 100
    points = Counter(pills=small // PILL_POINTS * PILL_POINTS, dots=small % PILL_POINTS)
    prize, her, fruit = edition.prize_points[before.prize], before.pacman, before.fruit
    by_fruit = before.maze and her and fruit and separation(before.maze, her, fruit) < _FRUIT_REACH
    could_be_ghost = before.edible_frames and large in _GHOST_POINTS
    # The fruit may be hidden or its kind misread, so any prize counts while no ghost is edible.
    prizes = [prize] if before.edible_frames else edition.prize_points
    if large in prizes and (by_fruit or not could_be_ghost):
        points["fruit"] = large
    elif by_fruit and not could_be_ghost and large - prize in _GHOST_POINTS:
        points["fruit"] = prize
    points["ghosts"] = gain - points.total()
    return points


class PointsWithoutLuck:
    """The score, less what the draw of the late levels' fruit has put on offer beyond its mean.

    A fruit that she eats thus counts as the mean, and one that she misses costs what it was worth.
    """

    def __init__(self, edition: Edition) -> None:
        self._edition, self._fruit_eaten, self._prize = edition, 0, 0
        self._fruit_seen = False
        self.by_level: Counter[int] = Counter()

    def see(self, world: World, before: World) -> None:
        gain = world.score - before.score if world.score and before.score_seen else 0
        if not gain and world.level == before.level:
            return
        edition = self._edition
        # The next level's fruit is shown before that level begins, and the arcade's only while it is out.
        if before.phase is Phase.PLAYING and (before.fruit or not self._fruit_seen):
            self._prize, self._fruit_seen = before.prize, before.fruit is not None
        eaten = split_gain(gain, before, edition)["fruit"] if gain > 0 else 0
        self._prize = edition.prize_points.index(eaten) if eaten else self._prize
        by_chance = before.level > len(edition.prize_points)
        luck = (edition.prize_points[self._prize] - edition.mean_random_prize) * by_chance
        fruit = int(eaten > 0)
        self._fruit_eaten += fruit
        if world.level != before.level:
            fruit += max(_FRUIT_A_LEVEL - self._fruit_eaten, 0)
            self._fruit_eaten, self._fruit_seen = 0, False
        self.by_level[before.level] += gain - fruit * luck
