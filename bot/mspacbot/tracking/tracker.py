"""Sightings in, a World out."""

from abc import ABC, abstractmethod

from mspacbot.model import Board, Phase, Sighting, World
from mspacbot.tracking.referee import Referee
from mspacbot.tracking.score import ScoreKeeper


class GameTracker(ABC):
    """Keeps the score and the referee. An edition adds the order in which it believes what it sees."""

    def __init__(self, referee: Referee) -> None:
        self._referee, self._score = referee, ScoreKeeper()
        self.world = World()

    @abstractmethod
    def _track_maze(self, sighting: Sighting, board: Board, score: int, elapsed: int) -> World: ...

    @abstractmethod
    def _track_screen(self, sighting: Sighting, phase: Phase, score: int) -> World:
        """What is left of the World on a frame without a maze."""

    @property
    def in_game(self) -> bool | None:
        return self._referee.in_game

    def update(self, sighting: Sighting, elapsed: int) -> World:
        score = self._score.believe(sighting.panel.score)
        if sighting.board is None:
            self.world = self._track_screen(sighting, self._referee.judge_screen(sighting), score)
        else:
            self.world = self._track_maze(sighting, sighting.board, score, elapsed)
        return self.world
