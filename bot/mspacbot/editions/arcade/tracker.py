"""Sightings of the arcade game in, a World out."""

from mspacbot.editions.arcade import facts
from mspacbot.editions.arcade.ghosts import Ghosts
from mspacbot.maze import NOWHERE
from mspacbot.model import Actor, Board, Look, Phase, Scene, Sighting, Sprite, World
from mspacbot.tracking.food import FoodTracker
from mspacbot.tracking.score import ScoreKeeper
from mspacbot.tracking.tracks import Track, follow, separation

_BITE_STEPS, _PILL_POINTS = 2, 50
_FRUIT_MEMORY, _TUNNEL_FRAMES, _STILL_FRAMES, _BLUE_LAG = 24, 40, 8, 3
_TOUCH, _EDGE = 12, 12  # pixels
_FEW_DOTS, _REFILL = 40, 150  # from the first to the second is a new level
_REDRAW_PICTURES, _DOUBTED_PICTURES = 60, 4
_LAST_SHOWN_LEVEL = 7
_GHOSTLY = {Look.GHOST, Look.EDIBLE, Look.FLASHING, Look.EYES}
_OUT_OF_GAME = {Scene.ATTRACT: Phase.ATTRACT, Scene.PUSH_START: Phase.PUSH_START}
_BETWEEN_LEVELS = (Phase.LEVEL_CHANGE, Phase.INTERMISSION)


class _Life:
    """Whatever moves, from one READY! to the next."""

    def __init__(self, board: Board) -> None:
        self.maze, self.ghosts = board.maze, Ghosts(board.maze)
        self.pacman: Track | None = None
        self.fruit: Track | None = None
        self.edible_frames = self.frozen_frames = self.still = self._since_blue = 0

    def update(self, sprites: list[Sprite], elapsed: int, full_fright: int) -> None:
        seen = {sprite.look: sprite for sprite in sprites}
        points = None if Look.PACMAN in seen else seen.get(Look.POINTS)
        if points and not self.frozen_frames:
            self.ghosts.eat_nearest(points)
            self.frozen_frames = facts.GHOST_PAUSE_FRAMES
        self.frozen_frames = max(self.frozen_frames - elapsed, 1) if points else 0
        frames = 0 if points else elapsed
        self.pacman = follow(self.maze, self.pacman, seen.get(Look.PACMAN), frames, turnabout=1)
        self.fruit = follow(self.maze, self.fruit, seen.get(Look.FRUIT), frames, turnabout=4)
        if self.fruit and self.fruit.unseen > _FRUIT_MEMORY:
            self.fruit = None
        self.ghosts.update(sprites, frames)
        self.still = 0 if self.ghosts.moved or (self.pacman and self.pacman.moved) else self.still + frames
        self._time_fright(Look.EDIBLE in seen, Look.FLASHING in seen, frames, full_fright)

    def frighten(self, frames: int) -> None:
        self.edible_frames, self._since_blue = frames, 0
        if frames:
            self.ghosts.change_looks(Look.EDIBLE)

    def _time_fright(self, blue: bool, white: bool, frames: int, full_fright: int) -> None:
        self._since_blue = 0 if blue or white else self._since_blue + frames
        if (blue or white) and not self.edible_frames:
            self.edible_frames = max(full_fright, 1)
        if white and self.edible_frames < full_fright - _BLUE_LAG:
            self.edible_frames = min(self.edible_frames, facts.FLASHING_FRAMES)
        if self.edible_frames:
            self.edible_frames = max(self.edible_frames - frames, 1)
            if self.edible_frames == 1 and self._since_blue:
                self.edible_frames = 0
                self.ghosts.change_looks(Look.GHOST)

    def her(self, speed: float) -> Actor | None:
        """In a tunnel she goes on out of sight."""
        if (her := self.pacman) is None:
            return None
        if not her.unseen or her.heading == NOWHERE or _EDGE < her.x < 2 * facts.PEN_DOOR.x - _EDGE:
            return her.actor()
        node, heading, _ = self.maze.coast(
            her.node, her.heading, int(min(her.unseen, _TUNNEL_FRAMES) * speed)
        )
        return Actor(*self.maze.points[node], node, heading)


class ArcadeTracker:
    def __init__(self) -> None:
        self._score = ScoreKeeper()
        self._state: tuple[Board, FoodTracker, _Life] | None = None
        self._last_phase = Phase.UNREADABLE  # of a readable picture
        self._idle_pictures = self._black_pictures = self._nearly_cleared = 0  # the last is a level
        self._just_over = False
        self.in_game: bool | None = None
        self.world = World()

    def update(self, sighting: Sighting, elapsed: int) -> World:
        score = self._score.believe(sighting.panel.score)
        self._black_pictures = self._black_pictures + 1 if sighting.scene is Scene.BLACK else 0
        if sighting.board is None:
            self.world = self._without_maze(sighting, score)
        else:
            self.world = self._track(sighting, sighting.board, score, elapsed)
        if self.world.phase is not Phase.UNREADABLE:
            self._last_phase = self.world.phase
        return self.world

    def _without_maze(self, sighting: Sighting, score: int) -> World:
        scene = sighting.scene
        if scene in _OUT_OF_GAME or (scene is Scene.TEST_PATTERN and not self.in_game):
            self.in_game, self._state, self._just_over, self._nearly_cleared = False, None, False, 0
            return World(_OUT_OF_GAME.get(scene, Phase.BOOT), score)
        phase = Phase.UNREADABLE
        if scene is Scene.FLASHING_MAZE:
            phase = Phase.LEVEL_CHANGE
        elif scene is Scene.BLACK:
            joined_late = self.in_game is None and sighting.panel.prize is not None
            if self._last_phase in _BETWEEN_LEVELS or joined_late:
                phase = Phase.INTERMISSION
            elif self._last_phase is Phase.LIFE_LOST and self._black_pictures <= _REDRAW_PICTURES:
                phase = Phase.LIFE_LOST
        return self.world._replace(phase=phase, score=score, pacman=None, ghosts=(), fruit=None)

    def _track(self, sighting: Sighting, board: Board, score: int, elapsed: int) -> World:
        last, panel = self.world, sighting.panel
        if self._state is None or self._state[0] is not board:
            self._state = board, FoodTracker(board, pill_reach=5), _Life(board)
        _, food, life = self._state
        if sighting.scene is Scene.READY:
            self._state = board, food, (life := _Life(board))
        assert sighting.food is not None
        food.update(sighting.food, elapsed, NOWHERE)
        level = self._level(board, sighting, len(food.dots))
        life.update(sighting.sprites, elapsed, facts.edible_frames(level))
        her = life.her(facts.pace(level).clear)
        if her:
            food.eat_dots_within(her.node, _BITE_STEPS)
            if (
                score > last.score
                and (score - last.score) % 100 >= _PILL_POINTS
                and food.eat_near(her.node, pill=True)
            ):
                life.frighten(facts.edible_frames(level))
        ghosts = life.ghosts.ghosts(level)
        self._judge_game(panel.idle or sighting.scene is Scene.GAME_OVER)
        world = World(
            score=score,
            lives=panel.lives,
            level=level,
            pacman=her,
            ghosts=ghosts,
            fruit=life.fruit.actor() if life.fruit else None,
            dots=food.dots,
            pills=food.pills,
            edible_frames=life.edible_frames if any(ghost.edible for ghost in ghosts) else 0,
            frozen_frames=life.frozen_frames,
            prize=min(level, _LAST_SHOWN_LEVEL) - 1,
            maze=board.maze,
            dot_nodes=food.dot_nodes,
            pill_nodes=food.pill_nodes,
        )
        return world._replace(phase=self._phase(sighting, world, life))

    def _judge_game(self, says_idle: bool) -> None:
        """In the midst of play, one misread word must not end the game."""
        self._idle_pictures = self._idle_pictures + 1 if says_idle else 0
        self._just_over = says_idle and (self._just_over or self._last_phase is Phase.LIFE_LOST)
        doubted = _DOUBTED_PICTURES if self.in_game and not self._just_over else 0
        self.in_game = self._idle_pictures <= doubted

    def _level(self, board: Board, sighting: Sighting, dots: int) -> int:
        """The row of fruit tells it up to 7. After that it is counted."""
        last, prize = self.world, sighting.panel.prize
        counted = last.level
        if dots > _REFILL and self._nearly_cleared:
            counted, self._nearly_cleared = self._nearly_cleared + 1, 0
        elif dots < _FEW_DOTS and last.maze is not None:
            self._nearly_cleared = self._nearly_cleared or last.level
        if prize is not None and prize + 1 < _LAST_SHOWN_LEVEL:
            return prize + 1
        return max(counted, facts.FIRST_LEVELS[board.number], (prize or 0) + 1)

    def _phase(self, sighting: Sighting, world: World, life: _Life) -> Phase:
        ghosts_in_view = any(sprite.look in _GHOSTLY for sprite in sighting.sprites)
        if not self.in_game:
            return Phase.DEMO if ghosts_in_view and not self._just_over else Phase.GAME_OVER
        if sighting.scene is Scene.READY:
            return Phase.READY
        if life.frozen_frames:
            return Phase.GHOST_EATEN
        if not (world.dots or world.pills) and (life.still >= _STILL_FRAMES or not ghosts_in_view):
            return Phase.LEVEL_CHANGE
        if not ghosts_in_view:
            # She may be hiding the last dot, which she has eaten.
            cleared = len(world.dots) + len(world.pills) == 1 and self._last_phase is not Phase.LIFE_LOST
            return Phase.LEVEL_CHANGE if cleared or self._last_phase in _BETWEEN_LEVELS else Phase.LIFE_LOST
        her = world.pacman
        caught = her and any(
            ghost.dangerous and separation(life.maze, ghost.x, ghost.y, her.x, her.y) <= _TOUCH
            for ghost in world.ghosts
        )
        return Phase.LIFE_LOST if caught and life.still >= _STILL_FRAMES else Phase.PLAYING
