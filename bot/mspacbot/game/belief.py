"""The bot's best guess of the game's whole state, which it makes from Worlds and from its own keys."""

from collections import deque
from collections.abc import Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from mspacbot.compiled import kernel
from mspacbot.editions.edition import Edition
from mspacbot.errors import BadInput
from mspacbot.game.arcade import CHASE_FRAMES
from mspacbot.game.placing import EVIDENCE, correct
from mspacbot.game.play import begin_game, begin_life, hold_up, step
from mspacbot.game.setup import level_row, setup_of
from mspacbot.game.sightings import sightings_in
from mspacbot.game.simulator import PHASES, Simulator
from mspacbot.game.state import (
    CYAN,
    FRUIT,
    GHOST_EATEN,
    HER,
    LIFE_LOST,
    ORANGE,
    PLAYING,
    STATE,
    Records,
    reseed,
)
from mspacbot.maze import NOWHERE
from mspacbot.model import Phase, World
from mspacbot.options import MAX_DELAY

Keys = NDArray[np.int64]

_KEYS_KEPT = MAX_DELAY + 40
_LONGEST_GAP = 30  # After a longer gap between pictures, in frames, the state is made anew.
_LAGS = 6  # This many lags are tried, around the one that the delay implies.
_TRIAL_FRAMES = 12
_LAG_FADING = 0.99
_USUAL_TURNS = 60  # The four ghosts choose about this many turns while a wrong one is remembered.
_MISREAD_TURNS = 12  # Misreadings alone make up to this many turns seem wrong. Any more show other rules.
_EDIBLE_SLACK = 24  # ticks


@kernel
def _play_keys(states: Records, setups: Records, keys: Keys, frames_behind: int) -> None:
    """Step a frame for each key. She plays on through a forecast death, since it may not happen."""
    state = states[0]
    hold_up(state, setups[0], HER, frames_behind)
    for key in keys:
        step(state, setups[0], key)
        if state.phase >= LIFE_LOST:
            state.phase = PLAYING


@kernel
def _begin_life(states: Records, setups: Records, after_death: bool) -> None:
    begin_life(states[0], setups[0], after_death)


@kernel
def _take_counts(states: Records, counts: tuple[int, ...], seed: int) -> None:
    state = states[0]
    state.score, state.lives, state.prize, state.phase, state.pause, edible_frames = counts
    if seed >= 0:
        reseed(state, seed)
    slack = _EDIBLE_SLACK if state.edible_ticks else 0
    if edible_frames and abs(2 * edible_frames - state.edible_ticks) > slack:
        state.edible_ticks = 2 * edible_frames


class Belief:
    """In the arcade game the state is stepped from picture to picture, and corrected from each.

    That keeps track of its hidden clock and counters. On the Atari it is made from the last World on demand.
    """

    def __init__(self) -> None:
        self._states, self._evidence = np.zeros(1, STATE), np.zeros(1, EVIDENCE)
        self._world = World()
        self._edition: Edition | None = None
        self.keys: deque[int] = deque([NOWHERE] * _KEYS_KEPT, _KEYS_KEPT)
        """The direction that was held in each past frame. Whoever steers appends the latest."""
        self._lag_errors = np.zeros(MAX_DELAY + _LAGS + 2)
        self._trial: tuple[Records, int] | None = None  # a past state, and the frames since
        self.is_exact, self._frames_played = False, 0
        self.lag = 1
        """The frames that pass under older keys before a new one takes effect."""

    @property
    def foreseen(self) -> float:
        """Roughly the share of the chasing ghosts' latest turns that went as forecast."""
        wrong, most = float(self._evidence["wrong_turns"][0]), float(self._evidence["most_wrong_turns"][0])
        return _USUAL_TURNS / (_USUAL_TURNS + max(wrong, most - _MISREAD_TURNS))

    def take(self, game: Simulator) -> None:
        """Take a simulated game's exact state as the belief. In such a game keys land at once."""
        self._states, self._edition, self.is_exact, self.lag = game.states, game.edition, True, 0

    def see(self, world: World, edition: Edition, elapsed: int, delay: float) -> None:
        if elapsed > 1:
            self.keys.extend([self.keys[-1]] * min(elapsed - 1, _KEYS_KEPT))
        before, has_new_timing = self._world, edition is not self._edition
        self._world, self._edition = world, edition
        if edition.name != "arcade" or not (world.maze and world.phase in PHASES):
            self._frames_played += elapsed * (world.phase is Phase.PLAYING and not world.frozen_frames)
            self.lag = round(delay) + 1
            return
        states, setups = self._states, setup_of(edition)
        is_new = (before.maze, before.level) != (world.maze, world.level) or before.phase not in PHASES
        if is_new or world.phase is Phase.READY or elapsed > _LONGEST_GAP:
            self._begin(world, edition)
        elif world.phase in (Phase.PLAYING, Phase.GHOST_EATEN):
            if has_new_timing:
                maze = states["figures"]["maze"].copy()  # a port may have its mazes in another order
                states["figures"] = setups["levels"][0, level_row(world.level)]
                states["figures"]["maze"] = maze
            if before.phase is not Phase.GHOST_EATEN or world.phase is Phase.PLAYING:
                states["phase"] = PLAYING
            _play_keys(states, setups, self._last_keys(elapsed, self.lag), 0)
        self._correct(world, edition, -1)
        self._time_keys(world, setups, elapsed, round(delay) + 1)

    def _last_keys(self, count: int, ago: int) -> Keys:
        return np.fromiter(islice(self.keys, _KEYS_KEPT - count - ago, _KEYS_KEPT - ago), np.int64, count)

    def _begin(self, world: World, edition: Edition) -> None:
        """Start from a life's beginning. If that was not seen, the ghosts are taken to be chasing her."""
        states, setups = self._states, setup_of(edition)
        number = next(n for n in range(4) if edition.board(n).maze is world.maze)
        eaten = len(edition.board(number).food) - len(world.dots) - len(world.pills)
        counted = states["movers"]["pen_dots"].copy() * (states["level"] == world.level)
        begin_game(states, 0, setups, 0, world.level)
        states["figures"]["maze"], self._trial = number, None
        self._evidence["reversed_at"] = -_LONGEST_GAP
        if world.phase is Phase.READY and eaten > 8:
            states["movers"]["pen_dots"] = counted
            _begin_life(states, setups, True)
        elif world.phase is not Phase.READY and eaten > 8:
            states["mode_clock"] = states["figures"]["scatter_frames"] + CHASE_FRAMES * (eaten > 150)
            states["movers"]["pen_dots"][0, :FRUIT] = eaten
            states["movers"]["pen_dots"][0, ORANGE] -= states["figures"]["pen_dots"][0, CYAN]
        states["fruits"] = sum(eaten >= dots for dots in edition.schedule.fruit_dots)
        food_nodes = edition.board(number).food_nodes
        states["food"] = False
        states["food"][0, : len(food_nodes)] = np.isin(
            food_nodes, np.append(world.dot_nodes, world.pill_nodes)
        )

    def _correct(self, world: World, edition: Edition, seed: int) -> None:
        phase = PHASES.index(world.phase) if world.phase in PHASES else PLAYING
        phase, pause = (GHOST_EATEN, world.frozen_frames) if world.frozen_frames else (phase, 1)
        counts = world.score, world.lives, world.prize, phase, pause, world.edible_frames
        _take_counts(self._states, counts, seed)
        self._evidence["key"] = self.keys[-1 - self.lag]
        rows = sightings_in(world, edition.ghost_names)
        correct(self._states, setup_of(edition), self._evidence, rows, world.dot_nodes, world.pill_nodes)

    def _time_keys(self, world: World, setups: Records, elapsed: int, expected: int) -> None:
        """Find the lag, by replaying her last few frames with each and seeing which ends where she is."""
        lags: Sequence[int] = range(max(expected - _LAGS // 2, 0), expected + _LAGS // 2)
        if world.phase is not Phase.PLAYING or not (her := world.pacman):
            self._trial = None
        elif self._trial is None:
            self._trial = self._states.copy(), 0
        elif (frames := self._trial[1] + elapsed) < _TRIAL_FRAMES:
            self._trial = self._trial[0], frames
        else:
            errors = []
            for lag in lags if frames <= _LONGEST_GAP else ():
                states = self._trial[0].copy()
                _play_keys(states, setups, self._last_keys(frames, lag), 0)
                x, y = states["movers"][0, HER][["x", "y"]].item()
                errors.append(min(abs(x + 0.5 - her.x) + abs(y - 0.5 - her.y), 4))
            if len(set(errors)) > 1:
                self._lag_errors *= _LAG_FADING
                self._lag_errors[lags[0] : lags[-1] + 1] += np.subtract(errors, max(errors))
            self._trial = self._states.copy(), 0
        errors = self._lag_errors.tolist()
        self.lag = min(lags, key=lambda lag: errors[lag] + 2 * abs(lag - expected))

    def simulator(
        self, seed: int, *, as_key_lands: bool, frames_later: int = 0, frames_behind: int = 0
    ) -> Simulator:
        """Return a game that begins at the last picture, or when a key pressed `frames_later` from now lands.

        With `frames_behind` she first stands still for that long, as if she had been seen too far on.
        """
        world, edition = self._world, self._edition
        if edition is None or not (self.is_exact or (world.maze and world.pacman)):
            raise BadInput("There is no game to simulate: the last picture did not show her in a maze.")
        if not self.is_exact and (edition.name != "arcade" or world.phase not in PHASES):
            self._begin(world, edition)
            self._states["played"] = self._frames_played
            self._correct(world, edition, seed if isinstance(seed, int) and 0 <= seed < 2**31 else 0)
        game = Simulator.at(self._states, edition, seed)
        if as_key_lands:
            keys = np.append(self._last_keys(self.lag, 0), np.full(frames_later, self.keys[-1]))
            _play_keys(game.states, game.setups, keys, frames_behind)
        return game
