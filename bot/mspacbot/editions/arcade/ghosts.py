"""Follow the four ghosts through tunnels, under each other, and while they all look alike."""

from mspacbot.editions.arcade import facts
from mspacbot.maze import NOWHERE, Maze
from mspacbot.model import Ghost, Look, Sprite
from mspacbot.tracking.tracks import Track, separation

_COVERED = 7  # pixels within which one ghost can hide another
_LONGEST_COAST, _FORGOTTEN = 70, 150  # frames; the first is the time out of sight in a tunnel
_PALE = (Look.EDIBLE, Look.FLASHING)


class _GhostTrack(Track):
    def __init__(self, maze: Maze, sprite: Sprite) -> None:
        super().__init__(sprite.x, sprite.y, maze.node_at(sprite.x, sprite.y), turnabout=2)
        self.look = sprite.look


class Ghosts:
    def __init__(self, maze: Maze) -> None:
        self._maze, self._door = maze, maze.node_at(*facts.PEN_DOOR)
        self._tracks: dict[str, _GhostTrack] = {}
        self.moved = False

    def _gap(self, track: Track, sprite: Sprite) -> float:
        return separation(self._maze, track.x, track.y, sprite.x, sprite.y)

    def _observe(self, name: str, sprite: Sprite) -> _GhostTrack:
        track = self._tracks.setdefault(name, _GhostTrack(self._maze, sprite))
        track.observe(self._maze, sprite)
        self.moved |= track.moved
        return track

    def update(self, sprites: list[Sprite], frames: int) -> None:
        """`frames` are those in which the ghosts could move."""
        self.moved = False
        for track in self._tracks.values():
            track.unseen += frames
        coloured = [sprite for sprite in sprites if sprite.look is Look.GHOST]
        for sprite in coloured:
            self._identify(sprite)
        for sprite in coloured:
            self._observe(sprite.colour, sprite).look = Look.GHOST
        unseen = [name for name in facts.GHOSTS if name not in {sprite.colour for sprite in coloured}]
        alike = [sprite for sprite in sprites if sprite.look in (*_PALE, Look.EYES)]
        for name in self._pair(unseen, alike):
            self._follow_its_cover(name, [*coloured, *alike])

    def _identify(self, sprite: Sprite) -> None:
        """Blue ghosts and eyes may have been mixed up; a colour puts that right."""
        if (named := self._tracks.get(sprite.colour)) and named.look is not Look.GHOST:
            nameless = [name for name, track in self._tracks.items() if track.look is not Look.GHOST]
            nearest = min(nameless, key=lambda name: self._gap(self._tracks[name], sprite))
            self._tracks[sprite.colour], self._tracks[nearest] = self._tracks[nearest], named

    def _pair(self, names: list[str], sprites: list[Sprite]) -> list[str]:
        """Give each sprite to the likeliest of the ghosts. Returns those that got none."""

        def strain(name: str, sprite: Sprite) -> float:
            if (track := self._tracks.get(name)) is None:
                return 100
            changed = (track.look is Look.EYES) != (sprite.look is Look.EYES)
            return max(self._gap(track, sprite) - 0.3 * track.unseen, 0) + 12 * changed

        names, sprites = list(names), list(sprites)
        while names and sprites:
            name, sprite = min(((n, s) for n in names for s in sprites), key=lambda pair: strain(*pair))
            self._observe(name, sprite).look = sprite.look
            names.remove(name)
            sprites.remove(sprite)
        return [name for name in names if name in self._tracks]

    def _follow_its_cover(self, name: str, sprites: list[Sprite]) -> None:
        track = self._tracks[name]
        covers = [sprite for sprite in sprites if sprite.look is not Look.EYES or track.look is Look.EYES]
        cover = min(covers, key=lambda sprite: self._gap(track, sprite), default=None)
        if cover and self._gap(track, cover) <= _COVERED and track.unseen < _COVERED:
            heading = track.heading
            self._observe(name, cover)
            track.heading = heading if heading in self._maze.exits[track.node] else track.heading
            if track.look is not Look.EYES:
                track.look = cover.look
        elif track.unseen > _FORGOTTEN:
            del self._tracks[name]

    def change_looks(self, look: Look) -> None:
        """A pill, or its end, reaches the ghosts that are out of sight too."""
        for track in self._tracks.values():
            if track.look is not Look.EYES:
                track.look = look

    def eat_nearest(self, sprite: Sprite) -> None:
        if edible := [track for track in self._tracks.values() if track.look in _PALE]:
            min(edible, key=lambda track: self._gap(track, sprite)).look = Look.EYES

    def _ghost(self, name: str, track: _GhostTrack, level: int) -> Ghost:
        edible, eaten = track.look in _PALE, track.look is Look.EYES
        habits = facts.ghost_habits(level)[name]
        speed = facts.EYES_SPEED if eaten else facts.pace(level).edible if edible else habits.speed
        left, top, right, bottom = facts.PEN
        x, y, node, heading, beyond = track.x, track.y, track.node, track.heading, 0
        if in_pen := left < x < right and top < y < bottom:
            node, heading = self._door, NOWHERE
        elif track.unseen and heading != NOWHERE:
            steps = int(min(track.unseen, _LONGEST_COAST) * min(speed, habits.speed * habits.tunnel_pace))
            node, heading, beyond = self._maze.coast(node, heading, steps)
            x, y = self._maze.points[node]
        flashing = track.look is Look.FLASHING
        return Ghost(x, y, node, heading, name, edible, flashing, eaten, in_pen, speed, beyond)

    def ghosts(self, level: int) -> tuple[Ghost, ...]:
        return tuple([self._ghost(name, track, level) for name, track in self._tracks.items()])
