"""Tell the Atari game's phases, and its demo, one frame of which looks just like the last life."""

from mspacbot.model import Detection, Phase, Scene
from mspacbot.vision.tracking.phases import Evidence, PhaseDetector

_UNSCORED_DOTS = 4
_SCORELESS_PICTURES = 120
_NEW_MAZE_FOOD = 60
_HELD_FRAMES = 30  # This is longer than the gap between two flashes, and shorter than the wait before a life.


class AtariPhaseDetector(PhaseDetector):
    def __init__(self) -> None:
        super().__init__()
        # What the phase would be if the maze were in view and the game were no demo.
        self._stage = Phase.PLAYING
        self._held_until = 0  # Until the clock reaches this, the stage does not change to play.
        self._lives_in_play = 0
        self._moved_once = False  # Whether one picture has shown a move since play stopped.
        self._scoreless = 0
        self._seen_game = False
        # The score, and the food that was left when it last changed.
        self._last_scored: tuple[int | None, int] | None = None

    def _screen_phase(self, detection: Detection) -> Phase:
        phase = Phase.UNREADABLE
        if detection.scene is not Scene.UNREADABLE:
            phase = Phase.TITLE if detection.panel.score is None else Phase.GAME_OVER
            self._stage = Phase.READY
        # A game that went out of sight, perhaps behind something black, may have ended or not.
        lost_sight = phase is Phase.UNREADABLE or (phase is Phase.TITLE and self._seen_game)
        self.in_game = None if lost_sight and self.in_game is not False else False
        self._last_scored = None
        return phase

    def _maze_phase(self, detection: Detection, evidence: Evidence) -> Phase:
        if evidence.frozen:
            self.still_frames = 0  # In this pause a ghost touches her and nothing moves, as at a death.
        if detection.scene is Scene.FLASHING_MAZE:
            self._stage, self._held_until = Phase.LEVEL_CHANGE, self.clock + _HELD_FRAMES
        elif evidence.at_start:
            if self._stage is not Phase.PLAYING or self.phase is not Phase.PLAYING or self.still_frames > 2:
                self._stage, self._held_until = Phase.READY, 0
        elif self._stage is Phase.PLAYING:
            self._stage = self._phase_of_play(evidence)
            self._lives_in_play, self._moved_once = detection.panel.lives, False
        elif self._stage is Phase.READY:
            self._stage = Phase.READY if self.clock < self._held_until else Phase.PLAYING
        elif evidence.moved:
            self._stage = self._stage_after_a_move(detection, evidence)
        return Phase.DEMO if self.in_game is False else self._stage

    def _stage_after_a_move(self, detection: Detection, evidence: Evidence) -> Phase:
        """Return the stage when something has moved after a death or a cleared maze.

        The move may be the next life, noise, or play that never stopped. Footage may blur the start of a
        life, or blend it with the picture before, so that it cannot be recognised.
        """
        if self._stage is Phase.LIFE_LOST:
            new_life = detection.panel.lives < self._lives_in_play
            stays = evidence.caught  # Her spin as she dies can be read as a small move.
        else:
            new_life = evidence.food_left > _NEW_MAZE_FOOD
            stays = not evidence.food_left or self.clock < self._held_until
        if new_life:
            self._held_until = self.clock + _HELD_FRAMES
            return Phase.READY
        if stays:
            return self._stage
        moved_before, self._moved_once = self._moved_once, True
        return Phase.PLAYING if moved_before else self._stage

    def _detect_game(self, detection: Detection, evidence: Evidence) -> None:
        panel = detection.panel
        self._scoreless = self._scoreless + 1 if panel.score is None else 0
        if panel.lives and panel.score is not None:
            self.in_game, self._last_scored, self._seen_game = True, None, True
        elif panel.score is None:
            if ((panel.idle or not panel.lives) and not self._seen_game) or (
                self._scoreless > _SCORELESS_PICTURES and not panel.lives
            ):
                self.in_game = False
            elif panel.lives and not panel.idle and self.in_game is False:
                self.in_game = None  # A score that is too blurred to read is no sign of the demo.
        elif self._last_scored is None or panel.score != self._last_scored[0]:
            if self._last_scored is not None and self.in_game is None:
                self.in_game = True
            self._last_scored = panel.score, evidence.food_left
        elif evidence.food_left > self._last_scored[1]:
            self._last_scored = panel.score, evidence.food_left
        elif self._last_scored[1] - evidence.food_left >= _UNSCORED_DOTS and self.in_game is None:
            self.in_game = False  # In the demo, dots go and the score stays.
