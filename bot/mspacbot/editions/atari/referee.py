"""The cartridge's signs of its phases, and of the demo, one frame of which looks just like the last life."""

from mspacbot.model import Phase, Scene, Sighting
from mspacbot.tracking.referee import Evidence, Referee

_UNPAID_DOTS = 4
_SCORELESS_PICTURES = 120
_FLASHING_MAZE, _PLAYING = Scene.FLASHING_MAZE, Phase.PLAYING


class AtariReferee(Referee):
    def __init__(self) -> None:
        super().__init__()
        self._stage = Phase.PLAYING  # the phase, were the maze in view and the game real
        self._scoreless = 0
        self._seen_game = False
        self._paid: tuple[int | None, int] | None = None  # the score, and the food left when it last changed

    def _screen_phase(self, sighting: Sighting) -> Phase:
        phase = Phase.UNREADABLE
        if sighting.scene is not Scene.UNREADABLE:
            phase = Phase.TITLE if sighting.panel.score is None else Phase.GAME_OVER
            self._stage = Phase.READY
        # A game that went out of sight, perhaps behind something black, may have ended or not.
        lost_sight = phase is Phase.UNREADABLE or (phase is Phase.TITLE and self._seen_game)
        self.in_game = None if lost_sight and self.in_game is not False else False
        self._paid = None
        return phase

    def _maze_phase(self, sighting: Sighting, evidence: Evidence) -> Phase:
        if evidence.frozen:
            self.still_frames = 0  # a ghost that is being eaten touches her, and nothing moves
        if sighting.scene is _FLASHING_MAZE:
            self._stage = Phase.LEVEL_CHANGE
        elif evidence.at_start:
            if self._stage is not Phase.PLAYING or self.phase is not Phase.PLAYING or self.still_frames > 2:
                self._stage = Phase.READY
        elif self._stage is _PLAYING:
            self._stage = self._phase_of_play(evidence)
        elif self._stage is Phase.READY or (evidence.moved and not self._is_dying(evidence)):
            self._stage = Phase.PLAYING
        return Phase.DEMO if self.in_game is False else self._stage

    def _is_dying(self, evidence: Evidence) -> bool:
        """Her spin as she dies can read as a small move; it does not bring her back."""
        return self._stage is Phase.LIFE_LOST and evidence.caught

    def _judge_game(self, sighting: Sighting, evidence: Evidence) -> None:
        panel = sighting.panel
        self._scoreless = self._scoreless + 1 if panel.score is None else 0
        if panel.lives and panel.score is not None:
            self.in_game, self._paid, self._seen_game = True, None, True
        elif panel.score is None:
            if not self._seen_game or (self._scoreless > _SCORELESS_PICTURES and not panel.lives):
                self.in_game = False  # a copyright line stands where the score would be
        elif self._paid is None or panel.score != self._paid[0]:
            if self._paid is not None and self.in_game is None:
                self.in_game = True
            self._paid = panel.score, evidence.food_left
        elif evidence.food_left > self._paid[1]:
            self._paid = panel.score, evidence.food_left
        elif self._paid[1] - evidence.food_left >= _UNPAID_DOTS and self.in_game is None:
            self.in_game = False  # in the demo, dots go and the score stays
