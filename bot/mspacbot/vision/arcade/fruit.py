"""Follow the fruit, which is drawn under everything else, and tell which one it is."""

from collections import Counter
from collections.abc import Sequence

from mspacbot.editions.arcade.facts import FRUIT_SPEED
from mspacbot.maze import NOWHERE, Maze, reverse
from mspacbot.model import Actor, Sprite, SpriteKind
from mspacbot.vision.arcade.sprites import FRUITS, at_an_edge
from mspacbot.vision.tracking.tracks import Track, separation
from mspacbot_calibration.arcade import SIZE

_TURNABOUT = 4  # steps backwards that it takes to believe that it turned, since it bounces
_COVERED, _JUMP, _BITE = 12, 16, 14  # pixels
_MISSED, _LONGEST_HIDDEN = 3, 240  # frames
_CLEAR_VOTES = 10


class FruitTracker:
    def __init__(self, maze: Maze) -> None:
        self._maze = maze
        self._forget()

    def _forget(self) -> None:
        self.fruit: Actor | None = None
        self._track: Track | None = None
        """Where it was last in full view, or first glimpsed."""
        self._votes = Counter[str]()
        self._missed = 0

    @property
    def kind(self) -> int | None:
        """From 0 for the cherry."""
        return FRUITS.index(max(self._votes, key=self._votes.__getitem__)) if self._votes else None

    def is_near(self, x: float, y: float, reach: float = _JUMP) -> bool:
        return self.fruit is not None and separation(self._maze, *self.fruit[:2], x, y) <= reach

    def notice_points(self, points: int, her: Actor) -> None:
        """She hides the place where it was, so the score is the first to tell."""
        if points >= 100 and self.is_near(her.x, her.y, _BITE):
            self._forget()

    def update(self, sprites: Sequence[Sprite], frames: int) -> None:
        # A scrap of its colours counts only where it is expected.
        shown = [
            each
            for each in sprites
            if each.look is SpriteKind.FRUIT and (each.clear or self.is_near(each.x, each.y))
        ]
        seen = max(shown, key=lambda each: each.clear, default=None)
        if seen and not self.is_near(seen.x, seen.y):
            self._track = Track(seen.x, seen.y, self._maze.node_at(seen.x, seen.y), _TURNABOUT)
            self._votes = self._votes if self.fruit and frames > 1 else Counter()
        if (track := self._track) is None:
            return
        track.unseen += frames
        if seen:
            self._votes[seen.colour] += _CLEAR_VOTES if seen.clear and not at_an_edge(seen.x) else 1
        covers = [each for each in sprites if each.look not in (SpriteKind.FRUIT, SpriteKind.EYES)]
        if seen and (
            track.heading == NOWHERE or not self._is_covered(seen, covers, _COVERED if seen.clear else _JUMP)
        ):
            track.observe(self._maze, seen)
            self.fruit, self._missed = track.actor(), 0
            return
        self._extrapolate(track, seen, covers, frames)

    def _is_covered(self, place: Sprite | Actor, covers: Sequence[Sprite], reach: float) -> bool:
        return any(separation(self._maze, place.x, place.y, each.x, each.y) < reach for each in covers)

    def _extrapolate(self, track: Track, seen: Sprite | None, covers: Sequence[Sprite], frames: int) -> None:
        """Of the places that it can have reached, take the nearest to what shows of it, or to a cover."""
        clues = [seen] if seen else covers

        def doubt(place: Actor) -> float:
            return min((separation(self._maze, *place[:2], clue.x, clue.y) for clue in clues), default=0)

        fruit = self.fruit = min(self._reachable(track), key=doubt)
        hidden = track.heading != NOWHERE and self._is_covered(fruit, covers, _COVERED)
        self._missed = 0 if seen or hidden else self._missed + frames
        left = not seen and fruit.x >= SIZE[0]
        if left or self._missed > _MISSED or track.unseen > _LONGEST_HIDDEN:
            self._forget()

    def _reachable(self, track: Track) -> list[Actor]:
        maze, steps = self._maze, round(track.unseen * FRUIT_SPEED)
        if track.heading == NOWHERE or not steps:
            return [track.actor()]
        ends = {(track.node, track.heading)}
        for _ in range(steps):
            ends = {
                (maze.beside[node][way], way)
                for node, heading in ends
                for way in maze.exits[node]
                if way != reverse(heading)
            }
        return [Actor(*maze.points[node], node, way) for node, way in sorted(ends)] or [track.actor()]
