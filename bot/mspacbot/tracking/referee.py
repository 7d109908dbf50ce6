"""Following the phases of a game, and telling a game from the demo."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from mspacbot.model import Phase, Sighting

_STANDSTILL_FRAMES = 8  # no live game is still for this long, except in the pause over an eaten ghost


class Evidence(NamedTuple):
    """What the tracker makes of a frame that shows the maze."""

    at_start: bool
    """A life is about to begin."""
    moved: bool
    caught: bool
    """A dangerous ghost touches her, or the ghosts have vanished. It may be left False while things move."""
    food_left: int
    frozen: bool
    """In the pause over an eaten ghost."""


class Referee(ABC):
    """Keeps the phase and times standstills. An edition adds the signs that its own screens give."""

    def __init__(self) -> None:
        self.phase = self.last_readable_phase = Phase.UNREADABLE
        self.in_game: bool | None = None
        """None until the pictures tell."""
        self.still_frames = 0

    @abstractmethod
    def _screen_phase(self, sighting: Sighting) -> Phase:
        """The phase of a frame without a maze. It also settles `in_game`."""

    @abstractmethod
    def _judge_game(self, sighting: Sighting, evidence: Evidence) -> None:
        """Settle `in_game` from a frame with a maze."""

    @abstractmethod
    def _maze_phase(self, sighting: Sighting, evidence: Evidence) -> Phase: ...

    def judge_screen(self, sighting: Sighting) -> Phase:
        return self._enter(self._screen_phase(sighting))

    def judge_maze(self, sighting: Sighting, evidence: Evidence, frames: int) -> Phase:
        self.still_frames = 0 if evidence.moved else self.still_frames + frames
        self._judge_game(sighting, evidence)
        return self._enter(self._maze_phase(sighting, evidence))

    def _enter(self, phase: Phase) -> Phase:
        self.phase = phase
        if phase is not Phase.UNREADABLE:
            self.last_readable_phase = phase
        return phase

    def _phase_of_play(self, evidence: Evidence) -> Phase:
        """Play goes on until everything stands still, with the maze cleared or with her caught."""
        if self.still_frames < _STANDSTILL_FRAMES:
            return Phase.PLAYING
        if not evidence.food_left:
            return Phase.LEVEL_CHANGE
        return Phase.LIFE_LOST if evidence.caught else Phase.PLAYING
