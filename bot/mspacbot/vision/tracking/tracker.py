"""Turn the Detection of each frame into a World."""

from abc import ABC, abstractmethod

import numpy as np

from mspacbot.editions.edition import Edition
from mspacbot.model import PRESENT, Board, Detection, Phase, World
from mspacbot.vision.tracking.phases import PhaseDetector
from mspacbot.vision.tracking.score import ScoreKeeper

_REFILL_DOTS = 20  # When more dots than this come back at once, the maze has been refilled.


class GameTracker(ABC):
    """Keeps the score and the phase. Each edition's subclass tracks the sprites and the food."""

    def __init__(self, edition: Edition, phase_detector: PhaseDetector) -> None:
        self.edition = edition
        """The edition, with the speeds and times that this game is believed to have."""
        self._phase_detector, self._score = phase_detector, ScoreKeeper()
        self.world = World()

    @abstractmethod
    def _track_maze(self, detection: Detection, board: Board, elapsed: int) -> World: ...

    @abstractmethod
    def _track_screen(self, detection: Detection, phase: Phase) -> World:
        """Return the World for a frame without a maze."""

    @abstractmethod
    def _shows_start_of_life(self, detection: Detection) -> bool: ...

    @abstractmethod
    def _begin_game(self) -> None:
        """Forget what was counted of the game before."""

    @property
    def in_game(self) -> bool | None:
        """Whether a real game is on. None while the pictures do not tell."""
        return self._phase_detector.in_game

    def update(self, detection: Detection, elapsed: int) -> World:
        read = detection.panel.score
        if (not read or read != self._score.shown) and self._shows_new_game(detection):
            self._score.start_over()
            self._phase_detector.begin_game(elapsed)
            self._begin_game()
        self._score.update_from(read, elapsed)
        if detection.board is None:
            self.world = self._track_screen(detection, self._phase_detector.classify_screen(detection))
        else:
            self.world = self._track_maze(detection, detection.board, elapsed)
        return self.world

    def _shows_new_game(self, detection: Detection) -> bool:
        """Return whether a new game has begun. A low score alone may be a roll-over or a misreading."""
        read, shown, last = detection.panel.score, self._score.shown, self.world
        if shown is None or not self._score.total:
            return False
        if read is not None and read < shown:
            if read == 0 and (self._phase_detector.game_ended or self._shows_start_of_life(detection)):
                return True
            return self._first_maze_is_refilled(detection)
        # Where the score does not tell, spare lives that come back after the last one do.
        ended = self._phase_detector.game_ended or (last.phase is Phase.LIFE_LOST and not last.lives)
        return ended and not read and detection.board is not None and detection.panel.lives > 0

    def _first_maze_is_refilled(self, detection: Detection) -> bool:
        board, last = detection.board, self.world
        if board is None or board.number or detection.food is None or not detection.panel.lives:
            return False
        food = int(np.count_nonzero(detection.food == PRESENT))
        return board.maze is not last.maze or food > len(last.dots) + len(last.pills) + _REFILL_DOTS
