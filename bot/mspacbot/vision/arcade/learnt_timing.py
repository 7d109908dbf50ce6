"""Learn the game's speeds and edible times from its pictures, starting from the table in `facts`.

They differ in the speed-up set and at the hard setting, and the screen tells no level after the seventh.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from mspacbot.editions.arcade import EDITION, facts
from mspacbot.editions.edition import Edition, GhostModel, Speeds
from mspacbot.model import EDIBLE_KINDS, FIRST_GHOST_POINTS, Sprite, SpriteKind, World
from mspacbot.vision.arcade.speed_meter import Sighting, SpeedMeter, StretchTimer
from mspacbot.vision.tracking.ghosts import Pen

PEN = Pen(facts.PEN_DOOR, *facts.PEN)
_NO_TUNNEL = range(48, 176)  # No tunnel slows a ghost whose x is in this range.
_RED_IS_STEADY = 130  # With more dots left, the red ghost has not sped up on any level.
_TURNING_BLUE = 10  # Every ghost shows a pill within this many frames.
_SAME_TIME = 29  # Edible times are whole seconds, so two within this many frames are the same.
_SAME_PACE = 0.06


class _EdibleTimer:
    """Times a pill, from the jump in the score until a ghost that she has not eaten recovers."""

    def __init__(self, world: World) -> None:
        self._frames = self._blue_until = self._meals = self._frozen_frames = 0
        self._eaten_before, self._score = sum(ghost.eaten for ghost in world.ghosts), world.score

    def see(self, sprites: Sequence[Sprite], world: World, elapsed: int) -> int | None:
        """Return the edible time, once it is known."""
        self._meals += world.score - self._score >= FIRST_GHOST_POINTS
        self._score = world.score
        if world.frozen_frames:
            self._frozen_frames += elapsed
        else:
            self._frames += elapsed
        kinds = Counter(sprite.kind for sprite in sprites)
        if any(kinds[kind] for kind in EDIBLE_KINDS):
            self._blue_until = self._frames
        elif kinds[SpriteKind.GHOST] > self._eaten_before + self._meals and self._frames >= _TURNING_BLUE:
            # The game's clock stops for each ghost eaten, so a pause that was not seen would count as play.
            unseen_pause = abs(self._meals * facts.GHOST_PAUSE_FRAMES - self._frozen_frames)
            if max(unseen_pause, self._frames - self._blue_until) <= _SAME_TIME:
                return self._blue_until
        return None


class LearntTiming:
    def __init__(self) -> None:
        self.edition: Edition = EDITION
        """The edition, with what has been learnt. Each change replaces it with a new object."""
        self._her, self._ghosts = SpeedMeter(facts.speeds(1).dot_frames), SpeedMeter()
        self._stretches: defaultdict[str, StretchTimer] = defaultdict(StretchTimer)
        self._edible_frames: dict[int, int] = {}
        self._edible_timer: _EdibleTimer | None = None
        self._timed_tunnels: dict[bool, deque[float]] = {}
        self._tunnel_paces: dict[bool, float] = {}
        """A ghost's share of its speed in a tunnel. The key is whether the table slows it on that level."""
        self._frame, self._level, self._pill_frames_left = 0, 1, 0

    def begin_life(self) -> None:
        self._stretches.clear()
        self._edible_timer, self._pill_frames_left = None, 0

    def notice_pill(self, world: World) -> None:
        self._edible_timer = _EdibleTimer(world)
        self._pill_frames_left = self.edition.edible_frames(self._level) + _SAME_TIME

    def time_tunnel(self, pace: float) -> None:
        """Take a ghost's pace through a tunnel, as a share of its speed.

        The fastest of the last three counts, since to think the ghosts too slow would cost her life.
        """
        table = facts.ghost_models(self._level)["red"].tunnel_pace
        paces = self._timed_tunnels.setdefault(table < 1, deque([table], 3))
        paces.append(min(pace, 1))
        if abs(max(paces) - self._tunnel_paces.get(table < 1, table)) > _SAME_PACE:
            self._tunnel_paces[table < 1] = max(paces)
            self.edition = self._adapted()

    def see(self, sprites: Sequence[Sprite], world: World, elapsed: int) -> None:
        """Learn from one picture's sprites. `world` is what was made of them."""
        if world.level != self._level:
            self._level = world.level
            self._her.forget()
            self._ghosts.forget()
        self._frame += elapsed
        frames_of_play = 0 if world.frozen_frames else elapsed
        self._pill_frames_left = max(self._pill_frames_left - frames_of_play, 0)
        changed = self._time_pill(sprites, world, elapsed)
        for sprite in sprites:
            changed |= self._time_sprite(sprite, world, elapsed)
        if changed:
            self.edition = self._adapted()

    def _time_pill(self, sprites: Sequence[Sprite], world: World, elapsed: int) -> bool:
        if not self._edible_timer or (timed := self._edible_timer.see(sprites, world, elapsed)) is None:
            return False
        self._edible_timer, table = None, facts.edible_frames(self._level)
        frames = table if abs(timed - table) <= _SAME_TIME else timed
        if changed := abs(frames - self.edition.edible_frames(self._level)) > _SAME_TIME:
            self._edible_frames[self._level] = frames
        return changed

    def _time_sprite(self, sprite: Sprite, world: World, elapsed: int) -> bool:
        # A pill makes her faster for all its time, even when no ghost is left to eat.
        if sprite.kind is SpriteKind.PACMAN and not (world.edible_frames or self._pill_frames_left):
            meter, score, speed = self._her, world.score, facts.speeds(world.level).clear
        elif sprite.kind is SpriteKind.GHOST and _keeps_its_speed(sprite, world):
            meter, score, speed = self._ghosts, 0, facts.ghost_models(world.level)[sprite.colour].speed
        else:
            return False
        stretch = self._stretches[sprite.colour].see(
            Sighting(sprite.x, sprite.y, self._frame, score), elapsed
        )
        return stretch is not None and meter.add(stretch, speed * facts.STEP_PIXELS)

    def _adapted(self) -> Edition:
        return replace(
            EDITION,
            speeds=partial(_speeds, self._her.factor, self._her.dot_frames, self._ghosts.factor),
            ghost_models=partial(_ghost_models, self._ghosts.factor, tuple(self._tunnel_paces.items())),
            edible_frames=partial(_edible_frames, dict(self._edible_frames)),
        )


@lru_cache
def _speeds(her_factor: float, dot_frames: float, ghost_factor: float, level: int) -> Speeds:
    table = facts.speeds(level)
    return table._replace(
        average=table.average * her_factor,
        clear=table.clear * her_factor,
        dot_frames=dot_frames,
        edible=table.edible * ghost_factor,
        frightening=table.frightening * her_factor,
    )


@lru_cache
def _ghost_models(
    factor: float, tunnel_paces: tuple[tuple[bool, float], ...], level: int
) -> Mapping[str, GhostModel]:
    return {
        name: model._replace(
            speed=model.speed * factor,
            tunnel_pace=dict(tunnel_paces).get(model.tunnel_pace < 1, model.tunnel_pace),
        )
        for name, model in facts.ghost_models(level).items()
    }


def _edible_frames(timed: Mapping[int, int], level: int) -> int:
    """Return a level's edible time. If the last level's was under the table's, guess the shorter one."""
    table = facts.edible_frames(level)
    if level - 1 in timed and timed[level - 1] < facts.edible_frames(level - 1):
        table = min(table, timed[level - 1])
    return timed.get(level, table)


def _keeps_its_speed(ghost: Sprite, world: World) -> bool:
    in_pen = PEN.holds(ghost.x, ghost.y)
    may_hurry = ghost.colour == "red" and len(world.dots) < _RED_IS_STEADY
    return int(ghost.x) in _NO_TUNNEL and not (in_pen or may_hurry)
