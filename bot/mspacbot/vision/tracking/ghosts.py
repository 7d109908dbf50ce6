"""Following ghosts: pairing sprites with them, and extrapolating those that are out of sight."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mspacbot.maze import NOWHERE, Maze
from mspacbot.model import Ghost, Point, Sprite, SpriteKind
from mspacbot.vision.tracking.tracks import Track, separation

_LONG_AGO = 4  # frames; the age given to a new ghost's look, so that it is not taken for a fresh change


Pairing = tuple[float, int, int]
"""How unlikely it is that a sprite is a ghost, in pixels; the sprite's index; and the ghost's."""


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
    """The pen has no corridors to follow, and its ghosts turn often: trust their drift only this long."""


class GhostTrack(Track):
    def __init__(self, x: float, y: float, node: int, in_pen: bool) -> None:
        super().__init__(x, y, node, reversal_steps=2)
        self.in_pen = in_pen
        self.edible = self.flashing = self.eaten = False
        self.since_change = _LONG_AGO
        """Frames since it became edible, eaten or itself again."""
        self.frames_extrapolated = 0
        """Frames of play since it was seen. `unseen` may count pauses too."""
        self.eyes = NOWHERE
        self.drift = (0.0, 0.0)
        """Pixels a frame, while in the pen."""

    def become(self, *, edible: bool = False, eaten: bool = False) -> None:
        if edible != self.edible or eaten != self.eaten:
            self.edible, self.eaten, self.flashing, self.since_change = edible, eaten, False, 0

    def take_kind(self, look: SpriteKind) -> None:
        self.become(
            edible=look is SpriteKind.EDIBLE or look is SpriteKind.FLASHING, eaten=look is SpriteKind.EYES
        )
        self.flashing = look is SpriteKind.FLASHING


class GhostTracker(ABC):
    """The ghosts of one maze, by name. An edition adds how its sprites are to be believed."""

    def __init__(self, maze: Maze, pen: Pen, extrapolating: Extrapolation) -> None:
        self._maze, self._pen, self._extrapolation = maze, pen, extrapolating
        self._door = maze.node_at(*pen.door)
        self._tracks: dict[str, GhostTrack] = {}
        self.edible_frames = 0
        self.moved = False
        """Whether this frame showed any ghost in a new place."""

    @abstractmethod
    def _speed(self, name: str, track: GhostTrack) -> float:
        """Steps a frame."""

    def _extrapolation_speed(self, name: str, speed: float) -> float:
        return speed

    @abstractmethod
    def _pairing_costs(self, names: Sequence[str], sprites: Sequence[Sprite]) -> list[Pairing]:
        """The pairs that are possible."""

    def ghosts(self) -> tuple[Ghost, ...]:
        return tuple([self._estimate(name, track) for name, track in self._tracks.items()])

    def eat_nearest(self, x: float, y: float, reach: float = float("inf")) -> bool:
        """Mark the nearest edible ghost as eaten, if there is one within `reach` pixels."""
        edible = [name for name, track in self._tracks.items() if track.edible]
        if not edible:
            return False
        track = self._tracks[self._nearest(edible, x, y)]
        if eaten := separation(self._maze, track.x, track.y, x, y) <= reach:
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
        """Edible ghosts look alike and may have been mixed up; a colour puts that right."""
        self._tracks[one], self._tracks[other] = self._tracks[other], self._tracks[one]

    def _end_edible_time(self) -> None:
        """They all recover together, in sight or not."""
        self.edible_frames = 0
        for track in self._tracks.values():
            if track.edible:
                track.become()

    def _pair(self, names: Sequence[str], sprites: Sequence[Sprite]) -> dict[str, Sprite]:
        """Share sprites that look alike among the ghosts, likeliest pair first. A tie goes to the first."""
        pairs: dict[str, Sprite] = {}
        taken = set()
        for _, place, rank in sorted(self._pairing_costs(names, sprites)):
            if place not in taken and names[rank] not in pairs:
                pairs[names[rank]] = sprites[place]
                taken.add(place)
        return pairs

    def _gap(self, track: Track, sprite: Sprite) -> float:
        return separation(self._maze, track.x, track.y, sprite.x, sprite.y)

    def _nearest(self, names: Iterable[str], x: float, y: float) -> str:
        tracks = self._tracks
        return min(names, key=lambda name: separation(self._maze, tracks[name].x, tracks[name].y, x, y))

    def _estimate(self, name: str, track: GhostTrack) -> Ghost:
        """Where the ghost is now: as it was seen, or extrapolated as far as the next intersection."""
        x, y, node, heading, beyond, steps = track.x, track.y, track.node, track.heading, 0, 0
        speed, frames, limits = self._speed(name, track), track.frames_extrapolated, self._extrapolation
        if track.in_pen:
            node, heading = self._door, NOWHERE
            frames = frames if frames < limits.in_pen else limits.in_pen
            x, y = x + track.drift[0] * frames, y + track.drift[1] * frames
        elif frames > limits.after and heading != NOWHERE:
            frames = frames if frames < limits.at_most else limits.at_most
            steps = int(frames * self._extrapolation_speed(name, speed))
            node, heading, beyond = self._maze.extrapolate(node, heading, steps)
            x, y = self._maze.points[node]
        state = (
            x,
            y,
            node,
            heading,
            name,
            track.edible,
            track.flashing,
            track.eaten,
            track.in_pen,
            speed,
            beyond,
            steps,
            track.eyes,
        )
        return tuple.__new__(Ghost, state)  # a third of the cost of calling Ghost
