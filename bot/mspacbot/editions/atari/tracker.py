"""Sightings of the cartridge in, a World out."""

from mspacbot.editions.atari import facts
from mspacbot.editions.atari.flicker import FlickeringGhosts
from mspacbot.editions.atari.referee import AtariReferee
from mspacbot.maze import NOWHERE
from mspacbot.model import Actor, Board, Ghost, Look, Panel, Phase, Scene, Sighting, Sprite, World
from mspacbot.tracking.food import FoodTracker
from mspacbot.tracking.maze_tracker import MazeTracker
from mspacbot.tracking.referee import Evidence
from mspacbot.tracking.tracker import GameTracker
from mspacbot.tracking.tracks import separation

_DOT_POINTS = 10
_GHOST_BITE = 14  # pixels
_VANISHED = 8  # frames without any ghost, which flicker cannot explain
_ELAPSED_AT_MOST = 600
_GHOSTS_MOVE = (Phase.PLAYING, Phase.DEMO, Phase.UNREADABLE)
_BEFORE_A_LIFE = (Phase.LIFE_LOST, Phase.LEVEL_CHANGE)


class _AtariMaze(MazeTracker[FlickeringGhosts]):
    def __init__(self, board: Board) -> None:
        food = FoodTracker(board, pill_reach=10)
        super().__init__(board, food, FlickeringGhosts(board.maze), fruit_turnabout=6)

    def notice_meal(self, points: int, edible_time: int) -> None:
        """The score tells of a pill or a ghost eaten before flicker lets the ghosts show it."""
        if (her := self.pacman) is None:
            return
        if self.notice_pill(points, her.node):
            self.ghosts.make_edible(edible_time)
        if points == _DOT_POINTS:
            self.food.eat_near(her.node, pill=False)
        if points // 100 in (2, 4, 8, 16) and self.ghosts.eat_nearest(her.x, her.y, _GHOST_BITE):
            self.frozen_frames = facts.GHOST_PAUSE_FRAMES

    def at_start(self, sprites: list[Sprite]) -> bool:
        """Whether she and every ghost in view stand where a life begins."""
        her, starts = self.pacman, facts.GHOST_STARTS
        if her is None or separation(self.board.maze, her.x, her.y, *facts.PACMAN_START) > 1:
            return False
        # Blended ghosts are placed less exactly.
        return all(
            any(
                separation(self.board.maze, ghost.x, ghost.y, *start) <= (2 if ghost.clear else 8)
                for start in starts.values()
            )
            for ghost in sprites
            if ghost.look in (Look.GHOST, Look.EDIBLE)
        )

    def caught(self, her: Actor | None, ghosts: tuple[Ghost, ...]) -> bool:
        return her is not None and (
            self.ghosts.frames_since_any_seen() > _VANISHED or self.touched(her, ghosts)
        )


class AtariTracker(GameTracker):
    def __init__(self) -> None:
        super().__init__(AtariReferee())
        self._maze: _AtariMaze | None = None
        self._level_done = False

    def _track_screen(self, sighting: Sighting, phase: Phase, score: int) -> World:
        if sighting.scene is not Scene.BLACK:
            return self.world._replace(phase=phase)
        self._maze = None
        return World(phase, score, level=self.world.level)

    def _track_maze(self, sighting: Sighting, board: Board, score: int, elapsed: int) -> World:
        last, panel, sprites = self.world, sighting.panel, sighting.sprites
        elapsed = min(elapsed, _ELAPSED_AT_MOST)
        prize = last.prize if panel.prize is None else panel.prize
        edible_time = facts.edible_frames(self._level_seen(board, panel, prize, last.level))
        if (maze := self._maze) is None or maze.board.maze is not board.maze:
            maze = self._maze = _AtariMaze(board)

        maze.follow_her_and_fruit(sprites, elapsed)
        paused = min(maze.frozen_frames, elapsed)
        maze.frozen_frames -= paused
        if score > last.score:
            maze.notice_meal(score - last.score, edible_time)
        at_start = maze.at_start(sprites)
        if at_start and last.phase in _BEFORE_A_LIFE:
            maze.ghosts.send_home()
            maze.fruit = None
        frames_of_play = elapsed - paused if last.phase in _GHOSTS_MOVE else 0
        maze.ghosts.update(sprites, elapsed, frames_of_play, edible_time)
        assert sighting.food is not None
        maze.food.update(sighting.food, elapsed, maze.pacman.node if maze.pacman else NOWHERE)

        her, ghosts, moved = maze.pacman.actor() if maze.pacman else None, maze.ghosts.ghosts(), maze.moved
        caught = (not moved or last.phase is Phase.LIFE_LOST) and maze.caught(her, ghosts)
        evidence = Evidence(at_start, moved, caught, maze.food_left, maze.frozen_frames > 0)
        phase = self._referee.judge_maze(sighting, evidence, elapsed)
        level = self._level(phase, board, panel, prize)
        return maze.assemble_world(
            phase, her, ghosts, score=score, lives=panel.lives, level=level, prize=prize
        )

    def _level(self, phase: Phase, board: Board, panel: Panel, prize: int) -> int:
        level = self.world.level
        self._level_done |= phase is Phase.LEVEL_CHANGE
        if phase in _BEFORE_A_LIFE:
            return level  # the cartridge flashes up the first maze as a game ends
        level += self._level_done
        self._level_done = False
        return self._level_seen(board, panel, prize, level)

    def _level_seen(self, board: Board, panel: Panel, prize: int, level: int) -> int:
        """The level that the picture shows, or the one counted where it no longer tells."""
        shown = facts.level_shown(board.number, prize)
        counted = level > facts.LAST_FIXED_LEVEL and board.number >= 2 and panel.score != 0
        return level if counted else shown
