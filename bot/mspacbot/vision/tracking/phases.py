"""Follow the phases of a game, and tell a game from the demo."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from mspacbot.model import IN_PLAY, Detection, Phase

STANDSTILL_FRAMES = 8  # No live game is still for this long, except in the pause over an eaten ghost.
SKIP_FRAMES = 8
"""Pictures further apart than this may leave out the signs of a phase."""
_NO_GAME = (Phase.GAME_OVER, Phase.DEMO, Phase.BOOT, Phase.ATTRACT, Phase.PUSH_START)
_FEW_DOTS, _MANY_DOTS = 60, 120  # A rise from few dots to many means a new level.


class Evidence(NamedTuple):
    """What the tracker has concluded from a frame that shows the maze."""

    at_start: bool
    """A life is about to begin."""
    moved: bool
    caught: bool
    """A dangerous ghost touches her, or the ghosts have vanished. It may be left False in plain play."""
    food_left: int
    frozen: bool
    """The game is in its pause over an eaten ghost."""
    alone: bool = False
    """She alone is drawn, as when she dies, and there is no recent picture to time a standstill by."""
    ghosts_in_tunnels: bool = False
    """All the ghosts are believed to be beyond the screen's edges, so a picture without them is no sign."""


class PhaseDetector(ABC):
    """Keeps the phase, and times how long nothing moves. Each edition's subclass reads its own screens."""

    def __init__(self) -> None:
        self.phase = self.last_readable_phase = Phase.UNREADABLE
        self.in_game: bool | None = None
        """Whether a real game is on, or None until the pictures tell."""
        self.game_ended = False
        """This is true from a game over until play is seen again."""
        self.still_frames = 0
        self.clock = 0
        """Frames for which a maze has been in view."""
        self._lives, self._food_left = 0, _MANY_DOTS
        self._skipped: list[Phase] = []  # Phases that fell between two pictures, and have yet to be reported.

    @abstractmethod
    def _screen_phase(self, detection: Detection) -> Phase:
        """Return the phase of a frame without a maze, and set `in_game`."""

    @abstractmethod
    def _detect_game(self, detection: Detection, evidence: Evidence) -> None:
        """Set `in_game` from a frame with a maze."""

    @abstractmethod
    def _maze_phase(self, detection: Detection, evidence: Evidence) -> Phase: ...

    def begin_game(self, frames: int) -> None:
        """Note that the next picture shows a new game, `frames` after a picture of the old one."""
        self._food_left = _MANY_DOTS
        if self.phase in IN_PLAY and not self._lives and frames > SKIP_FRAMES:
            self._skipped = [Phase.LIFE_LOST, Phase.READY]
        elif self.phase in (*IN_PLAY, Phase.LIFE_LOST):
            self._skipped = [Phase.READY]

    def classify_screen(self, detection: Detection) -> Phase:
        self._skipped.clear()
        return self._enter(self._screen_phase(detection))

    def classify_maze(self, detection: Detection, evidence: Evidence, frames: int) -> Phase:
        self.still_frames = 0 if evidence.moved else self.still_frames + frames
        self.clock += frames
        self._detect_game(detection, evidence)
        phase = self._maze_phase(detection, evidence)
        if (frames > SKIP_FRAMES or evidence.at_start) and self.phase in IN_PLAY:
            self._notice_skipped_phase(phase, detection.panel.lives, evidence.food_left)
        self._lives, self._food_left = detection.panel.lives, evidence.food_left
        return self._enter(self._skipped.pop(0) if self._skipped else phase)

    def _notice_skipped_phase(self, phase: Phase, lives: int, food_left: int) -> None:
        """Footage that leaves out most frames may show a death or a cleared maze only by what follows it."""
        if self._skipped or phase not in (Phase.READY, *IN_PLAY):
            return
        if lives < self._lives:
            self._skipped = [Phase.LIFE_LOST]
        elif self._food_left < _FEW_DOTS and food_left > _MANY_DOTS:
            self._skipped = [Phase.LEVEL_CHANGE]

    def _enter(self, phase: Phase) -> Phase:
        if phase is not self.phase:
            self.game_ended = phase in _NO_GAME or (self.game_ended and phase not in (Phase.READY, *IN_PLAY))
            self.phase = phase
            if phase is not Phase.UNREADABLE:
                self.last_readable_phase = phase
        return phase

    def _phase_of_play(self, evidence: Evidence) -> Phase:
        """Play goes on until everything stands still, with the maze cleared or with her caught."""
        if not evidence.food_left and self.last_readable_phase is Phase.LEVEL_CHANGE:
            return Phase.LEVEL_CHANGE  # Noise in a video makes still sprites seem to move.
        if self.still_frames < STANDSTILL_FRAMES and not evidence.alone:
            return Phase.PLAYING
        if not evidence.food_left:
            return Phase.LEVEL_CHANGE
        # Caught out of sight in a tunnel, she is believed to go on, and so touches no ghost for long.
        lost = evidence.caught or evidence.alone or self.last_readable_phase is Phase.LIFE_LOST
        return Phase.LIFE_LOST if lost else Phase.PLAYING
