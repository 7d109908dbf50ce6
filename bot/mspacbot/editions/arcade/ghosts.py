"""Follow the four ghosts through tunnels, under each other, and while they all look alike."""

from collections.abc import Sequence

from mspacbot.editions.arcade import facts
from mspacbot.maze import Maze
from mspacbot.model import Look, Sprite
from mspacbot.tracking.ghosts import Coasting, GhostTrack, GhostTracker, Pairing, Pen

_COVERED = 7  # pixels within which one ghost can hide another
_FORGOTTEN, _BLUE_LAG = 150, 3  # frames
_PEN = Pen(facts.PEN_DOOR, *facts.PEN)
_COASTING = Coasting(after=0, at_most=70)  # the time out of sight in a tunnel
_ALIKE = (Look.EDIBLE, Look.FLASHING, Look.EYES)


class OverlappingGhosts(GhostTracker):
    def __init__(self, maze: Maze) -> None:
        super().__init__(maze, _PEN, _COASTING)
        self._level, self._since_blue = 1, 0

    def make_edible(self) -> None:
        """A pill reaches the ghosts that are out of sight too."""
        self.edible_frames, self._since_blue = facts.edible_frames(self._level), 0
        for track in self._tracks.values():
            if self.edible_frames and not track.eaten:
                track.take_look(Look.EDIBLE)

    def update(self, sprites: list[Sprite], frames: int, level: int) -> None:
        """`frames` are those in which the ghosts could move."""
        self._level = level
        self._begin_frame(frames, frames)
        coloured = [sprite for sprite in sprites if sprite.look is Look.GHOST]
        for sprite in coloured:
            self._identify(sprite)
        for sprite in coloured:
            self._see(sprite.colour, sprite)
        unseen = [name for name in facts.GHOSTS if name not in {sprite.colour for sprite in coloured}]
        alike = [sprite for sprite in sprites if sprite.look in _ALIKE]
        pairs = self._pair(unseen, alike)
        for name, sprite in pairs.items():
            self._see(name, sprite)
        for name in unseen:
            if name in self._tracks and name not in pairs:
                self._follow_its_cover(name, [*coloured, *alike])
        self._count_edible_time({sprite.look for sprite in alike}, frames)

    def _speed(self, name: str, track: GhostTrack) -> float:
        if track.eaten:
            return facts.EYES_SPEED
        return facts.pace(self._level).edible if track.edible else facts.ghost_habits(self._level)[name].speed

    def _coasting_speed(self, name: str, speed: float) -> float:
        """A ghost that is out of sight for long is in a tunnel."""
        habits = facts.ghost_habits(self._level)[name]
        return min(speed, habits.speed * habits.tunnel_pace)

    def _pairing_costs(self, names: Sequence[str], sprites: Sequence[Sprite]) -> list[Pairing]:
        return [
            (self._pairing_cost(name, sprite), place, rank)
            for rank, name in enumerate(names)
            for place, sprite in enumerate(sprites)
        ]

    def _pairing_cost(self, name: str, sprite: Sprite) -> float:
        if (track := self._tracks.get(name)) is None:
            return 100
        changed = track.eaten != (sprite.look is Look.EYES)
        return max(self._gap(track, sprite) - 0.3 * track.unseen, 0) + 12 * changed

    def _see(self, name: str, sprite: Sprite) -> None:
        track = self._tracks.get(name) or self._add(name, sprite)
        self._observe(track, sprite)
        track.take_look(sprite.look)

    def _identify(self, sprite: Sprite) -> None:
        nameless = [name for name, track in self._tracks.items() if track.edible or track.eaten]
        if sprite.colour in nameless:
            self._swap_names(sprite.colour, self._nearest(nameless, sprite.x, sprite.y))

    def _follow_its_cover(self, name: str, sprites: list[Sprite]) -> None:
        track = self._tracks[name]
        covers = [sprite for sprite in sprites if sprite.look is not Look.EYES or track.eaten]
        cover = min(covers, key=lambda sprite: self._gap(track, sprite), default=None)
        if cover and self._gap(track, cover) <= _COVERED and track.unseen < _COVERED:
            heading = track.heading
            self._observe(track, cover)
            track.heading = heading if heading in self._maze.exits[track.node] else track.heading
            if not track.eaten:
                track.take_look(cover.look)
        elif track.unseen > _FORGOTTEN:
            del self._tracks[name]

    def _count_edible_time(self, looks: set[Look], frames: int) -> None:
        full_time, white = facts.edible_frames(self._level), Look.FLASHING in looks
        edible = white or Look.EDIBLE in looks
        self._since_blue = 0 if edible else self._since_blue + frames
        if edible and not self.edible_frames:
            self.edible_frames = max(full_time, 1)
        if white and self.edible_frames < full_time - _BLUE_LAG:
            self.edible_frames = min(self.edible_frames, facts.FLASHING_FRAMES)
        if self.edible_frames:
            self.edible_frames = max(self.edible_frames - frames, 1)
            if self.edible_frames == 1 and self._since_blue:
                self._end_edible_time()
