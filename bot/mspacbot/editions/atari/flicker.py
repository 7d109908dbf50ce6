"""Carry the ghosts through flicker, and follow who is edible and for how long."""

from collections.abc import Iterable

from mspacbot.editions.atari import facts
from mspacbot.editions.atari.board import PEN
from mspacbot.maze import NOWHERE, Maze
from mspacbot.model import Ghost, Look, Sprite
from mspacbot.tracking.tracks import Track, separation

_LONGEST_FLICKER = 12  # frames
_AFTERGLOW = 4  # frames for which phosphor or blending may still show a ghost's old look
_PEN_DRIFT_FRAMES = 4
_FORGOTTEN = 90  # frames unseen, after which a ghost is not in this game


class _GhostTrack(Track):
    def __init__(self, x: float, y: float, node: int) -> None:
        super().__init__(x, y, node, turnabout=2)
        self.edible = self.flashing = self.eaten = False
        self.since_change = _AFTERGLOW
        self.drift = (0.0, 0.0)  # pixels a frame, while in the pen
        self.coasting = 0  # frames of play since it was seen

    def become(self, *, edible: bool = False, eaten: bool = False) -> None:
        if (edible, eaten) != (self.edible, self.eaten):
            self.edible, self.eaten, self.flashing, self.since_change = edible, eaten, False, 0


class GhostTracker:
    def __init__(self, maze: Maze) -> None:
        self._maze = maze
        self._door = maze.node_at(*facts.PEN_DOOR)
        self._tracks: dict[str, _GhostTrack] = {}
        self._since_blue = _FORGOTTEN
        self._watched = self._frightened_at = 0
        self.edible_frames = 0
        self.moved = False
        """Whether this frame showed any ghost in a new place."""

    def send_home(self) -> None:
        """At the start of a life, ghosts that flicker has not yet shown are at home too."""
        names = self._tracks if self._watched > _LONGEST_FLICKER else ()
        starts = facts.GHOST_STARTS
        self._tracks = {name: _GhostTrack(*starts[name], self._door) for name in names}
        self.edible_frames = 0

    def frighten(self, frames: int) -> None:
        self.edible_frames, self._since_blue, self._frightened_at = frames, 0, self._watched
        for track in self._tracks.values():
            if not track.eaten or self._in_pen(track):
                track.become(edible=True)
                track.flashing = False
                track.turn_about(self._maze)

    def eat_nearest(self, x: float, y: float) -> bool:
        """Mark the edible ghost that touches this place as eaten, if there is one."""
        for track in self._by_distance((track for track in self._tracks.values() if track.edible), x, y)[:1]:
            if separation(self._maze, track.x, track.y, x, y) <= 14:
                track.become(eaten=True)
                return True
        return False

    def update(self, sprites: list[Sprite], elapsed: int, frames_of_play: int, full_fright: int) -> None:
        self.moved = False
        self._watched += elapsed
        self._since_blue += elapsed
        for track in self._tracks.values():
            track.unseen += elapsed
            track.since_change += elapsed
            track.coasting += frames_of_play
        for sprite in sprites:
            if sprite.look is Look.GHOST or sprite.look is Look.EYES:
                self._see_colour(sprite)
        if blues := [
            sprite for sprite in sprites if sprite.look is Look.EDIBLE or sprite.look is Look.FLASHING
        ]:
            self._see_blues(blues, full_fright)
        if self.edible_frames:
            self.edible_frames = max(self.edible_frames - frames_of_play, 1)
            if self.edible_frames == 1 and self._since_blue > _AFTERGLOW:
                self._calm()
        if frames_of_play and any(track.coasting > _FORGOTTEN for track in self._tracks.values()):
            self._tracks = {
                name: track for name, track in self._tracks.items() if track.coasting <= _FORGOTTEN
            }

    def _calm(self) -> None:
        self.edible_frames = 0
        for track in self._tracks.values():
            if track.edible:
                track.become()

    def _gap(self, track: Track, sprite: Sprite) -> float:
        return separation(self._maze, track.x, track.y, sprite.x, sprite.y)

    def _within_reach(self, track: Track, sprite: Sprite) -> bool:
        return self._gap(track, sprite) <= 5 + 1.3 * track.unseen

    def _by_distance(self, tracks: Iterable[_GhostTrack], x: float, y: float) -> list[_GhostTrack]:
        return sorted(tracks, key=lambda track: separation(self._maze, track.x, track.y, x, y))

    def _add(self, name: str, sprite: Sprite) -> _GhostTrack:
        self._tracks[name] = _GhostTrack(sprite.x, sprite.y, self._maze.node_at(sprite.x, sprite.y))
        self._tracks[name].unseen = 1
        return self._tracks[name]

    def _observe(self, track: _GhostTrack, sprite: Sprite) -> None:
        if track.coasting > 1 or sprite.x != track.x or sprite.y != track.y:
            frames = max(track.coasting, 2)  # sprites move every second frame
            near = self._within_reach(track, sprite) and self._in_pen(track)
            track.drift = ((sprite.x - track.x) / frames, (sprite.y - track.y) / frames) if near else (0, 0)
        track.observe(self._maze, sprite)
        track.coasting = 0
        self.moved |= track.moved

    def _see_colour(self, sprite: Sprite) -> None:
        eyes = sprite.look is Look.EYES
        track = self._tracks.get(sprite.colour)
        if track is None:
            if eyes and not sprite.clear:
                return
            track = self._add(sprite.colour, sprite)
        elif not track.unseen:
            return  # a better match for this colour came first
        elif eyes and not (track.edible or track.eaten or sprite.clear):
            return
        elif track.edible or track.eaten:
            if track.edible and track.since_change < _AFTERGLOW:
                return
            track = self._identify(sprite, track)
        if not (sprite.clear or self._within_reach(track, sprite) or track.unseen > _LONGEST_FLICKER):
            return
        self._observe(track, sprite)
        if eyes:
            track.become(eaten=True)
        elif track.edible and (sprite.clear or self.edible_frames < facts.FLASHING_FRAMES):
            track.become()
            if not self._in_pen(track):
                self._calm()  # they all recover together
        elif track.eaten and (sprite.clear or self._in_pen(track)) and track.since_change > _AFTERGLOW:
            track.become()

    def _identify(self, sprite: Sprite, track: _GhostTrack) -> _GhostTrack:
        """Edible ghosts look alike and may have been mixed up; a colour puts that right."""
        if self._gap(track, sprite) > 3:
            for name, other in self._tracks.items():
                mistakable = other.edible or other.since_change < 40
                nearer = self._gap(other, sprite) + 2 < self._gap(track, sprite)
                if mistakable and nearer and other.unseen and self._within_reach(other, sprite):
                    self._tracks[name], self._tracks[sprite.colour] = track, other
                    track = other
        return track

    def _see_blues(self, sprites: list[Sprite], full_fright: int) -> None:
        if not self.edible_frames:
            # Two blended ghosts can pass for a faint white one, so it takes a clear one to start a fright.
            calmed = any(track.since_change < _AFTERGLOW for track in self._tracks.values())
            if calmed or not any(sprite.clear for sprite in sprites):
                return
            self.frighten(full_fright)
        self._since_blue = 0
        settled = self._watched - self._frightened_at > _AFTERGLOW or self._watched <= _AFTERGLOW
        flashing = settled and any(sprite.look is Look.FLASHING and sprite.clear for sprite in sprites)
        if flashing:
            self.edible_frames = min(self.edible_frames, facts.FLASHING_FRAMES)
        left = self._pair(sprites)
        for sprite in (sprite for sprite in left if sprite.clear):
            lost = [track for track in self._tracks.values() if track.unseen > _LONGEST_FLICKER // 2]
            unnamed = [name for name in facts.GHOST_STARTS if name not in self._tracks]
            if unnamed or lost:
                track = max(lost, key=lambda track: track.unseen) if lost else self._add(unnamed[-1], sprite)
                track.become(edible=True)
                self._observe(track, sprite)
        if flashing:
            for track in self._tracks.values():
                track.flashing = track.edible

    def _pair(self, sprites: list[Sprite]) -> list[Sprite]:
        """Give each sprite to the ghost expected nearest to it. Returns those that nobody could be."""
        pairs = []
        for name, track in self._tracks.items():
            if track.unseen and not (track.eaten and track.since_change < _AFTERGLOW):
                ghost = self._ghost(name, track)
                for index, sprite in enumerate(sprites):
                    if self._within_reach(track, sprite) and (track.edible or sprite.clear):
                        miss = separation(self._maze, ghost.x, ghost.y, sprite.x, sprite.y)
                        # Ghosts take turns, so of two in one place this is the one seen longer ago.
                        pairs.append((miss - 0.3 * track.unseen + (0 if track.edible else 8), index, name))
        left = dict(enumerate(sprites))
        for _, index, name in sorted(pairs):
            if index in left and (track := self._tracks[name]).unseen:
                track.become(edible=True)
                self._observe(track, left.pop(index))
        return list(left.values())

    def _in_pen(self, track: Track) -> bool:
        left, top, right, bottom = PEN
        return left < track.x < right and top < track.y < bottom

    def _ghost(self, name: str, track: _GhostTrack) -> Ghost:
        speed = facts.EDIBLE_SPEED if track.edible else facts.GHOST_SPEEDS[name]
        speed = facts.EYES_SPEED if track.eaten else speed
        x, y, node, heading, in_pen = track.x, track.y, track.node, track.heading, self._in_pen(track)
        beyond = 0
        if in_pen:
            node, heading = self._door, NOWHERE
            # The pen has no corridors to follow, and its ghosts turn often: trust the drift only a little.
            ahead = min(track.coasting, _PEN_DRIFT_FRAMES)
            x, y = x + track.drift[0] * ahead, y + track.drift[1] * ahead
        elif track.coasting > 1 and heading != NOWHERE:
            node, heading, beyond = self._maze.coast(
                node, heading, int(min(track.coasting, _LONGEST_FLICKER) * speed)
            )
            x, y = self._maze.points[node]
        return Ghost(
            x, y, node, heading, name, track.edible, track.flashing, track.eaten, in_pen, speed, beyond
        )

    def ghosts(self) -> tuple[Ghost, ...]:
        return tuple([self._ghost(name, track) for name, track in self._tracks.items()])

    def frames_since_any_seen(self) -> int:
        return min((track.unseen for track in self._tracks.values()), default=self._watched)
