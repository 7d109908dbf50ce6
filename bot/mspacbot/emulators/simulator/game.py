"""A simulated game, life by life and level by level."""

import math
import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from mspacbot.agents.lookahead.ghost_aims import corners_of, model_table
from mspacbot.agents.lookahead.records import AIMS, Records
from mspacbot.editions import find_edition
from mspacbot.editions.edition import Edition, GhostModel, Speeds
from mspacbot.emulators.levels import Levels
from mspacbot.emulators.simulator import records
from mspacbot.emulators.simulator.play import Level, begin_life
from mspacbot.maze import LEFT, RIGHT, measuring
from mspacbot.maze.tables import Tables, tables_of
from mspacbot.model import Board

_LIVES, _CALM_DECISION_STEPS = 3, 7
# Each game varies these a little, so that rules cannot lean on the simulator's quirks.
_SPEED_SPREAD, _CHANCE_SPREAD = 0.03, 1.4
_REVERSAL_FRAMES, _UNSEEN_STEPS = (1, 3), (1, 4)
_CHANCES = ("leave_chase_chance", "start_chase_chance", "new_corner_chance", "random_turn_chance")


class _Maze(NamedTuple):
    board: Board
    tables: Tables
    corners: Records
    start: int
    door: list[int]
    fruit_entry: list[int]


@cache
def _maze(name: str, number: int) -> _Maze:
    edition = find_edition(name)
    board = edition.board(number)
    maze, tables = board.maze, tables_of(board.maze)
    tunnel = min(range(len(maze.points)), key=lambda node: maze.points[node][0])
    return _Maze(
        board=board,
        tables=tables,
        corners=corners_of(edition, maze),
        start=int(tables.arriving[maze.node_at(*edition.schedule.start), LEFT]),
        door=tables.leaving[maze.node_at(*edition.pen_door), [LEFT, RIGHT]].tolist(),
        fruit_entry=tables.leaving[tunnel, [LEFT, RIGHT]].tolist(),
    )


def _with_varied_timing(edition: Edition, rng: random.Random) -> Edition:
    """As another release of the game might have it. The agent is told, since in real play it learns them."""
    hers, theirs = (rng.uniform(1 - _SPEED_SPREAD, 1 + _SPEED_SPREAD) for _ in range(2))
    tunnels_stay_slow = rng.random() < 0.5

    @cache
    def speeds(level: int) -> Speeds:
        usual = edition.speeds(level)
        return usual._replace(
            average=hers * usual.average,
            clear=hers * usual.clear,
            frightening=hers * usual.frightening,
            edible=theirs * usual.edible,
        )

    def ghost_models(level: int) -> dict[str, GhostModel]:
        in_tunnels = edition.ghost_models(1 if tunnels_stay_slow else level)
        return {
            name: model._replace(speed=theirs * model.speed, tunnel_pace=in_tunnels[name].tunnel_pace)
            for name, model in edition.ghost_models(level).items()
        }

    return replace(edition, speeds=speeds, ghost_models=ghost_models)


class Life(NamedTuple):
    """What is played from one start until she is caught or the maze is cleared."""

    level: Level
    tables: Tables
    board: Board
    number: int
    prize: int
    edition: Edition


class SimulatedGame:
    """The seed alone decides it. `frames` cuts it off, and so do `stall` frames without a point."""

    def __init__(
        self, edition: Edition, seed: int, frames: int | None, stall: int | None, levels: Levels
    ) -> None:
        self._rng = random.Random(seed)
        self._edition = _with_varied_timing(edition, self._rng)
        self._games, self._positions = np.zeros(1, records.GAME), np.zeros(1, measuring.POSITION)
        self.state, self.position = self._games[0], self._positions[0]
        self.level = self.first_level = levels.of(seed)
        self.deaths, self.end, self._is_trial = 0, records.RUNNING, levels.are_trials
        self.shares_eaten = 0.0
        rng, state, schedule = self._rng, self.state, edition.schedule
        self._chances = [_CHANCE_SPREAD ** rng.uniform(-1, 1) for _ in _CHANCES]
        state["reversal_frames"] = rng.uniform(*_REVERSAL_FRAMES)
        state["unseen_steps"] = rng.randint(*_UNSEEN_STEPS) if edition.ghosts_flicker else 1
        state["catch_steps"] = schedule.catch_steps + rng.randint(0, 1)
        state["decision_steps"] = schedule.decision_steps[seed % len(schedule.decision_steps)]
        state["calm_decision_steps"] = _CALM_DECISION_STEPS
        state["last_frame"], state["stall_frames"] = frames or math.inf, stall or math.inf
        for name in ("eyes_speed", "ghost_pause", "pen_frames", "fruit_frames", "fruit_dots"):
            state[name] = getattr(schedule, name)
        self.position["lives"] = _LIVES - 1

    def _begin_level(self) -> Life:
        edition, state = self._edition, self.state
        maze, speeds = _maze(edition.name, edition.schedule.maze_of(self.level)), edition.speeds(self.level)
        nodes, is_pill, prizes = maze.board.food_nodes, maze.board.is_pill, edition.prize_points
        prize = (
            self.level - 1 if self.level <= len(prizes) else self._rng.choice(edition.schedule.late_prizes)
        )
        state["speed"], state["frightening_speed"] = speeds.clear, speeds.frightening
        state["edible_speed"], state["fruit_points"] = speeds.edible, prizes[prize]
        state["dot_frames"], state["corner_gain"] = speeds.dot_frames, speeds.corner_gain
        state["door"], state["fruit_entry"] = maze.door, maze.fruit_entry
        state["dots"], state["pills"] = len(nodes) - is_pill.sum(), is_pill.sum()
        state["eaten"] = state["fruits"] = self.position["hunger"] = 0
        self.position["pill_frames"], self.position["speed"] = (
            edition.edible_frames(self.level),
            speeds.average,
        )
        models, food_at = model_table(edition, self.level), np.zeros(len(maze.tables.distance), np.int8)
        for name, factor in zip(_CHANCES, self._chances, strict=True):
            models[name] *= factor
        for name in ("random_turn_chance", "aim_error"):
            models[name] *= edition.schedule.own_randomness
        food_at[nodes] = 1 + is_pill
        level = Level(
            games=self._games,
            positions=self._positions,
            seen=np.zeros(4, measuring.GHOST),
            movers=np.zeros(len(models), records.MOVER),
            dots=nodes[~is_pill],
            pills=nodes[is_pill],
            food_at=food_at,
            models=models,
            corners=maze.corners,
            odds=np.zeros((4, AIMS), np.float32),
        )
        return Life(level, maze.tables, maze.board, self.level, prize, edition)

    def play(self, play_life: Callable[[Life], int]) -> Iterator[None]:
        """Have each life played by `play_life`, which returns how it ended. Yields after each."""
        schedule, life = self._edition.schedule, self._begin_level()
        while self.end == records.RUNNING:
            self.state["frame"] += schedule.ready_frames
            start = _maze(self._edition.name, life.board.number).start
            begin_life(
                life.level,
                life.tables,
                start,
                np.array(schedule.release_frames, float),
                self._rng.getrandbits(32),
            )
            ended = play_life(life)
            self.shares_eaten = self.level - self.first_level + self.state["eaten"] / len(life.board.food)
            if ended == records.CLEARED:
                self.level += 1
                self.state["frame"] += schedule.level_pause
                life, self.end = self._begin_level(), ended if self._is_trial else records.RUNNING
            elif ended == records.CAUGHT:
                self.deaths += 1
                self.state["frame"] += schedule.death_pause
                self.end = records.RUNNING if self.position["lives"] else ended
                self.position["lives"] -= 1
            else:
                self.end = ended
            yield
