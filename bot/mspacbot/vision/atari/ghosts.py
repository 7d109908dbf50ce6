"""Follow the Atari's ghosts, which are not drawn in every frame, and track their edible time."""

from collections.abc import Sequence

from mspacbot.editions.atari import facts
from mspacbot.maze import Maze
from mspacbot.model import EDIBLE_KINDS, Sprite, SpriteKind
from mspacbot.vision.atari.layout import PEN
from mspacbot.vision.tracking.ghosts import Extrapolation, GhostTrack, GhostTracker, Pairing, Pen
from mspacbot.vision.tracking.tracks import Track, separation

_FLICKER_FRAMES = 12  # Flicker hides a ghost for this long at most.
_AFTERGLOW_FRAMES = 4  # Phosphor or blending may show a ghost's old look for this long.
_FORGET_FRAMES = 90  # A ghost that is unseen for longer is not in this game.
_PEN = Pen(facts.PEN_DOOR, *PEN)
_EXTRAPOLATION = Extrapolation(after=1, at_most=_FLICKER_FRAMES, in_pen=4)
_GHOST, _EYES = SpriteKind.GHOST, SpriteKind.EYES  # Python 3.11 is slow to look up an enum's member.


class FlickeringGhosts(GhostTracker):
    def __init__(self, maze: Maze) -> None:
        super().__init__(maze, _PEN, _EXTRAPOLATION)
        self._since_blue = _FORGET_FRAMES
        self._clock = self._frightened_at = 0

    def send_home(self) -> None:
        """Put the ghosts where a life begins, including those that flicker has not yet shown there."""
        names = self._tracks if self._clock > _FLICKER_FRAMES else ()
        starts = {name: facts.GHOST_STARTS[name] for name in names}
        self._tracks = {
            name: GhostTrack(x, y, self._door, _PEN.holds(x, y)) for name, (x, y) in starts.items()
        }
        self.edible_frames = 0

    def make_edible(self, frames: int) -> None:
        self.edible_frames, self._since_blue, self._frightened_at = frames, 0, self._clock
        for track in self._tracks.values():
            if not track.eaten or track.in_pen:
                track.take_kind(SpriteKind.EDIBLE)
                track.reverse_heading(self._maze)

    def frames_since_any_seen(self) -> int:
        return min((track.unseen for track in self._tracks.values()), default=self._clock)

    def update(self, sprites: list[Sprite], elapsed: int, frames_of_play: int, edible_time: int) -> None:
        self._begin_frame(elapsed, frames_of_play)
        self._clock += elapsed
        self._since_blue += elapsed
        for sprite in sprites:
            if sprite.kind is _GHOST or sprite.kind is _EYES:
                self._see_colour(sprite, eyes=sprite.kind is _EYES)
        if blues := [sprite for sprite in sprites if sprite.kind in EDIBLE_KINDS]:
            self._see_blues(blues, edible_time)
        if self.edible_frames:
            self.edible_frames = max(self.edible_frames - frames_of_play, 1)
            if self.edible_frames == 1 and self._since_blue > _AFTERGLOW_FRAMES:
                self._end_edible_time()
        if frames_of_play:
            for name, track in tuple(self._tracks.items()):
                if track.frames_extrapolated > _FORGET_FRAMES:
                    del self._tracks[name]

    def _speed(self, name: str, track: GhostTrack) -> float:
        if track.eaten:
            return facts.EYES_SPEED
        return facts.EDIBLE_SPEED if track.edible else facts.GHOST_SPEEDS[name]

    def _within_reach(self, track: Track, sprite: Sprite) -> bool:
        return separation(self._maze, track, sprite) <= 5 + 1.3 * track.unseen

    def _observe(self, track: GhostTrack, sprite: Sprite) -> None:
        if not track.in_pen:
            track.drift = (0, 0)
        elif track.frames_extrapolated > 1 or sprite.x != track.x or sprite.y != track.y:
            frames = max(track.frames_extrapolated, 2)  # Sprites move in every second frame.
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
            return  # A better match for this colour came first.
        elif eyes and not (track.edible or track.eaten or sprite.clear):
            return
        elif track.edible or track.eaten:
            if track.edible and track.since_change < _AFTERGLOW_FRAMES:
                return
            track = self._identify(sprite, track)
        if not (sprite.clear or self._within_reach(track, sprite) or track.unseen > _FLICKER_FRAMES):
            return
        self._observe(track, sprite)
        if eyes:
            track.become(eaten=True)
        elif track.edible and (sprite.clear or self.edible_frames < facts.FLASHING_FRAMES):
            track.become()
            if not track.in_pen:
                self._end_edible_time()
        elif track.eaten and (sprite.clear or track.in_pen) and track.since_change > _AFTERGLOW_FRAMES:
            track.become()

    def _identify(self, sprite: Sprite, track: GhostTrack) -> GhostTrack:
        """Return the track that this colour belongs to. While edible, it may have had another's name."""
        if separation(self._maze, track, sprite) > 3:
            for name, other in self._tracks.items():
                mistakable = other.edible or other.since_change < 40
                nearer = separation(self._maze, other, sprite) + 2 < separation(self._maze, track, sprite)
                if mistakable and nearer and other.unseen and self._within_reach(other, sprite):
                    self._swap_names(name, sprite.colour)
                    track = other
        return track

    def _see_blues(self, sprites: list[Sprite], edible_time: int) -> None:
        if not self.edible_frames:
            # Two blended ghosts can pass for a faint white one, so it takes a clear one to tell of a pill.
            recovered = any(track.since_change < _AFTERGLOW_FRAMES for track in self._tracks.values())
            if recovered or not any(sprite.clear for sprite in sprites):
                return
            self.make_edible(edible_time)
        self._since_blue = 0
        # For some frames after a pill, a blend of a ghost's two colours may look white.
        settled = self._clock - self._frightened_at > _AFTERGLOW_FRAMES or self._clock <= _AFTERGLOW_FRAMES
        flashing = settled and any(each.kind is SpriteKind.FLASHING and each.clear for each in sprites)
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
            if track.unseen and not (track.eaten and track.since_change < _AFTERGLOW_FRAMES):
                for place, sprite in enumerate(sprites):
                    if (track.edible or sprite.clear) and self._within_reach(track, sprite):
                        possible.append((0.0, place, rank))
        places, ranks = {place for _, place, _ in possible}, {rank for _, _, rank in possible}
        if len(places) == len(ranks) == len(possible):
            return possible  # No two pairs compete, so their costs, which are slow to find, decide nothing.
        return [(self._pairing_cost(names[rank], sprites[place]), place, rank) for _, place, rank in possible]

    def _pairing_cost(self, name: str, sprite: Sprite) -> float:
        track = self._tracks[name]
        miss = separation(self._maze, self._estimate(name, track), sprite)
        # Ghosts take turns, so of two in one place this is the one seen longer ago.
        return miss - 0.3 * track.unseen + (0 if track.edible else 8)

    def _assign_unmatched(self, sprite: Sprite) -> None:
        """Give a blue sprite that no ghost could have reached to a ghost that was lost, or never seen."""
        lost = [track for track in self._tracks.values() if track.unseen > _FLICKER_FRAMES // 2]
        if lost:
            self._observe_edible(max(lost, key=lambda track: track.unseen), sprite)
        elif unnamed := [name for name in facts.GHOST_STARTS if name not in self._tracks]:
            self._observe_edible(self._add(unnamed[-1], sprite), sprite)

    def _observe_edible(self, track: GhostTrack, sprite: Sprite) -> None:
        track.become(edible=True)
        self._observe(track, sprite)
