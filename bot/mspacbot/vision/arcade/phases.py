"""Tell the arcade game's phases, mostly from words on the screen."""

from dataclasses import replace

from mspacbot.model import EDIBLE_KINDS, IN_PLAY, Detection, Phase, Scene, SpriteKind
from mspacbot.vision.tracking.phases import Evidence, PhaseDetector

_REDRAW_PICTURES, _DOUBTED_PICTURES = 60, 4
_GHOSTLY = {SpriteKind.GHOST, SpriteKind.EYES, *EDIBLE_KINDS}
_TEXT_SCREENS = {Scene.ATTRACT: Phase.ATTRACT, Scene.PUSH_START: Phase.PUSH_START}
_BETWEEN_LEVELS = (Phase.LEVEL_CHANGE, Phase.INTERMISSION)


def shows_ghosts(detection: Detection) -> bool:
    return any(sprite.kind in _GHOSTLY for sprite in detection.sprites)


def without_doubtful_ghost(detection: Detection) -> Detection:
    """Drop a lone faint ghost. When the game has removed the ghosts, part of a fruit can look like one."""
    ghosts = [sprite for sprite in detection.sprites if sprite.kind in _GHOSTLY]
    if len(ghosts) != 1 or ghosts[0].clear:
        return detection
    return replace(detection, sprites=[sprite for sprite in detection.sprites if sprite not in ghosts])


class ArcadePhaseDetector(PhaseDetector):
    def __init__(self) -> None:
        super().__init__()
        self._idle_pictures = self._black_pictures = 0
        self._just_over = False

    def _screen_phase(self, detection: Detection) -> Phase:
        scene, before = detection.scene, self.last_readable_phase
        self._black_pictures = self._black_pictures + 1 if scene is Scene.BLACK else 0
        if scene in _TEXT_SCREENS or (scene is Scene.TEST_PATTERN and not self.in_game):
            self.in_game = self._just_over = False
            return _TEXT_SCREENS.get(scene, Phase.BOOT)
        if scene is Scene.FLASHING_MAZE:
            return Phase.LEVEL_CHANGE
        if scene is Scene.BLACK:
            panel = detection.panel  # In an intermission, the panel shows only the levels' fruit.
            only_fruit = panel.prize is not None and panel.score is None and not panel.lives
            joined_late = self.in_game is None and only_fruit
            if before in _BETWEEN_LEVELS or joined_late:
                return Phase.INTERMISSION
            if before is Phase.LIFE_LOST and self._black_pictures <= _REDRAW_PICTURES:
                return Phase.LIFE_LOST
        return Phase.UNREADABLE

    def _detect_game(self, detection: Detection, evidence: Evidence) -> None:
        """Set `in_game`. During play it takes several pictures to end a game, since a word may be misread."""
        says_idle = detection.panel.idle or detection.scene is Scene.GAME_OVER
        self._black_pictures = 0
        self._idle_pictures = self._idle_pictures + 1 if says_idle else 0
        self._just_over = says_idle and (self._just_over or self.last_readable_phase is Phase.LIFE_LOST)
        doubted = _DOUBTED_PICTURES if self.in_game and not self._just_over else 0
        self.in_game = self._idle_pictures <= doubted

    def _maze_phase(self, detection: Detection, evidence: Evidence) -> Phase:
        ghosts_in_view = shows_ghosts(detection)
        if not self.in_game:
            return Phase.DEMO if ghosts_in_view and not self._just_over else Phase.GAME_OVER
        if evidence.at_start:
            return Phase.READY
        before = self.last_readable_phase
        if evidence.frozen and before is not Phase.LIFE_LOST:
            return Phase.GHOST_EATEN
        if ghosts_in_view or (evidence.ghosts_in_tunnels and before in IN_PLAY):
            return self._phase_of_play(evidence)
        # She may be hiding the last dot, which she has eaten.
        cleared = evidence.food_left <= (0 if before is Phase.LIFE_LOST else 1)
        return Phase.LEVEL_CHANGE if cleared or before in _BETWEEN_LEVELS else Phase.LIFE_LOST
