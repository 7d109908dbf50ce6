"""Fit the Atari ghosts' speeds and turning to recorded play, and test the fit on other games.

mspacbot play --emulator headless --seed 500 --games 3 --frames 50000 --record runs/fit
mspacbot play --emulator headless --seed 600 --games 1 --frames 50000 --record runs/test
python scripts/fit_ghosts.py runs/fit runs/test

It sees what the bot sees, and writes bot/mspacbot/editions/atari/ghosts.json.
"""

import argparse
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import minimize
from scipy.special import expit

from mspacbot import Bot, Phase
from mspacbot.agents.lookahead.records import HABITS
from mspacbot.agents.lookahead.watching import WANDERING, Turn, TurnWatcher, corners_of, learn
from mspacbot.consoles.recording import Recording
from mspacbot.edition import Habits
from mspacbot.editions.atari import EDITION as ATARI
from mspacbot.maze import Maze
from mspacbot.model import World
from mspacbot.replay import replay_recording
from mspacbot_calibration.jsonfile import write_json

OUTPUT = Path(__file__).parents[1] / "bot/mspacbot/editions/atari/ghosts.json"
FIRST_LEVELS = (1, 2, 4, 8)
CHANCES = (
    "leave_chase_chance",
    "start_chase_chance",
    "corner_chase_chance",
    "new_corner_chance",
    "random_turn_chance",
)
PRIOR, PRIOR_WEIGHT = np.array([-2.5, -3.5, -0.5, -3.0, -3.0]), 0.2  # log odds; level 1 has few turns
STRIDE = 20  # frames over which a speed is timed, as single steps are lost in flicker


@dataclass
class Seen:
    turns: list[tuple[Turn, Maze]] = field(default_factory=list)
    speeds: list[float] = field(default_factory=list)


def watch(folder: Path) -> dict[tuple[int, str], Seen]:
    """What each ghost did, by the first level of its band and its name."""
    seen: dict[tuple[int, str], Seen] = defaultdict(Seen)
    watchers: dict[str, TurnWatcher] = defaultdict(TurnWatcher)
    earlier = World()
    for frame, (step, _) in enumerate(replay_recording(Recording(folder), Bot("random"))):
        world = step.world
        if not (world.maze and world.pacman):
            continue
        band = max(first for first in FIRST_LEVELS if first <= world.level)
        for ghost in world.ghosts:
            turn = watchers[ghost.name].see(ghost, world, world.maze, world.pacman)
            if turn and not ghost.edible:
                seen[band, ghost.name].turns.append((turn, world.maze))
        if frame % STRIDE == 0:
            if all(
                each.phase is Phase.PLAYING and each.maze is world.maze and not each.edible_frames
                for each in (world, earlier)
            ):
                before = {ghost.name: ghost for ghost in earlier.ghosts if ghost.dangerous}
                for ghost in (ghost for ghost in world.ghosts if ghost.dangerous and ghost.name in before):
                    steps = world.maze.distance[ghost.node, before[ghost.name].node]
                    seen[band, ghost.name].speeds.append(steps / STRIDE)
            earlier = world
    return seen


def forecasts(turns: list[tuple[Turn, Maze]], habits: Habits) -> NDArray[np.float64]:
    """For each turn: the chance given to the exit taken, whether it was the favourite, and the exits."""
    record, aims, rows = np.array([tuple(habits)], HABITS)[0], WANDERING, []
    corners = corners_of(ATARI, turns[0][1])
    for turn, maze in turns:
        aims, chances = learn(aims, turn, maze, record, corners)
        rows.append((chances[turn.exit], chances.argmax() == turn.exit, np.count_nonzero(chances)))
    return np.array(rows, float)


def fit(seen: Seen) -> Habits:
    low, high = np.percentile(seen.speeds, (10, 90))
    speed = float(np.mean([speed for speed in seen.speeds if low <= speed <= high]))

    def habits(log_odds: ArrayLike) -> Habits:
        return Habits(speed, *expit(log_odds))

    def surprise(log_odds: NDArray[np.float64]) -> float:
        chances = forecasts(seen.turns, habits(log_odds))[:, 0]
        return float(PRIOR_WEIGHT * ((log_odds - PRIOR) ** 2).sum() - np.log(chances).sum())

    return habits(minimize(surprise, PRIOR, method="L-BFGS-B", options={"eps": 0.01, "ftol": 1e-4}).x)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fit", type=Path, help="a recording that reaches level 8")
    parser.add_argument("test", type=Path, help="another")
    options = parser.parse_args()
    fitting, testing = watch(options.fit), watch(options.test)
    table: dict[int, dict[str, dict[str, float]]] = {}
    print("from level  turns fitted  turns tested  exit right  by guessing  bits a turn  speed error")
    for band in FIRST_LEVELS:
        habits = {name: fit(fitting[band, name]) for name in ATARI.ghost_names}
        table[band] = {
            name: {key: round(float(getattr(each, key)), 3) for key in ("speed", *CHANCES)}
            for name, each in habits.items()
        }
        rows = np.vstack([forecasts(testing[band, name].turns, each) for name, each in habits.items()])
        error = max(abs(fit(testing[band, name]).speed / each.speed - 1) for name, each in habits.items())
        print(
            f"{band:10}{sum(len(fitting[band, name].turns) for name in habits):14}{len(rows):14}"
            f"{rows[:, 1].mean():12.1%}{(1 / rows[:, 2]).mean():13.1%}"
            f"{-np.log2(rows[:, 0]).mean():13.2f}{error:13.1%}"
        )
    write_json(OUTPUT, table)


if __name__ == "__main__":
    main()
