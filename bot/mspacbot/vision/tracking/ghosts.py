"""Follow the ghosts: pair sprites with them, and extrapolate those that are out of sight."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mspacbot.maze import NOWHERE, Maze
from mspacbot.model import EDIBLE_KINDS, Ghost, Point, Sprite, SpriteKind
from mspacbot.vision.tracking.tracks import Placed, Track, separation

_SETTLED_FRAMES = 4  # A new track's look counts as this old, so that it is not taken for a change.


Pairing = tuple[float, int, int]
"""The cost in pixels of taking a sprite for a ghost, the sprite's index, and the ghost's index."""


class Pen(NamedTuple):
    """The ghosts' house. The four sides bound the places where a ghost is in it or in its door."""

    door: Point
    left: float
    top: float
    right: float
    bottom: float

    def holds(self, x: float, y: float) -> bool:
        return self.left < x < self.right and self.top < y < self.bottom


class Extrapolation(NamedTuple):
    """Limits on extrapolating an unseen ghost, in frames."""

    after: int
    """Up to this long, it stays where it was seen."""
    at_most: int
    in_pen: int = 0
    """A ghost in the pen drifts on for this long at most, since it turns often there."""


class GhostTrack(Track):
    def __init__(self, x: float, y: float, node: int, in_pen: bool) -> None:
        super().__init__(x, y, node, reversal_steps=2)
        self.in_pen = in_pen
        self.edible = self.flashing = self.eaten = False
        self.since_change = _SETTLED_FRAMES
        """Frames since it was made edible, was eaten or recovered."""
        self.frames_extrapolated = 0
        """Frames of play since it was seen. `unseen` may count pauses too."""
        self.eyes = NOWHERE
        self.drift = (0.0, 0.0)
        """Its velocity in the pen, in pixels a frame."""

    def become(self, *, edible: bool = False, eaten: bool = False) -> None:
        if edible != self.edible or eaten != self.eaten:
            self.edible, self.eaten, self.flashing, self.since_change = edible, eaten, False, 0

    def take_kind(self, kind: SpriteKind) -> None:
        self.become(edible=kind in EDIBLE_KINDS, eaten=kind is SpriteKind.EYES)
        self.flashing = kind is SpriteKind.FLASHING


class GhostTracker(ABC):
    """Tracks the ghosts of one maze by name. Each edition's subclass decides which sprites to believe."""

    def __init__(self, maze: Maze, pen: Pen, extrapolating: Extrapolation) -> None:
        self._maze, self._pen, self._extrapolation = maze, pen, extrapolating
        self._door = maze.node_at(*pen.door)
        self._tracks: dict[str, GhostTrack] = {}
        self.edible_frames = 0
        self.moved = False
        """Whether this frame showed any ghost in a new place."""

    @abstractmethod
    def _speed(self, name: str, track: GhostTrack) -> float:
        """Return the ghost's speed, in steps a frame."""

    def _extrapolation_speed(self, name: str, speed: float) -> float:
        return speed

    @abstractmethod
    def _pairing_costs(self, names: Sequence[str], sprites: Sequence[Sprite]) -> list[Pairing]:
        """Return each possible pair of a sprite and a ghost, with its cost."""

    def ghosts(self) -> tuple[Ghost, ...]:
        return tuple([self._estimate(name, track) for name, track in self._tracks.items()])

    def eat_nearest(self, place: Placed, reach: float = float("inf")) -> bool:
        """Mark the nearest edible ghost as eaten, if there is one within `reach` pixels."""
        edible = [name for name, track in self._tracks.items() if track.edible]
        if not edible:
            return False
        track = self._tracks[self._nearest(edible, place)]
        if eaten := separation(self._maze, track, place) <= reach:
            track.become(eaten=True)
        return eaten

    def _begin_frame(self, elapsed: int, frames_of_play: int) -> None:
        self.moved = False
        for track in self._tracks.values():
            track.unseen += elapsed
            track.since_change += elapsed
            track.frames_extrapolated += frames_of_play
            track.eyes = NOWHERE

    def _add(self, name: str, sprite: Sprite) -> GhostTrack:
        x, y = sprite.x, sprite.y
        track = self._tracks[name] = GhostTrack(x, y, self._maze.node_at(x, y), self._pen.holds(x, y))
        return track

    def _observe(self, track: GhostTrack, sprite: Sprite) -> None:
        track.observe(self._maze, sprite)
        track.frames_extrapolated = 0
        if track.moved:
            self.moved, track.in_pen = True, self._pen.holds(track.x, track.y)

    def _swap_names(self, one: str, other: str) -> None:
        """Swap two tracks. Edible ghosts look alike, and may be mixed up until a colour shows again."""
        self._tracks[one], self._tracks[other] = self._tracks[other], self._tracks[one]

    def _end_edible_time(self) -> None:
        """End the edible time of all ghosts, since they recover together, whether in sight or not."""
        self.edible_frames = 0
        for track in self._tracks.values():
            if track.edible:
                track.become()

    def _pair(self, names: Sequence[str], sprites: Sequence[Sprite]) -> dict[str, Sprite]:
        """Pair sprites that look alike with ghosts, taking the cheapest pair first."""
        pairs: dict[str, Sprite] = {}
        taken = set()
        for _, place, rank in sorted(self._pairing_costs(names, sprites)):
            if place not in taken and names[rank] not in pairs:
                pairs[names[rank]] = sprites[place]
                taken.add(place)
        return pairs

    def _nearest(self, names: Iterable[str], place: Placed) -> str:
        return min(names, key=lambda name: separation(self._maze, self._tracks[name], place))

    def _estimate(self, name: str, track: GhostTrack) -> Ghost:
        """Return the ghost as it was seen, or extrapolated as far as the next intersection."""
        x, y, node, heading, beyond, steps = track.x, track.y, track.node, track.heading, 0, 0
        speed, frames, limits = self._speed(name, track), track.frames_extrapolated, self._extrapolation
        if track.in_pen:
            node, heading = self._door, NOWHERE
            frames = frames if frames < limits.in_pen else limits.in_pen
            x, y = x + track.drift[0] * frames, y + track.drift[1] * frames
        elif frames > limits.after and heading != NOWHERE:
            steps = int(min(frames, limits.at_most) * self._extrapolation_speed(name, speed))
            node, heading, beyond = self._maze.extrapolate(node, heading, steps)
            x, y = self._maze.points[node]
        state = track.edible, track.flashing, track.eaten, track.in_pen
        fields = x, y, node, heading, name, *state, speed, beyond, steps, track.eyes
        return tuple.__new__(Ghost, fields)  # This costs a third of calling Ghost.
