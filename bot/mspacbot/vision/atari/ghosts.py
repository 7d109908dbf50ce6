"""Carry the ghosts through flicker, and follow who is edible and for how long."""

from collections.abc import Sequence

from mspacbot.editions.atari import facts
from mspacbot.maze import Maze
from mspacbot.model import Sprite, SpriteKind
from mspacbot.vision.atari.layout import PEN
from mspacbot.vision.tracking.ghosts import Extrapolation, GhostTrack, GhostTracker, Pairing, Pen
from mspacbot.vision.tracking.tracks import Track, separation

_LONGEST_FLICKER = 12  # frames
_AFTERGLOW = 4  # frames for which phosphor or blending may still show a ghost's old look
_FORGOTTEN = 90  # frames unseen, after which a ghost is not in this game
_PEN = Pen(facts.PEN_DOOR, *PEN)
_EXTRAPOLATION = Extrapolation(after=1, at_most=_LONGEST_FLICKER, in_pen=4)
# Looking up an enum's member costs as much as a short function, in Python 3.11.
_GHOST, _EYES, _EDIBLE, _FLASHING = SpriteKind.GHOST, SpriteKind.EYES, SpriteKind.EDIBLE, SpriteKind.FLASHING


class FlickeringGhosts(GhostTracker):
    def __init__(self, maze: Maze) -> None:
        super().__init__(maze, _PEN, _EXTRAPOLATION)
        self._since_blue = _FORGOTTEN
        self._watched = self._frightened_at = 0

    def send_home(self) -> None:
        """At the start of a life, ghosts that flicker has not yet shown are at home too."""
        names = self._tracks if self._watched > _LONGEST_FLICKER else ()
        starts = {name: facts.GHOST_STARTS[name] for name in names}
        self._tracks = {
            name: GhostTrack(x, y, self._door, _PEN.holds(x, y)) for name, (x, y) in starts.items()
        }
        self.edible_frames = 0

    def make_edible(self, frames: int) -> None:
        self.edible_frames, self._since_blue, self._frightened_at = frames, 0, self._watched
        for track in self._tracks.values():
            if not track.eaten or track.in_pen:
                track.take_kind(SpriteKind.EDIBLE)
                track.reverse_heading(self._maze)

    def frames_since_any_seen(self) -> int:
        return min((track.unseen for track in self._tracks.values()), default=self._watched)

    def update(self, sprites: list[Sprite], elapsed: int, frames_of_play: int, edible_time: int) -> None:
        self._begin_frame(elapsed, frames_of_play)
        self._watched += elapsed
        self._since_blue += elapsed
        blues = []
        for sprite in sprites:
            look = sprite.look
            if look is _GHOST or look is _EYES:
                self._see_colour(sprite, eyes=look is _EYES)
            elif look is _EDIBLE or look is _FLASHING:
                blues.append(sprite)
        if blues:
            self._see_blues(blues, edible_time)
        if self.edible_frames:
            self.edible_frames = max(self.edible_frames - frames_of_play, 1)
            if self.edible_frames == 1 and self._since_blue > _AFTERGLOW:
                self._end_edible_time()
        if frames_of_play:
            for name, track in tuple(self._tracks.items()):
                if track.frames_extrapolated > _FORGOTTEN:
                    del self._tracks[name]

    def _speed(self, name: str, track: GhostTrack) -> float:
        if track.eaten:
            return facts.EYES_SPEED
        return facts.EDIBLE_SPEED if track.edible else facts.GHOST_SPEEDS[name]

    def _within_reach(self, track: Track, sprite: Sprite) -> bool:
        return separation(self._maze, track.x, track.y, sprite.x, sprite.y) <= 5 + 1.3 * track.unseen

    def _observe(self, track: GhostTrack, sprite: Sprite) -> None:
        if not track.in_pen:
            track.drift = (0, 0)
        elif track.frames_extrapolated > 1 or sprite.x != track.x or sprite.y != track.y:
            frames = max(track.frames_extrapolated, 2)  # sprites move every second frame
            near = self._within_reach(track, sprite)
            track.drift = ((sprite.x - track.x) / frames, (sprite.y - track.y) / frames) if near else (0, 0)
        super()._observe(track, sprite)

    def _see_colour(self, sprite: Sprite, *, eyes: bool) -> None:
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
            if not track.in_pen:
                self._end_edible_time()
        elif track.eaten and (sprite.clear or track.in_pen) and track.since_change > _AFTERGLOW:
            track.become()

    def _identify(self, sprite: Sprite, track: GhostTrack) -> GhostTrack:
        """The track that this colour belongs to, which may have gone under another name while edible."""
        if self._gap(track, sprite) > 3:
            for name, other in self._tracks.items():
                mistakable = other.edible or other.since_change < 40
                nearer = self._gap(other, sprite) + 2 < self._gap(track, sprite)
                if mistakable and nearer and other.unseen and self._within_reach(other, sprite):
                    self._swap_names(name, sprite.colour)
                    track = other
        return track

    def _see_blues(self, sprites: list[Sprite], edible_time: int) -> None:
        if not self.edible_frames:
            # Two blended ghosts can pass for a faint white one, so it takes a clear one to tell of a pill.
            recovered = any(track.since_change < _AFTERGLOW for track in self._tracks.values())
            if recovered or not any(sprite.clear for sprite in sprites):
                return
            self.make_edible(edible_time)
        self._since_blue = 0
        flashing = False
        if self._watched - self._frightened_at > _AFTERGLOW or self._watched <= _AFTERGLOW:
            for sprite in sprites:
                flashing |= sprite.look is _FLASHING and sprite.clear
        if flashing:
            self.edible_frames = min(self.edible_frames, facts.FLASHING_FRAMES)
        pairs = self._pair(sorted(self._tracks), sprites)
        for name, sprite in pairs.items():
            self._observe_edible(self._tracks[name], sprite)
        for sprite in sprites if len(pairs) < len(sprites) else ():
            if sprite.clear and sprite not in pairs.values():
                self._assign_unmatched(sprite)
        if flashing:
            for track in self._tracks.values():
                track.flashing = track.edible

    def _pairing_costs(self, names: Sequence[str], sprites: Sequence[Sprite]) -> list[Pairing]:
        possible = []
        for rank, name in enumerate(names):
            track = self._tracks[name]
            if track.unseen and not (track.eaten and track.since_change < _AFTERGLOW):
                for place, sprite in enumerate(sprites):
                    if (track.edible or sprite.clear) and self._within_reach(track, sprite):
                        possible.append((0.0, place, rank))
        if (
            len({place for _, place, _ in possible})
            == len({rank for _, _, rank in possible})
            == len(possible)
        ):
            return possible  # with no rivals, costs decide nothing
        return [(self._pairing_cost(names[rank], sprites[place]), place, rank) for _, place, rank in possible]

    def _pairing_cost(self, name: str, sprite: Sprite) -> float:
        track = self._tracks[name]
        expected = self._estimate(name, track)
        miss = separation(self._maze, expected.x, expected.y, sprite.x, sprite.y)
        # Ghosts take turns, so of two in one place this is the one seen longer ago.
        return miss - 0.3 * track.unseen + (0 if track.edible else 8)

    def _assign_unmatched(self, sprite: Sprite) -> None:
        """A blue sprite that no ghost could have reached is one that was lost, or has never been seen."""
        lost = [track for track in self._tracks.values() if track.unseen > _LONGEST_FLICKER // 2]
        if lost:
            self._observe_edible(max(lost, key=lambda track: track.unseen), sprite)
        elif unnamed := [name for name in facts.GHOST_STARTS if name not in self._tracks]:
            self._observe_edible(self._add(unnamed[-1], sprite), sprite)

    def _observe_edible(self, track: GhostTrack, sprite: Sprite) -> None:
        track.become(edible=True)
        self._observe(track, sprite)
