"""Follow the four ghosts through tunnels, under each other, and while they all look alike."""

import math
from collections.abc import Sequence

from mspacbot.editions.arcade import facts
from mspacbot.editions.arcade.mazes import LAP
from mspacbot.maze import LEFT, NOWHERE, RIGHT, Maze, reverse
from mspacbot.model import EDIBLE_KINDS, Ghost, Sprite, SpriteKind
from mspacbot.vision.arcade.learnt_timing import PEN, LearntTiming
from mspacbot.vision.arcade.sprites import at_an_edge
from mspacbot.vision.tracking.ghosts import Extrapolation, GhostTrack, GhostTracker, Pairing
from mspacbot.vision.tracking.tracks import separation
from mspacbot_calibration.arcade import SIZE

_COVER_PIXELS = 7  # One ghost can hide another within this distance.
_STRAY_PIXELS, _TUNNEL_PIXELS = 10, 16
_FORGET_FRAMES, _BLUE_LAG_FRAMES = 150, 3
_MOST_SPEED = 1.5  # No ghost that is alive makes more pixels a frame.
_PEN_MIDDLE = 139.5
_EXTRAPOLATION = Extrapolation(after=0, at_most=70)  # A tunnel hides a ghost for up to 70 frames.
_MOUTHS = {LEFT: SIZE[0] + 1.5, RIGHT: LAP - 2.5}  # A ghost comes out of a tunnel at this x.
_COLOURLESS = (*EDIBLE_KINDS, SpriteKind.EYES)


class OverlappingGhosts(GhostTracker):
    def __init__(self, maze: Maze, timing: LearntTiming) -> None:
        super().__init__(maze, PEN, _EXTRAPOLATION)
        self._timing = timing
        self._level, self._since_blue = 1, 0

    def make_edible(self) -> None:
        """Make the ghosts edible, including those that are out of sight."""
        self.edible_frames, self._since_blue = self._timing.edition.edible_frames(self._level), 0
        for track in self._tracks.values():
            if self.edible_frames and not track.eaten:
                track.take_kind(SpriteKind.EDIBLE)

    def rules_out(self, sprite: Sprite, blue_in_view: bool) -> bool:
        """Return whether the ghost of this colour is known to be elsewhere, or to be blue."""
        if (track := self._tracks.get(sprite.colour)) is None:
            return False
        ghost = self._estimate(sprite.colour, track)
        astray = separation(self._maze, ghost, sprite) > _STRAY_PIXELS + track.unseen / 2
        same_tunnel = at_an_edge(track.x) and at_an_edge(sprite.x) and abs(track.y - sprite.y) < _COVER_PIXELS
        same_tunnel &= separation(self._maze, track, sprite) <= _STRAY_PIXELS + _MOST_SPEED * track.unseen
        return (astray and not same_tunnel) or (track.edible and blue_in_view)

    def update(self, sprites: list[Sprite], frames: int, level: int) -> None:
        """Follow the ghosts through one picture. `frames` counts only those in which they could move."""
        self._level = level
        self._begin_frame(frames, frames)
        coloured = [sprite for sprite in sprites if sprite.kind is SpriteKind.GHOST]
        for sprite in coloured:
            self._identify(sprite)
        for sprite in coloured:
            self._see(sprite.colour, sprite)
        unseen = [name for name in facts.GHOSTS if name not in {sprite.colour for sprite in coloured}]
        colourless = [sprite for sprite in sprites if sprite.kind in _COLOURLESS]
        pairs = self._pair(unseen, colourless)
        for name, sprite in pairs.items():
            self._see(name, sprite)
        for name in unseen:
            if name in self._tracks and name not in pairs:
                self._follow_its_cover(name, [*coloured, *colourless])
        self._count_edible_time({sprite.kind for sprite in colourless}, frames)

    def _speed(self, name: str, track: GhostTrack) -> float:
        if track.eaten:
            return facts.EYES_SPEED
        edition, level = self._timing.edition, self._level
        return edition.speeds(level).edible if track.edible else edition.ghost_models(level)[name].speed

    def _extrapolation_speed(self, name: str, speed: float) -> float:
        """A ghost that is out of sight for long is in a tunnel."""
        track, model = self._tracks[name], self._timing.edition.ghost_models(self._level)[name]
        if track.eaten or not at_an_edge(track.x):
            return speed
        return min(speed, model.speed * model.tunnel_pace)

    def _time_the_tunnel(self, name: str, track: GhostTrack, sprite: Sprite) -> None:
        """Time a ghost's way through a tunnel. Versions of the game differ in how much that slows it."""
        pixels, model = (
            separation(self._maze, track, sprite),
            self._timing.edition.ghost_models(self._level)[name],
        )
        if _TUNNEL_PIXELS <= pixels <= 2 * track.frames_extrapolated and not (track.edible or track.eaten):
            self._timing.time_tunnel(pixels / facts.STEP_PIXELS / track.frames_extrapolated / model.speed)

    def _estimate(self, name: str, track: GhostTrack) -> Ghost:
        ghost = super()._estimate(name, track)
        if not track.frames_extrapolated:
            return ghost
        if track.x >= SIZE[0] and ghost.x < SIZE[0] and track.heading in _MOUTHS:
            x = _MOUTHS[track.heading]  # It has not come out yet, or it would be seen.
            return ghost._replace(x=x, node=self._maze.node_at(x, track.y), beyond=0, extrapolated=0)
        return self._on_its_way_home(ghost, track) if track.eaten else ghost

    def _on_its_way_home(self, ghost: Ghost, track: GhostTrack) -> Ghost:
        """Move unseen eyes by the exits nearest to the door. They cannot be seen over another ghost."""
        maze, node, heading = self._maze, track.node, track.heading
        steps = int(min(track.frames_extrapolated, _EXTRAPOLATION.at_most) * facts.EYES_SPEED)
        x, y = track.x, track.y
        while steps and node != self._door and not track.in_pen:
            ways = [way for way in maze.exits[node] if way != reverse(heading)] or maze.exits[node]
            to_door = {way: math.dist(maze.points[maze.beside[node][way]], facts.PEN_DOOR) for way in ways}
            heading = min(ways, key=to_door.__getitem__)
            node, steps = maze.beside[node][heading], steps - 1
            x, y = maze.points[node]
        if not steps or y >= _PEN_MIDDLE:
            return ghost if track.in_pen else ghost._replace(x=x, y=y, node=node, heading=heading, beyond=0)
        y = min(y + steps * facts.STEP_PIXELS, _PEN_MIDDLE)
        return ghost._replace(x=x, y=y, node=self._door, heading=NOWHERE, in_pen=True, beyond=0)

    def _pairing_costs(self, names: Sequence[str], sprites: Sequence[Sprite]) -> list[Pairing]:
        return [
            (self._pairing_cost(name, sprite), place, rank)
            for rank, name in enumerate(names)
            for place, sprite in enumerate(sprites)
            if sprite.kind is not SpriteKind.EYES or self._could_reach(name, sprite)
        ]

    def _could_reach(self, name: str, eyes: Sprite) -> bool:
        """Return whether that ghost could be these eyes. A fruit beside her blue bow can look like eyes."""
        if (track := self._tracks.get(name)) is None or track.edible or track.eaten:
            return True
        return (
            separation(self._maze, track, eyes)
            <= _STRAY_PIXELS + facts.EYES_SPEED * facts.STEP_PIXELS * track.unseen
        )

    def _pairing_cost(self, name: str, sprite: Sprite) -> float:
        if (track := self._tracks.get(name)) is None:
            return 100
        changed = track.eaten != (sprite.kind is SpriteKind.EYES)
        turned_blue = not (track.edible or track.eaten)
        here = self._estimate(name, track) if track.eaten and track.frames_extrapolated > 1 else track
        gap = separation(self._maze, here, sprite)
        return max(gap - 0.3 * track.unseen, 0) + 12 * changed + 6 * turned_blue

    def _see(self, name: str, sprite: Sprite) -> None:
        track = self._tracks.get(name) or self._add(name, sprite)
        if at_an_edge(track.x) and at_an_edge(sprite.x):
            self._time_the_tunnel(name, track, sprite)
        self._observe(track, sprite)
        track.take_kind(sprite.kind)
        track.eyes = sprite.eyes

    def _identify(self, sprite: Sprite) -> None:
        nameless = [name for name, track in self._tracks.items() if track.edible or track.eaten]
        if sprite.colour in nameless:
            self._swap_names(sprite.colour, self._nearest(nameless, sprite))

    def _follow_its_cover(self, name: str, sprites: list[Sprite]) -> None:
        track = self._tracks[name]
        covers = [sprite for sprite in sprites if (sprite.kind is SpriteKind.EYES) == track.eaten]
        in_tunnel = track.x >= SIZE[0]
        here = self._estimate(name, track) if in_tunnel or track.eaten else track
        gaps = ((separation(self._maze, here, each), each) for each in covers)
        gap, cover = min(gaps, default=(0, None))
        if cover and gap <= _COVER_PIXELS and (in_tunnel or track.unseen < _COVER_PIXELS):
            heading = track.heading
            self._observe(track, cover)
            track.heading = heading if heading in self._maze.exits[track.node] else track.heading
            if track.edible:  # A ghost that has recovered stays dangerous under a blue one.
                track.take_kind(cover.kind)
        elif track.unseen > _FORGET_FRAMES:
            del self._tracks[name]

    def _count_edible_time(self, kinds: set[SpriteKind], frames: int) -> None:
        full_time, white = self._timing.edition.edible_frames(self._level), SpriteKind.FLASHING in kinds
        edible = white or SpriteKind.EDIBLE in kinds
        self._since_blue = 0 if edible else self._since_blue + frames
        if edible and not self.edible_frames:
            self.edible_frames = max(full_time, 1)
        if white and self.edible_frames < full_time - _BLUE_LAG_FRAMES:
            self.edible_frames = min(self.edible_frames, facts.FLASHING_FRAMES)
        if self.edible_frames:
            self.edible_frames = max(self.edible_frames - frames, 1)
            if self.edible_frames == 1 and self._since_blue:
                self._end_edible_time()
