"""Gymnasium on the simulator: many games that step in one compiled call, and one game alone."""

from typing import Any, SupportsInt

import gymnasium
import numpy as np
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from mspacbot.compiled import kernel
from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.errors import BadInput
from mspacbot.game.observation import SIZE, Observation, observe
from mspacbot.game.play import begin_game, step
from mspacbot.game.setup import setup_of
from mspacbot.game.sightings import Sightings, edible_frames_of, list_food, no_sightings, sight_movers
from mspacbot.game.simulator import PHASES
from mspacbot.game.state import GAME_OVER, MOST_FOOD, PLAYING, STATE, Records
from mspacbot.gym.environment import INFO_KEYS
from mspacbot.loop import Limits
from mspacbot.maze.tables import Tables, tables_of
from mspacbot.model import Stick

Numbers = NDArray[np.int64]
Flags = NDArray[np.bool_]

_DIRECTIONS = np.array([Stick(action).direction for action in range(len(Stick))])
_PHASE_NAMES = np.array([phase.value for phase in PHASES], object)
_GOES_ON = -1  # in place of a seed
_NEVER = 2**31 - 1


@kernel
def _step_all(
    states: Records,
    setups: Records,
    mazes: tuple[Tables, ...],
    rows: Sightings,
    ways: Numbers,
    starts: Numbers,
    figures: tuple[int, ...],
) -> tuple[Observation, Numbers]:
    """Step each game, or begin it anew with the seed and level in `starts`.

    Returns the observations, and rows of rewards, ends, cuts, scores, lives, levels, phases and frames.
    """
    setup, (frameskip, most_frames, stall_frames, width, height) = setups[0], figures
    observations, table = np.empty((len(states), SIZE), np.float32), np.empty((8, len(states)), np.int64)
    dots, pills = np.empty(MOST_FOOD, np.int64), np.empty(MOST_FOOD, np.int64)
    for index, state in enumerate(states):
        if starts[0, index] != _GOES_ON:
            begin_game(states, index, setups, starts[0, index], starts[1, index])
            state.phase = PLAYING
        score, frame = state.score, state.frame
        for _ in range(min(frameskip, most_frames - frame) if starts[0, index] == _GOES_ON else 0):
            step(state, setup, ways[index])
        maze, over = setup.mazes[state.figures.maze], state.phase == GAME_OVER
        sight_movers(state, setup, rows)
        dot_count, pill_count = list_food(state, maze, dots, pills)
        counts = width, height, edible_frames_of(state), state.lives + 0, state.level + 0
        food = dots[:dot_count], pills[:pill_count]
        observe(rows, food[0], food[1], maze.points, mazes[state.figures.maze], counts, observations[index])
        cut = state.frame >= most_frames or state.played - state.scored_at >= stall_frames
        cut |= starts[2, index] < state.level
        table[0, index], table[1, index], table[2, index] = state.score - score, over, cut and not over
        table[3, index], table[4, index], table[5, index] = state.score, state.lives, state.level
        table[6, index], table[7, index] = state.phase, state.frame - frame
    return observations, table


class SimulatedVectorEnv(gymnasium.vector.VectorEnv[Observation, NDArray[Any], NDArray[Any]]):
    """As is usual in Gymnasium, a game that has ended begins anew at the next step, whatever its action."""

    metadata = {"autoreset_mode": gymnasium.vector.AutoresetMode.NEXT_STEP}  # noqa: RUF012  as Gymnasium declares it

    def __init__(self, num_envs: int, settings: ConnectionSettings, limits: Limits, frameskip: int) -> None:
        edition = settings.game
        self.num_envs, self._levels = num_envs, settings.levels
        self.single_action_space = gymnasium.spaces.Discrete(len(Stick))
        self.single_observation_space = gymnasium.spaces.Box(-1, 1, (SIZE,), np.float32)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        mazes = tuple(tables_of(edition.board(number).maze) for number in range(4))
        self._fixed = np.zeros(num_envs, STATE), setup_of(edition), mazes, no_sightings()
        self._figures = int(frameskip), int(limits.frames or _NEVER), limits.stall or _NEVER, *edition.size
        self._starts = np.full((3, num_envs), _GOES_ON)  # each game's seed, first level and last level
        self._ended: Flags | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """With a seed, the games have that seed and the following ones."""
        super().reset(seed=seed)
        self._ended = np.ones(self.num_envs, bool)
        seeds = None if seed is None else (seed + np.arange(self.num_envs)) % 2**31
        observations, *_, info = self._step(np.zeros(self.num_envs, np.int64), self._ended, seeds)
        return observations, info

    def step(self, actions: NDArray[Any]) -> tuple[Observation, NDArray[Any], Flags, Flags, dict[str, Any]]:
        if self._ended is None:
            raise gymnasium.error.ResetNeeded("No game is on. Call reset() first.")
        actions = np.asarray(actions)
        is_whole = actions.shape == (self.num_envs,) and actions.dtype.kind in "iu"
        if not (is_whole and actions.min() >= 0 and actions.max() < len(Stick)):
            raise BadInput(f"The actions are {actions!r:.60}; give each game a whole number from 0 to 4.")
        return self._step(_DIRECTIONS[actions], self._ended, None)

    def _step(
        self, ways: Numbers, begin: Flags, seeds: Numbers | None
    ) -> tuple[Observation, NDArray[Any], Flags, Flags, dict[str, Any]]:
        self._starts[0] = _GOES_ON
        if count := np.count_nonzero(begin):
            seeds = self.np_random.integers(2**31, size=count) if seeds is None else seeds
            levels = [self._levels.of(seed) for seed in seeds.tolist()]
            self._starts[:, begin] = seeds, levels, levels if self._levels.are_trials else [_NEVER] * count
        observations, table = _step_all(*self._fixed, ways, self._starts, self._figures)
        rewards, over, cut, score, lives, level, phase, elapsed = table
        self._ended, every = over + cut > 0, np.ones(self.num_envs, bool)
        info = dict(zip(INFO_KEYS, (_PHASE_NAMES[phase], score, lives, level, elapsed), strict=True))
        masks = {f"_{name}": every for name in info}  # They tell Gymnasium that every game has each key.
        return observations, rewards.astype(float), over > 0, cut > 0, info | masks


class SimulatedEnv(gymnasium.Env[Observation, SupportsInt]):
    """One simulated game."""

    def __init__(self, settings: ConnectionSettings, limits: Limits, frameskip: int) -> None:
        self._games, self._is_on = SimulatedVectorEnv(1, settings, limits, frameskip), False
        self.action_space = self._games.single_action_space
        self.observation_space = self._games.single_observation_space

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        seed = int(self.np_random.integers(2**31)) if seed is None else seed
        observations, info = self._games.reset(seed=seed)
        self._is_on = True
        return observations[0], _first(info)

    def step(self, action: SupportsInt) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not self._is_on:
            raise gymnasium.error.ResetNeeded("No game is on. Call reset() first.")
        observations, rewards, over, cut, info = self._games.step(np.array([int(action)]))
        self._is_on = not (over[0] or cut[0])
        return observations[0], rewards.item(), over.item(), cut.item(), _first(info)


def _first(info: dict[str, Any]) -> dict[str, Any]:
    return {name: values.item() for name, values in info.items() if not name.startswith("_")}
