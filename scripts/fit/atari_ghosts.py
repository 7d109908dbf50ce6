"""Fit the chances in the Atari ghosts' model to recorded play, and test the fit on another game.

mspacbot play --emulator headless --seed 500 --games 1 --frames 60000 --record runs/fit
mspacbot play --emulator headless --seed 600 --games 1 --frames 60000 --record runs/test
python scripts/fit/atari_ghosts.py runs/fit runs/test

It sees what the bot sees. What it prints belongs in bot/mspacbot/editions/atari/ghosts.py.
"""

import argparse
from collections import defaultdict, deque
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mspacbot import Bot
from mspacbot.agents.chance_search.ghost_aims import (
    WANDERING,
    Turn,
    TurnWatcher,
    at_unseen_turn,
    learn,
)
from mspacbot.capture.recording import Recording
from mspacbot.editions.atari import EDITION as ATARI
from mspacbot.game.atari_turns import corners_of, model_table
from mspacbot.maze import Maze
from mspacbot.maze.lanes import lanes_of
from mspacbot.replay import replay_recording

START = {"leave_chase_chance": 0.1, "new_corner_chance": 0.1, "random_turn_chance": 0.02, "aim_error": 1.0}
BANDS = {"1 to 4": range(1, 5), "from 5": range(5, 1000)}
FACTORS = (2, 2, 1.4, 1.4, 1.15)

Turns = dict[str, list[tuple[Turn, Maze, int]]]
"""By ghost, each with its level."""


def watch(folder: Path) -> Turns:
    turns: Turns = defaultdict(list)
    watchers: dict[str, TurnWatcher] = defaultdict(TurnWatcher)
    trail: deque[int] = deque(maxlen=20)
    for moment in replay_recording(Recording(folder), Bot("random")):
        world = moment.step.world
        if not ((maze := world.maze) and (her := world.pacman)):
            continue
        trail.append(lanes_of(maze).places(her.node, her.heading)[0])
        for ghost in world.ghosts:
            turn = watchers[ghost.name].see(at_unseen_turn(ghost, ghost, maze), world, maze, her)
            if turn:
                then = trail[-min(round(turn.steps_ago / ghost.speed) + 1, len(trail))]
                turns[ghost.name].append((turn._replace(her=then), maze, world.level))
    return turns


def forecasts(turns: Turns, figures: dict[str, float]) -> NDArray[np.float64]:
    """For each turn: the chance given to the exit taken, whether it was the favourite, and the exits."""
    rows, corners = [], cache(lambda maze: corners_of(ATARI, maze))
    for name, own in turns.items():
        aims = WANDERING
        for turn, maze, level in own:
            model = model_table(ATARI, level)[ATARI.ghost_names.index(name)]
            for figure, value in figures.items():
                model[figure] = value
            aims, chances = learn(aims, turn, maze, model, corners(maze))
            rows.append((chances[turn.exit], chances.argmax() == turn.exit, np.count_nonzero(chances)))
    return np.array(rows, float)


def fit(turns: Turns) -> dict[str, float]:
    """By maximum likelihood, one figure at a time."""
    figures = START
    for factor in FACTORS:
        for name in START:
            tries = (figures | {name: figures[name] * by} for by in (1, factor, 1 / factor))
            figures = max(tries, key=lambda each: np.log(forecasts(turns, each)[:, 0]).sum())
    return {name: float(f"{value:.2g}") for name, value in figures.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fit", type=Path, help="a recording that reaches level 8")
    parser.add_argument("test", type=Path, help="another")
    options = parser.parse_args()
    games = watch(options.fit), watch(options.test)
    for band, levels in BANDS.items():
        fitting, testing = (
            {name: [each for each in own if each[2] in levels] for name, own in turns.items()}
            for turns in games
        )
        figures = fit(fitting)
        rows = forecasts(testing, figures)
        print(f"Levels {band}, fitted to {sum(map(len, fitting.values()))} turns: {figures}")
        print(
            f"  Of {len(rows)} other turns, {rows[:, 1].mean():.1%} were foreseen, at "
            f"{-np.log2(rows[:, 0]).mean():.2f} bits a turn. Guessing gives {(1 / rows[:, 2]).mean():.1%}."
        )


if __name__ == "__main__":
    main()
