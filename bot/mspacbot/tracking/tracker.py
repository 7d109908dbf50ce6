"""Sightings in, a World out."""

from abc import ABC, abstractmethod

import numpy as np

from mspacbot.model import PRESENT, Board, Phase, Sighting, World
from mspacbot.tracking.referee import Referee
from mspacbot.tracking.score import ScoreKeeper

_REFILL = 20  # dots that come back at once


class GameTracker(ABC):
    """Keeps the score and the referee. An edition adds the order in which it believes what it sees."""

    def __init__(self, referee: Referee) -> None:
        self._referee, self._score = referee, ScoreKeeper()
        self.world = World()

    @abstractmethod
    def _track_maze(self, sighting: Sighting, board: Board, elapsed: int) -> World: ...

    @abstractmethod
    def _track_screen(self, sighting: Sighting, phase: Phase) -> World:
        """What is left of the World on a frame without a maze."""

    @abstractmethod
    def _shows_start_of_life(self, sighting: Sighting) -> bool: ...

    @abstractmethod
    def _begin_game(self) -> None:
        """Forget what was counted of the game before."""

    @property
    def in_game(self) -> bool | None:
        return self._referee.in_game

    def update(self, sighting: Sighting, elapsed: int) -> World:
        read = sighting.panel.score
        if (not read or read != self._score.shown) and self._shows_new_game(sighting):
            self._score.start_over()
            self._referee.begin_game(elapsed)
            self._begin_game()
        self._score.believe(read, elapsed)
        if sighting.board is None:
            self.world = self._track_screen(sighting, self._referee.judge_screen(sighting))
        else:
            self.world = self._track_maze(sighting, sighting.board, elapsed)
        return self.world

    def _shows_new_game(self, sighting: Sighting) -> bool:
        """A low score is not enough: the counter may have rolled over, or be misread."""
        read, shown, last = sighting.panel.score, self._score.shown, self.world
        if shown is None or not self._score.total:
            return False
        if read is not None and read < shown:
            if read == 0 and (self._referee.game_ended or self._shows_start_of_life(sighting)):
                return True
            return self._first_maze_is_refilled(sighting)
        # Where the score does not tell, spare lives that come back after the last one do.
        ended = self._referee.game_ended or (last.phase is Phase.LIFE_LOST and not last.lives)
        return ended and not read and sighting.board is not None and sighting.panel.lives > 0

    def _first_maze_is_refilled(self, sighting: Sighting) -> bool:
        board, last = sighting.board, self.world
        if board is None or board.number or sighting.food is None or not sighting.panel.lives:
            return False
        food = int(np.count_nonzero(sighting.food == PRESENT))
        return board.maze is not last.maze or food > len(last.dots) + len(last.pills) + _REFILL
