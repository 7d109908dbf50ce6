"""Follow the fruit, which is drawn under everything else, and tell which one it is."""

from collections import Counter
from collections.abc import Sequence

from mspacbot.editions.arcade.facts import FRUIT_SPEED
from mspacbot.maze import NOWHERE, Maze, reverse
from mspacbot.model import FRUITS, Actor, Sprite, SpriteKind
from mspacbot.vision.arcade.sprites import at_an_edge
from mspacbot.vision.tracking.tracks import Placed, Track, separation
from mspacbot_calibration.arcade import SIZE

_REVERSAL_STEPS = 4  # The fruit bounces, so a shorter move back is no turn.
_COVER_PIXELS, _JUMP_PIXELS, _EATING_PIXELS = 12, 16, 14
_MOST_MISSED_FRAMES, _MOST_HIDDEN_FRAMES = 3, 240
_CLEAR_VOTES = 10


class FruitTracker:
    def __init__(self, maze: Maze) -> None:
        self._maze = maze
        self._forget()

    def _forget(self) -> None:
        self.fruit: Actor | None = None
        self._track: Track | None = None
        """Where the fruit was last in full view, or was first glimpsed."""
        self._votes = Counter[str]()
        self._missed = 0

    @property
    def kind(self) -> int | None:
        """The fruit's number, from 0 for the cherry."""
        return FRUITS.index(max(self._votes, key=self._votes.__getitem__)) if self._votes else None

    def is_near(self, place: Placed, reach: float = _JUMP_PIXELS) -> bool:
        return self.fruit is not None and separation(self._maze, self.fruit, place) <= reach

    def notice_points(self, points: int, her: Actor) -> None:
        """Forget the fruit if these points were for it. She hides its place, so only the score shows that."""
        if points >= 100 and self.is_near(her, _EATING_PIXELS):
            self._forget()

    def update(self, sprites: Sequence[Sprite], frames: int) -> None:
        # A faint match counts only where the fruit is expected.
        fruits = [each for each in sprites if each.kind is SpriteKind.FRUIT]
        shown = [each for each in fruits if each.clear or self.is_near(each)]
        seen = max(shown, key=lambda each: each.clear, default=None)
        if seen and not self.is_near(seen):
            self._track = Track(seen.x, seen.y, self._maze.node_at(seen.x, seen.y), _REVERSAL_STEPS)
            self._votes = self._votes if self.fruit and frames > 1 else Counter()
        if (track := self._track) is None:
            return
        track.unseen += frames
        if seen:
            self._votes[seen.colour] += _CLEAR_VOTES if seen.clear and not at_an_edge(seen.x) else 1
        covers = [each for each in sprites if each.kind not in (SpriteKind.FRUIT, SpriteKind.EYES)]
        if seen and (
            track.heading == NOWHERE
            or not self._is_covered(seen, covers, _COVER_PIXELS if seen.clear else _JUMP_PIXELS)
        ):
            track.observe(self._maze, seen)
            self.fruit, self._missed = track.actor(), 0
            return
        self._extrapolate(track, seen, covers, frames)

    def _is_covered(self, place: Placed, covers: Sequence[Sprite], reach: float) -> bool:
        return any(separation(self._maze, place, each) < reach for each in covers)

    def _extrapolate(self, track: Track, seen: Sprite | None, covers: Sequence[Sprite], frames: int) -> None:
        """Put a hidden fruit at the reachable place nearest to what shows of it, or to what may cover it."""
        clues = [seen] if seen else covers

        def gap_to_clues(place: Actor) -> float:
            return min((separation(self._maze, place, clue) for clue in clues), default=0)

        fruit = self.fruit = min(self._reachable(track), key=gap_to_clues)
        hidden = track.heading != NOWHERE and self._is_covered(fruit, covers, _COVER_PIXELS)
        self._missed = 0 if seen or hidden else self._missed + frames
        left = not seen and fruit.x >= SIZE[0]
        if left or self._missed > _MOST_MISSED_FRAMES or track.unseen > _MOST_HIDDEN_FRAMES:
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
