"""The two papers' fitnesses, added up by watching a game."""

from collections import defaultdict

from mspacbot.loop import Step
from mspacbot.model import Phase, World

LEVEL_FRAMES = 3600  # the "maxtime" of Gallagher and Ryan's fitness: a minute of play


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


class Fitnesses:
    def __init__(self) -> None:
        self.steps = self._playing = 0
        self._levels: dict[int, _Level] = defaultdict(_Level)

    def see(self, step: Step) -> None:
        world, frame = step.world, step.frame
        if step.before is None or frame.trouble or world.phase is Phase.GAME_OVER:
            return
        if world.phase is Phase.PLAYING:
            self._playing += frame.elapsed
        if world.score > step.before.score:
            self.steps = self._playing
        self._levels[world.level].see(world, frame.elapsed)

    @property
    def levels(self) -> float:
        return round(sum(level.fitness for level in self._levels.values()), 4)
