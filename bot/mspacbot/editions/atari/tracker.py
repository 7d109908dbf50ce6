"""Sightings in, a World out."""

from mspacbot.editions.atari import facts
from mspacbot.editions.atari.flicker import GhostTracker
from mspacbot.editions.atari.referee import Evidence, Referee
from mspacbot.maze import NOWHERE
from mspacbot.model import Board, Ghost, Look, Panel, Phase, Scene, Sighting, Sprite, World
from mspacbot.tracking.food import FoodTracker
from mspacbot.tracking.score import ScoreKeeper
from mspacbot.tracking.tracks import Track, follow, separation

_FRUIT_MEMORY = 24  # frames
_DOT_POINTS, _PILL_POINTS = 10, 50
_ELAPSED_AT_MOST = 600


class _MazeTracker:
    """All that is believed within one maze."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.ghosts, self.food = GhostTracker(board.maze), FoodTracker(board, pill_reach=10)
        self.pacman: Track | None = None
        self.fruit: Track | None = None
        self.frozen_frames = 0

    def notice_meal(self, points: int, fright: int) -> None:
        """The score tells of a pill or a ghost eaten before flicker lets the ghosts show it."""
        if self.pacman is None:
            return
        if points % 100 >= _PILL_POINTS and self.food.eat_near(self.pacman.node, pill=True):
            self.ghosts.frighten(fright)
        if points == _DOT_POINTS:
            self.food.eat_near(self.pacman.node, pill=False)
        if points // 100 in (2, 4, 8, 16) and self.ghosts.eat_nearest(self.pacman.x, self.pacman.y):
            self.frozen_frames = facts.GHOST_PAUSE_FRAMES

    def at_start(self, sprites: list[Sprite]) -> bool:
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

    def caught(self, ghosts: tuple[Ghost, ...]) -> bool:
        her = self.pacman
        return her is not None and (
            self.ghosts.frames_since_any_seen() > 8
            or any(g.dangerous and separation(self.board.maze, g.x, g.y, her.x, her.y) <= 12 for g in ghosts)
        )


class AtariTracker:
    def __init__(self) -> None:
        self._maze: _MazeTracker | None = None
        self._score = ScoreKeeper()
        self._level_done = False
        self.referee = Referee()
        self.world = World()

    @property
    def in_game(self) -> bool | None:
        return self.referee.in_game

    def update(self, sighting: Sighting, elapsed: int) -> World:
        elapsed = min(elapsed, _ELAPSED_AT_MOST)
        score = self._score.believe(sighting.panel.score)
        if sighting.board is not None:
            self.world = self._track(sighting, sighting.board, score, elapsed)
        else:
            self.referee.judge_screen(sighting.scene, sighting.panel)
            if sighting.scene is Scene.BLACK:
                self._maze = None
                self.world = World(self.referee.phase, score, level=self.world.level)
            else:
                self.world = self.world._replace(phase=self.referee.phase)
        return self.world

    def _track(self, sighting: Sighting, board: Board, score: int, elapsed: int) -> World:
        last, sprites = self.world, sighting.sprites
        prize = last.prize if sighting.panel.prize is None else sighting.panel.prize
        fright = facts.edible_frames(self._level_seen(board, sighting.panel, prize, last.level))
        if (state := self._maze) is None or state.board is not board:
            state = self._maze = _MazeTracker(board)

        best = {sprite.look: sprite for sprite in reversed(sprites)}
        state.pacman = follow(board.maze, state.pacman, best.get(Look.PACMAN), elapsed, turnabout=1)
        state.fruit = follow(board.maze, state.fruit, best.get(Look.FRUIT), elapsed, turnabout=6)
        if state.fruit and state.fruit.unseen > _FRUIT_MEMORY:
            state.fruit = None

        paused = min(state.frozen_frames, elapsed)
        state.frozen_frames -= paused
        if score > last.score:
            state.notice_meal(score - last.score, fright)
        at_start = state.at_start(sprites)
        if at_start and last.phase in (Phase.LIFE_LOST, Phase.LEVEL_CHANGE):
            state.ghosts.send_home()
            state.fruit = None
        frames_of_play = (
            elapsed - paused if last.phase in (Phase.PLAYING, Phase.DEMO, Phase.UNREADABLE) else 0
        )
        state.ghosts.update(sprites, elapsed, frames_of_play, fright)
        assert sighting.food is not None
        food = state.food
        food.update(sighting.food, elapsed, state.pacman.node if state.pacman else NOWHERE)

        ghosts = state.ghosts.ghosts()
        moved = state.ghosts.moved or bool(state.pacman and state.pacman.moved)
        food_left = len(food.dots) + len(food.pills)
        caught = (not moved or last.phase is Phase.LIFE_LOST) and state.caught(ghosts)
        evidence = Evidence(at_start, moved, caught, food_left, state.frozen_frames > 0)
        self.referee.judge_maze(sighting.scene, sighting.panel, evidence, elapsed)
        return World(
            phase=self.referee.phase,
            score=score,
            lives=sighting.panel.lives,
            level=self._level(board, sighting.panel, prize),
            pacman=state.pacman.actor() if state.pacman else None,
            ghosts=ghosts,
            fruit=state.fruit.actor() if state.fruit else None,
            dots=food.dots,
            pills=food.pills,
            edible_frames=state.ghosts.edible_frames if any(ghost.edible for ghost in ghosts) else 0,
            frozen_frames=state.frozen_frames,
            prize=prize,
            maze=board.maze,
            dot_nodes=food.dot_nodes,
            pill_nodes=food.pill_nodes,
        )

    def _level(self, board: Board, panel: Panel, prize: int) -> int:
        level, phase = self.world.level, self.referee.phase
        self._level_done |= phase is Phase.LEVEL_CHANGE
        if phase in (Phase.LEVEL_CHANGE, Phase.LIFE_LOST):
            return level  # the cartridge flashes up the first maze as a game ends
        level += self._level_done
        self._level_done = False
        return self._level_seen(board, panel, prize, level)

    def _level_seen(self, board: Board, panel: Panel, prize: int, level: int) -> int:
        """The level that the picture shows, or the one counted where it no longer tells."""
        shown = facts.level_shown(board.number, prize)
        counted = level > facts.LAST_FIXED_LEVEL and board.number >= 2 and panel.score != 0
        return level if counted else shown
