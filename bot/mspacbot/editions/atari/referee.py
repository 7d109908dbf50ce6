"""Follow the phases of a game, and tell a game from the demo."""

from typing import NamedTuple

from mspacbot.model import Panel, Phase, Scene

_STILL_FRAMES = 8  # no live frame is still for this long, except the pause over an eaten ghost
_UNPAID_DOTS = 4
_SCORELESS_PICTURES = 120


class Evidence(NamedTuple):
    """What the tracker makes of a frame that shows the maze."""

    at_start: bool
    """She and every ghost in view stand where a life begins."""
    moved: bool
    caught: bool
    """A dangerous ghost touches her, or the ghosts have vanished."""
    food_left: int
    frozen: bool


class Referee:
    def __init__(self) -> None:
        self.phase = Phase.UNREADABLE
        self.in_game: bool | None = None
        """None until the pictures tell: one frame of the demo looks just like the last life."""
        self._maze_phase = Phase.PLAYING
        self._still = self._scoreless = 0
        self._seen_game = False
        self._paid: tuple[int | None, int] | None = None  # the score, and the food left when it last changed

    def judge_screen(self, scene: Scene, panel: Panel) -> None:
        """For a frame without a maze."""
        if scene is Scene.UNREADABLE:
            self.phase = Phase.UNREADABLE
        else:
            self.phase = Phase.TITLE if panel.score is None else Phase.GAME_OVER
            self._maze_phase = Phase.READY
        # A game that went out of sight, perhaps behind something black, may have ended or not.
        lost_sight = self.phase is Phase.UNREADABLE or (self.phase is Phase.TITLE and self._seen_game)
        self.in_game = None if lost_sight and self.in_game is not False else False
        self._paid = None

    def judge_maze(self, scene: Scene, panel: Panel, evidence: Evidence, elapsed: int) -> None:
        self._scoreless = self._scoreless + 1 if panel.score is None else 0
        self._judge_game(panel, evidence)
        self._still = 0 if evidence.moved or evidence.frozen else self._still + elapsed
        if scene is Scene.FLASHING_MAZE:
            self._maze_phase = Phase.LEVEL_CHANGE
        elif evidence.at_start:
            if self._maze_phase is not Phase.PLAYING or self.phase is not Phase.PLAYING or self._still > 2:
                self._maze_phase = Phase.READY
        elif self._maze_phase is Phase.READY or (evidence.moved and not self._settled(evidence)):
            self._maze_phase = Phase.PLAYING
        elif self._maze_phase is Phase.PLAYING and self._still >= _STILL_FRAMES:
            if not evidence.food_left:
                self._maze_phase = Phase.LEVEL_CHANGE
            elif evidence.caught:
                self._maze_phase = Phase.LIFE_LOST
        self.phase = Phase.DEMO if self.in_game is False else self._maze_phase

    def _settled(self, evidence: Evidence) -> bool:
        """Her spin as she dies can read as a small move; it does not bring her back."""
        return self._maze_phase is Phase.LIFE_LOST and evidence.caught

    def _judge_game(self, panel: Panel, evidence: Evidence) -> None:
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
