"""Turn the Detections of the Atari game into Worlds."""

from mspacbot.editions.atari import EDITION, facts
from mspacbot.maze import NOWHERE, Maze
from mspacbot.model import DOT_POINTS, Actor, Board, Detection, Ghost, Phase, Scene, Sprite, SpriteKind, World
from mspacbot.vision.atari.ghosts import FlickeringGhosts
from mspacbot.vision.atari.levels import LevelCounter
from mspacbot.vision.atari.phases import AtariPhaseDetector
from mspacbot.vision.tracking.food import FoodTracker
from mspacbot.vision.tracking.maze_tracker import MazeTracker
from mspacbot.vision.tracking.phases import SKIP_FRAMES, STANDSTILL_FRAMES, Evidence
from mspacbot.vision.tracking.tracker import GameTracker
from mspacbot.vision.tracking.tracks import Track, best_of, follow, separation

_LEAST_PRIZE = 100
_FRUIT_MEMORY_FRAMES = 24
_FRUIT_REVERSAL_STEPS = 6  # The fruit bounces, so a shorter move back is no turn.
_EATING_PIXELS = 14
_VANISHED_FRAMES = 8  # Flicker cannot hide every ghost for this long.
# Flicker may leave every ghost out of one or two pictures, however far apart they are.
_VANISHED_PICTURES = 3
_SPIN_PIXELS = 4  # She may seem to move by this much as she dies.
_MOST_FRAMES = 600
_GHOSTS_MOVE = (Phase.PLAYING, Phase.DEMO, Phase.UNREADABLE)
_BEFORE_A_LIFE = (Phase.LIFE_LOST, Phase.LEVEL_CHANGE)


def _at_start(maze: Maze, her: Track | Sprite | None, sprites: list[Sprite]) -> bool:
    """Return whether she and every ghost in view stand where a life begins."""
    start = facts.PACMAN_START
    if her is None or abs(her.x - start.x) + abs(her.y - start.y) > 1:
        return False
    # Blended ghosts are placed less exactly.
    homes = facts.GHOST_STARTS.values()
    return all(
        any(separation(maze, ghost, home) <= (2 if ghost.clear else 8) for home in homes)
        for ghost in sprites
        if ghost.kind in (SpriteKind.GHOST, SpriteKind.EDIBLE)
    )


def _is_alone(sprites: list[Sprite], ghosts: tuple[Ghost, ...]) -> bool:
    """Return whether only she is drawn, as when she dies.

    In play some ghost is always drawn, unless the fruit is drawn instead or the ghosts are too faint to find.
    """
    kinds = {sprite.kind for sprite in sprites}
    all_faint = ghosts and all(ghost.eaten or ghost.edible for ghost in ghosts)
    return kinds == {SpriteKind.PACMAN} and not all_faint


class _AtariMazeTracker(MazeTracker[FlickeringGhosts]):
    def __init__(self, board: Board) -> None:
        super().__init__(board, FoodTracker(board, pill_reach=10), FlickeringGhosts(board.maze))
        self.fruit: Track | None = None
        self.frames_since_prize = _MOST_FRAMES

    def follow_her_and_fruit(self, sprites: list[Sprite], frames: int) -> None:
        maze = self.board.maze
        self.pacman = follow(maze, self.pacman, best_of(SpriteKind.PACMAN, sprites), frames, 1)
        fruit = follow(maze, self.fruit, best_of(SpriteKind.FRUIT, sprites), frames, _FRUIT_REVERSAL_STEPS)
        self.fruit = fruit if fruit and fruit.unseen <= _FRUIT_MEMORY_FRAMES else None

    def notice_meal(self, points: int, edible_time: int) -> None:
        """Apply the meal that these points were for. The score shows it before the flickering ghosts do."""
        if (her := self.pacman) is None:
            return
        if self.notice_pill(points, her.node):
            self.ghosts.make_edible(edible_time)
        if points == DOT_POINTS:
            self.food.eat_near(her.node, pill=False)
        if points // 100 in (2, 4, 8, 16) and self.ghosts.eat_nearest(her, _EATING_PIXELS):
            self.frozen_frames = facts.GHOST_PAUSE_FRAMES

    def caught(self, her: Actor | None, ghosts: tuple[Ghost, ...], unseen_frames: int) -> bool:
        """Return whether a ghost touches her, or none has been seen for more than `unseen_frames`."""
        if self.frames_since_prize <= facts.GHOST_PAUSE_FRAMES + STANDSTILL_FRAMES:
            return False  # Eating a fruit stops the game too.
        return her is not None and (
            self.ghosts.frames_since_any_seen() > unseen_frames or self.touched(her, ghosts)
        )

    def may_be_dying(self, before: Actor | None, her: Actor | None, ghosts: tuple[Ghost, ...]) -> bool:
        """Return True unless the last picture rules out a death. A missed death shows later in her lives."""
        if before is None or her is None:
            return True
        return separation(self.board.maze, before, her) <= _SPIN_PIXELS and self.touched(her, ghosts)


class AtariTracker(GameTracker):
    def __init__(self) -> None:
        super().__init__(EDITION, AtariPhaseDetector())
        self._maze: _AtariMazeTracker | None = None
        self._levels = LevelCounter()

    def _begin_game(self) -> None:
        self._levels = LevelCounter()

    def _shows_start_of_life(self, detection: Detection) -> bool:
        her = best_of(SpriteKind.PACMAN, detection.sprites)
        return detection.board is not None and _at_start(detection.board.maze, her, detection.sprites)

    def _track_screen(self, detection: Detection, phase: Phase) -> World:
        if detection.scene is not Scene.BLACK:
            return self.world._replace(phase=phase)
        self._maze = None
        return World(phase, self._score.total, level=self.world.level, score_seen=self._score.seen)

    def _track_maze(self, detection: Detection, board: Board, elapsed: int) -> World:
        last, panel, sprites, levels = self.world, detection.panel, detection.sprites, self._levels
        elapsed = min(elapsed, _MOST_FRAMES)
        levels.see(board.number, panel.prize)
        edible_time, phase_detector = levels.edible_frames, self._phase_detector
        first_look = elapsed > SKIP_FRAMES or phase_detector.last_readable_phase is Phase.UNREADABLE
        if (maze := self._maze) is None or maze.board.maze is not board.maze:
            maze = self._maze = _AtariMazeTracker(board)

        maze.follow_her_and_fruit(sprites, elapsed)
        paused = min(maze.frozen_frames, elapsed)
        maze.frozen_frames -= paused
        maze.frames_since_prize += elapsed
        if (points := self._score.total - last.score) > 0:
            maze.notice_meal(points, edible_time)
            if points >= _LEAST_PRIZE and last.score_seen:
                maze.frames_since_prize = 0
        at_start = _at_start(board.maze, maze.pacman, sprites)
        if at_start and last.phase in _BEFORE_A_LIFE:
            maze.ghosts.send_home()
            maze.fruit = None
        frames_of_play = elapsed - paused if last.phase in _GHOSTS_MOVE else 0
        maze.ghosts.update(sprites, elapsed, frames_of_play, edible_time)
        assert detection.food is not None
        maze.food.update(detection.food, elapsed, maze.pacman.node if maze.pacman else NOWHERE)

        her, ghosts, moved = maze.pacman.actor() if maze.pacman else None, maze.ghosts.ghosts(), maze.moved
        standstill = not moved and phase_detector.still_frames + elapsed >= STANDSTILL_FRAMES
        if last.phase is Phase.LIFE_LOST:
            caught = maze.caught(her, ghosts, _VANISHED_FRAMES)
        else:
            caught = standstill and maze.caught(
                her, ghosts, max(_VANISHED_FRAMES, _VANISHED_PICTURES * elapsed - 1)
            )
        alone = first_look and _is_alone(sprites, ghosts) and maze.may_be_dying(last.pacman, her, ghosts)
        evidence = Evidence(at_start, moved, caught, maze.food.left, maze.frozen_frames > 0, alone)
        phase = phase_detector.classify_maze(detection, evidence, elapsed)
        if not at_start and last.phase in _BEFORE_A_LIFE and phase is Phase.READY:
            maze.ghosts.send_home()
            maze.fruit, ghosts = None, maze.ghosts.ghosts()
        levels.follow(phase)
        actors = her, ghosts, maze.fruit.actor() if maze.fruit else None
        return maze.assemble_world(phase, actors, self._score, panel.lives, levels.level, levels.prize)
