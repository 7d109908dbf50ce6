"""`Simulator`, the class through which Python code plays the game's model."""

from itertools import compress
from typing import Self

import numpy as np

from mspacbot.compiled import kernel
from mspacbot.editions import DEFAULT_EDITION, EDITIONS, find_edition
from mspacbot.editions.edition import Edition
from mspacbot.errors import BadInput
from mspacbot.game.play import begin_game, step_first
from mspacbot.game.setup import setup_of
from mspacbot.game.sightings import Sightings, edible_frames_of, no_sightings, sight_movers
from mspacbot.game.state import (
    ENTERING,
    EYES,
    FRUIT,
    GAME_OVER,
    GHOST_EATEN,
    GONE,
    HER,
    LEAVING,
    PLAYING,
    STATE,
    WAITING,
    Records,
    reseed,
)
from mspacbot.model import Actor, Ghost, Phase, Stick, World

PHASES = (
    Phase.READY,
    Phase.PLAYING,
    Phase.GHOST_EATEN,
    Phase.LIFE_LOST,
    Phase.LEVEL_CHANGE,
    Phase.GAME_OVER,
)
"""The phases of a World, in the order of a state's numbers for them."""
_MOST_SEED, _MOST_LEVEL, _MOST_FRAMES = 2**31 - 1, 255, 10**8
_FLASHING_FRAMES, _FLASH_FRAMES = 128, 14


def _whole_number(name: str, value: object, least: int, most: int) -> int:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or not least <= value <= most:
        raise BadInput(f"{name} is {value!r:.40}; make it a whole number from {least:,} to {most:,}.")
    return int(value)


@kernel
def _look(states: Records, setups: Records, rows: Sightings) -> tuple[int, ...]:
    state = states[0]
    sight_movers(state, setups[0], rows)
    counts = state.score, state.lives, state.level, state.prize, state.figures.maze, state.eaten
    return (*counts, state.phase, state.pause, edible_frames_of(state))


@kernel
def _copy(states: Records, copies: Records, seed: int) -> None:
    copies[0] = states[0]
    if seed >= 0:
        reseed(copies[0], seed)


class Simulator:
    """A game without pictures, which begins at the first frame in which she can move.

    `edition` is "atari" or "arcade". The seed decides every chance, and `level` is from 1 to 255.
    """

    __slots__ = ("_food", "edition", "setups", "states")

    def __init__(self, edition: str = DEFAULT_EDITION, seed: int = 0, level: int = 1) -> None:
        self.edition = find_edition(edition if isinstance(edition, str) else repr(edition))
        self.states, self.setups = np.zeros(1, STATE), setup_of(self.edition)
        self._food: tuple[bytes, World] = b"", World()
        seed = _whole_number("seed", seed, 0, _MOST_SEED)
        begin_game(self.states, 0, self.setups, seed, _whole_number("level", level, 1, _MOST_LEVEL))
        self.states["phase"] = PLAYING

    @classmethod
    def at(cls, states: Records, edition: Edition, seed: int | None = None) -> Self:
        """Return a game that goes on from a copy of `states[0]`, with new chances if a seed is given."""
        game = cls.__new__(cls)
        game.edition, game.setups, game.states = edition, setup_of(edition), np.empty(1, STATE)
        game._food = b"", World()
        _copy(states, game.states, -1 if seed is None else _whole_number("seed", seed, 0, _MOST_SEED))
        return game

    def copy(self, seed: int | None = None) -> Self:
        """Return a game that goes on exactly as this one would or, given a seed, draws its chances afresh."""
        return self.at(self.states, self.edition, seed)

    def __copy__(self) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle the state alone. The tables take megabytes, and can be rebuilt from the edition."""
        is_usual = self.edition is EDITIONS[self.edition.name]
        return _unpickled, (self.states.tobytes(), self.edition.name if is_usual else self.edition)

    def step(self, stick: Stick, frames: int = 1) -> int:
        """Hold the stick for that many frames, and return the points won in them.

        Pauses, as after a death, take frames too. Once the game is over, nothing more happens.
        """
        if type(stick) is not Stick:
            raise BadInput(f"stick is {stick!r:.40}; give a Stick, such as Stick.LEFT.")
        if type(frames) is not int or not 0 < frames <= _MOST_FRAMES:
            frames = _whole_number("frames", frames, 1, _MOST_FRAMES)
        return step_first(self.states, self.setups, stick.direction, frames)

    @property
    def over(self) -> bool:
        """Whether she has lost her last life."""
        return bool(self.states["phase"][0] == GAME_OVER)

    @property
    def world(self) -> World:
        """The game as a Bot would give it, if its vision were faultless."""
        edition, table = self.edition, no_sightings()
        score, lives, level, prize, number, _, phase, pause, edible = _look(self.states, self.setups, table)
        rows, ghosts = table.tolist(), []
        white = 0 < edible <= _FLASHING_FRAMES and edible // _FLASH_FRAMES % 2 == 0
        for name, row in zip(edition.ghost_names, rows, strict=False):
            status, x, y, node, heading, blue, beyond, speed, look = row
            if status != GONE:
                looks = blue > 0, white and blue > 0, status >= EYES, status in (LEAVING, WAITING, ENTERING)
                place, beyond = (x, y, int(node), int(heading)), int(beyond)
                ghosts.append(Ghost(*place, name, *looks, speed, beyond, beyond, int(look)))
        her, fruit = (
            None if status == GONE else Actor(x, y, int(node), int(heading))
            for status, x, y, node, heading, *_ in (rows[HER], rows[FRUIT])
        )
        is_frozen = phase == GHOST_EATEN
        return self._with_food(number)._replace(
            phase=Phase.PLAYING if is_frozen and edition.name == "atari" else PHASES[phase],
            score=score,
            lives=lives,
            level=level,
            pacman=her,
            ghosts=tuple(ghosts),
            fruit=fruit,
            edible_frames=edible,
            frozen_frames=pause * is_frozen,
            prize=prize,
        )

    def _with_food(self, number: int) -> World:
        """Return a World of the maze and its food, which is made anew only when the food has changed."""
        board, food = self.edition.board(number), self.states["food"][0]
        if food.tobytes() != self._food[0] or self._food[1].maze is not board.maze:
            left = food[: len(board.food)] > 0
            dots, pills = left & ~board.is_pill, left & board.is_pill
            self._food = (
                food.tobytes(),
                World(
                    dots=tuple(compress(board.food, dots.tolist())),
                    pills=tuple(compress(board.food, pills.tolist())),
                    maze=board.maze,
                    dot_nodes=board.food_nodes[dots],
                    pill_nodes=board.food_nodes[pills],
                    score_seen=True,
                ),
            )
        return self._food[1]


def _unpickled(state: bytes, edition: str | Edition) -> Simulator:
    states = np.frombuffer(state, STATE).copy()
    return Simulator.at(states, find_edition(edition) if isinstance(edition, str) else edition)
