"""The game's speeds and edible times: the table's, until the pictures show others.

They differ in the speed-up set and with the hard switch, and the fruit row tells no level after the seventh.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from mspacbot.editions.arcade import EDITION, facts
from mspacbot.editions.edition import Edition, GhostModel, Speeds
from mspacbot.model import FIRST_GHOST_POINTS, Sprite, SpriteKind, World
from mspacbot.vision.arcade.speed_meter import Sighting, SpeedMeter, StretchTimer

_NO_TUNNEL = range(48, 176)  # pixels across, within which no tunnel slows a ghost
_RED_IS_STEADY = 130  # dots left, above which the red ghost has not sped up on any level
_TURNING_BLUE = 10  # frames from a pill until every ghost shows it
_SAME_TIME = 29  # frames: edible times are whole seconds
_SAME_PACE = 0.06
_BLUE = (SpriteKind.EDIBLE, SpriteKind.FLASHING)


class _EdibleTimer:
    """Times a pill, from the score's jump until a ghost that she has not eaten is itself again."""

    def __init__(self, world: World) -> None:
        self._frames = self._blue_until = self._meals = self._frozen_frames = 0
        self._eaten_before, self._score = sum(ghost.eaten for ghost in world.ghosts), world.score

    def see(self, sprites: Sequence[Sprite], world: World, elapsed: int) -> int | None:
        """The edible time, once it is known."""
        self._meals += world.score - self._score >= FIRST_GHOST_POINTS
        self._score = world.score
        if world.frozen_frames:
            self._frozen_frames += elapsed
        else:
            self._frames += elapsed
        looks = Counter(sprite.look for sprite in sprites)
        if any(looks[look] for look in _BLUE):
            self._blue_until = self._frames
        elif looks[SpriteKind.GHOST] > self._eaten_before + self._meals and self._frames >= _TURNING_BLUE:
            # The game's clock stops for each ghost eaten, so a pause that was not seen would count as play.
            unseen_pause = abs(self._meals * facts.GHOST_PAUSE_FRAMES - self._frozen_frames)
            if max(unseen_pause, self._frames - self._blue_until) <= _SAME_TIME:
                return self._blue_until
        return None


class LearntTiming:
    def __init__(self) -> None:
        self.edition: Edition = EDITION
        """With what has been learnt. It is another object after each change."""
        self._her, self._ghosts = SpeedMeter(facts.speeds(1).dot_frames), SpeedMeter()
        self._stretches: defaultdict[str, StretchTimer] = defaultdict(StretchTimer)
        self._edible_frames: dict[int, int] = {}
        self._edible_timer: _EdibleTimer | None = None
        self._timed_tunnels: dict[bool, float] = {}
        self._tunnel_paces: dict[bool, float] = {}
        """The ghosts' share of their speed, as timed and as believed, by whether the table slows them."""
        self._frame, self._level, self._energised_frames = 0, 1, 0

    def begin_life(self) -> None:
        self._stretches.clear()
        self._edible_timer, self._energised_frames = None, 0

    def notice_pill(self, world: World) -> None:
        self._edible_timer = _EdibleTimer(world)
        self._energised_frames = self.edition.edible_frames(self._level) + _SAME_TIME

    def time_tunnel(self, pace: float) -> None:
        """Take a ghost's pace through a tunnel, as a share of its speed."""
        table = facts.ghost_models(self._level)["red"].tunnel_pace
        timed = self._timed_tunnels[table < 1] = (self._timed_tunnels.get(table < 1, pace) + pace) / 2
        if abs(timed - self._tunnel_paces.get(table < 1, table)) > _SAME_PACE:
            self._tunnel_paces[table < 1] = min(timed, 1)
            self.edition = self._adapted()

    def see(self, sprites: Sequence[Sprite], world: World, elapsed: int) -> None:
        """Learn from one picture's sprites. `world` is what was made of them."""
        if world.level != self._level:
            self._level = world.level
            self._her.forget()
            self._ghosts.forget()
        self._frame += elapsed
        frames_of_play = 0 if world.frozen_frames else elapsed
        self._energised_frames = max(self._energised_frames - frames_of_play, 0)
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
        if sprite.look is SpriteKind.PACMAN and not (world.edible_frames or self._energised_frames):
            meter, score, speed = self._her, world.score, facts.speeds(world.level).clear
        elif sprite.look is SpriteKind.GHOST and _keeps_its_speed(sprite, world):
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
    """Where the table was too long on the level before, the shorter time is the safer guess."""
    table = facts.edible_frames(level)
    if level - 1 in timed and timed[level - 1] < facts.edible_frames(level - 1):
        table = min(table, timed[level - 1])
    return timed.get(level, table)


def _keeps_its_speed(ghost: Sprite, world: World) -> bool:
    left, top, right, bottom = facts.PEN
    in_pen = left < ghost.x < right and top < ghost.y < bottom
    may_hurry = ghost.colour == "red" and len(world.dots) < _RED_IS_STEADY
    return int(ghost.x) in _NO_TUNNEL and not (in_pen or may_hurry)
