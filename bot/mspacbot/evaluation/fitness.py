"""Work out the fitnesses other than the score, by watching a game."""

from collections import defaultdict

from mspacbot.editions.edition import Edition
from mspacbot.errors import BadInput
from mspacbot.evaluation.deaths import loses_life
from mspacbot.evaluation.points import PointsWithoutLuck
from mspacbot.loop import End, Limits, Step
from mspacbot.model import Phase, World

LEVEL_FRAMES = 3600  # the "maxtime" of Gallagher and Ryan's fitness: a minute of play
_SHORTEST_GAME_FRAMES = 1900  # A game lasts this long even if she never moves.


def refuse_constant_fitness(fitness: str, frames: int | None) -> None:
    if fitness == "steps" and 0 < (frames or 0) < _SHORTEST_GAME_FRAMES:
        raise BadInput(
            f"Every game would reach the limit of {frames:,} frames, so the fitness `steps` would be "
            "the same for all. Use --fitness score, or leave out --frames."
        )


def pace(points: int, frames: int, limits: Limits, cleared: bool = False) -> float:
    """Return the points in 10,000 frames. A game lost before the frame limit earns nothing in the rest."""
    return round(10_000 * points / max(frames, 1 if cleared else limits.frames or 1), 1)


def per_life(points: int, deaths: int, game_over: bool) -> float:
    """Return the points for each life, counting the life that she is still living."""
    return round(points / max(deaths + (not game_over), 1), 1)


def net(points: int, frames: int, deaths: int, end: End | None, edition: Edition) -> float:
    """Return the points, less what the time and the lives that they took could have earned."""
    # A stall costs a life, or on a deadly level it would pay to eat nothing.
    lives = deaths + (end == "stalled")
    return round(points - edition.frame_points * frames - edition.life_points * lives, 1)


class _Level:
    """One term of Gallagher and Ryan's equation 1."""

    def __init__(self) -> None:
        self._most = self._left = self._frames = 0

    def see(self, world: World, elapsed: int) -> None:
        if world.phase is Phase.LEVEL_CHANGE:
            self._left = 0
        elif world.phase is Phase.PLAYING:
            self._left = len(world.dots)
            self._most = max(self._most, self._left)
            self._frames += elapsed

    @property
    def fitness(self) -> float:
        return (self._most - self._left) / max(self._most, 1) + min(self._frames / LEVEL_FRAMES, 1)


class FitnessWatcher:
    def __init__(self, edition: Edition) -> None:
        self.steps = self._playing = self.deaths = 0
        self.points = PointsWithoutLuck(edition)
        self._levels: dict[int, _Level] = defaultdict(_Level)

    def see(self, step: Step) -> None:
        world, frame = step.world, step.frame
        if step.before is None:
            return
        self.points.see(world, step.before)
        self.deaths += loses_life(step, step.before)
        if frame.trouble or world.phase is Phase.GAME_OVER:
            return
        if world.phase is Phase.PLAYING:
            self._playing += frame.elapsed
        if step.before.score_seen and world.score > step.before.score:
            self.steps = self._playing
        self._levels[world.level].see(world, frame.elapsed)

    @property
    def levels(self) -> float:
        return round(sum(level.fitness for level in self._levels.values()), 4)
