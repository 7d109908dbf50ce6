"""Detections of the arcade game in, a World out."""

from mspacbot.editions.arcade import facts
from mspacbot.maze import NOWHERE
from mspacbot.model import (
    FIRST_GHOST_POINTS,
    IN_PLAY,
    PRESENT,
    Actor,
    Board,
    Detection,
    Ghost,
    Phase,
    Scene,
    Sprite,
    SpriteKind,
    World,
)
from mspacbot.vision.arcade.fruit import FruitTracker
from mspacbot.vision.arcade.ghosts import OverlappingGhosts
from mspacbot.vision.arcade.learnt_timing import LearntTiming
from mspacbot.vision.arcade.phases import ArcadePhaseDetector, shows_ghosts, without_doubtful_ghost
from mspacbot.vision.arcade.sprites import at_an_edge
from mspacbot.vision.tracking.food import FoodTracker
from mspacbot.vision.tracking.maze_tracker import MazeTracker
from mspacbot.vision.tracking.phases import Evidence
from mspacbot.vision.tracking.tracker import GameTracker
from mspacbot.vision.tracking.tracks import follow, separation

_BITE_STEPS = 2
_TUNNEL_FRAMES = 40
_EDGE, _SAME_SPRITE = 12, 12  # pixels
_FEW_DOTS, _REFILL = 40, 150  # from the first to the second is a new level
_LAST_SHOWN_LEVEL = 7
_LIKELIEST_FRUIT = {"pacman": "banana", "red": "apple", "orange": "pretzel"}
_JITTER = 2  # pixels by which noise in a video may move a still sprite
_STANDSTILLS = (Phase.LIFE_LOST, Phase.LEVEL_CHANGE, Phase.GAME_OVER)
_INTERMISSION, _LIFE_LOST = Phase.INTERMISSION, Phase.LIFE_LOST
_OUT_OF_GAME = (Phase.ATTRACT, Phase.PUSH_START, Phase.BOOT)


def _is_being_drawn(detection: Detection) -> bool:
    """After an intermission the walls come first, under its sprites, and then the food, lives and READY!."""
    if detection.scene is not Scene.MAZE or detection.panel.idle:
        return False
    assert detection.food is not None
    return not (shows_ghosts(detection) and PRESENT in detection.food)


class _LifeTracker(MazeTracker[OverlappingGhosts]):
    """From one READY! to the next. The food outlasts it."""

    def __init__(self, board: Board, food: FoodTracker, ghosts: OverlappingGhosts) -> None:
        super().__init__(board, food, ghosts, fruit_reversal_steps=4)
        self.prize = FruitTracker(board.maze)
        self.last_in_play = World()

    def stand_as_in_play(self, her: Actor | None, ghosts: tuple[Ghost, ...]) -> bool:
        """Whether everyone is still where play stopped."""
        then = self.last_in_play
        return all(
            now and before and separation(self.board.maze, *now[:2], *before[:2]) <= _JITTER
            for now, before in ((her, then.pacman), *zip(ghosts, then.ghosts, strict=False))
        )

    def reclassify(self, sprites: list[Sprite], speed: float) -> list[Sprite]:
        """Part of a fruit looks like part of her or of a ghost. What was there before tells them apart."""
        looks, kept = {sprite.look for sprite in sprites}, []
        for sprite in sprites:
            if sprite.look is SpriteKind.FRUIT:
                if self.prize.fruit or not self._is_part_of_another(sprite, looks, speed):
                    kept.append(sprite)
            elif not sprite.clear and self._is_far_from_her_tunnel(sprite, speed):
                continue
            elif sprite.clear or not self._is_part_of_a_fruit(sprite, looks, speed):
                kept.append(sprite)
            elif SpriteKind.FRUIT not in looks or self.prize.fruit:
                is_new = not self.prize.fruit
                kept.append(
                    Sprite(SpriteKind.FRUIT, _LIKELIEST_FRUIT[sprite.colour], sprite.x, sprite.y, is_new)
                )
        return kept

    def _is_part_of_another(self, fruit: Sprite, looks: set[SpriteKind], speed: float) -> bool:
        her = None if SpriteKind.PACMAN in looks else self.her(speed)
        ghosts = [ghost for ghost in self.ghosts.ghosts() if ghost.dangerous and at_an_edge(ghost.x)]
        return any(actor and self._is_at(actor, fruit) for actor in (her, *ghosts))

    def _is_far_from_her_tunnel(self, sprite: Sprite, speed: float) -> bool:
        """While she is out of sight, a banana that comes in at an edge looks like part of her."""
        if sprite.look is not SpriteKind.PACMAN or not (self.pacman and (her := self.her(speed))):
            return False
        return at_an_edge(her.x) and self.pacman.unseen < _TUNNEL_FRAMES and not self._is_at(her, sprite)

    def _is_part_of_a_fruit(self, sprite: Sprite, looks: set[SpriteKind], speed: float) -> bool:
        by_the_fruit = self.prize.is_near(sprite.x, sprite.y)
        if sprite.look is SpriteKind.PACMAN:
            her = self.her(speed)
            return by_the_fruit and not at_an_edge(sprite.x) and not (her is None or self._is_at(her, sprite))
        return (
            sprite.colour in _LIKELIEST_FRUIT
            and (by_the_fruit or at_an_edge(sprite.x))
            and self.ghosts.rules_out(sprite, SpriteKind.EDIBLE in looks or SpriteKind.FLASHING in looks)
        )

    def find_points(self, sprites: list[Sprite], gained: int, speed: float) -> list[Sprite]:
        """Cyan points that are written across a white ghost look like Inky, but she has vanished there."""
        just_ate = self.frozen_frames or (gained >= FIRST_GHOST_POINTS and self.ghosts.edible_frames)
        her = self.her(speed) if just_ate else None
        if not her or {SpriteKind.PACMAN, SpriteKind.POINTS} & {each.look for each in sprites}:
            return sprites
        return [
            each._replace(look=SpriteKind.POINTS, x=her.x, y=her.y)
            if each.colour == "cyan" and self._is_at(her, each)
            else each
            for each in sprites
        ]

    def _is_at(self, actor: Actor | Ghost, sprite: Sprite) -> bool:
        return separation(self.board.maze, actor.x, actor.y, sprite.x, sprite.y) <= _SAME_SPRITE

    def follow_her_and_fruit(self, sprites: list[Sprite], frames: int) -> None:
        her = next(
            (sprite._replace(clear=True) for sprite in sprites if sprite.look is SpriteKind.PACMAN), None
        )
        self.pacman = follow(self.board.maze, self.pacman, her, frames, 1)
        track = self.pacman
        if her and track and track.heading == NOWHERE and her.eyes in self.board.maze.exits[track.node]:
            track.heading = her.eyes  # she has not yet been seen to move
        self.prize.update(sprites, frames)

    def notice_eaten_ghost(self, sprites: list[Sprite], elapsed: int) -> None:
        """Its points stand in her place for as long as the game pauses."""
        seen = {sprite.look: sprite for sprite in sprites}
        points = None if SpriteKind.PACMAN in seen else seen.get(SpriteKind.POINTS)
        if points and not self.frozen_frames:
            if self.pacman and not (self.ghosts.edible_frames or self._is_at(self.pacman.actor(), points)):
                return  # she is only hidden, and an edge of Inky shows behind another ghost
            self.ghosts.eat_nearest(points.x, points.y)
            self.frozen_frames = facts.GHOST_PAUSE_FRAMES
        self.frozen_frames = max(self.frozen_frames - elapsed, 1) if points else 0

    def her(self, speed: float) -> Actor | None:
        """In a tunnel she goes on out of sight."""
        if (her := self.pacman) is None:
            return None
        if not her.unseen or her.heading == NOWHERE or _EDGE < her.x < 2 * facts.PEN_DOOR.x - _EDGE:
            return her.actor()
        maze = self.board.maze
        node, heading, _ = maze.extrapolate(
            her.node, her.heading, int(min(her.unseen, _TUNNEL_FRAMES) * speed)
        )
        return Actor(*maze.points[node], node, heading)


class ArcadeTracker(GameTracker):
    def __init__(self) -> None:
        self._timing = LearntTiming()
        super().__init__(self._timing.edition, ArcadePhaseDetector())
        self._life: _LifeTracker | None = None
        self._nearly_cleared_level = 0

    def update(self, detection: Detection, elapsed: int) -> World:
        if self._phase_detector.last_readable_phase is _INTERMISSION and _is_being_drawn(detection):
            detection = Detection(Scene.BLACK, detection.panel)
        elif self.world.phase in _STANDSTILLS:
            detection = without_doubtful_ghost(detection)
        return GameTracker.update(self, detection, elapsed)

    def _begin_game(self) -> None:
        self._nearly_cleared_level = 0

    def _shows_start_of_life(self, detection: Detection) -> bool:
        return detection.scene is Scene.READY

    def _track_screen(self, detection: Detection, phase: Phase) -> World:
        score, seen = self._score.total, self._score.seen
        if phase in _OUT_OF_GAME:
            self._life, self._nearly_cleared_level = None, 0
            return World(phase, score, score_seen=seen)
        return self.world._replace(
            phase=phase, score=score, score_seen=seen, pacman=None, ghosts=(), fruit=None
        )

    def _track_maze(self, detection: Detection, board: Board, elapsed: int) -> World:
        at_start = detection.scene is Scene.READY
        if (life := self._life) is None or life.board.maze is not board.maze:
            life = self._begin_life(board, FoodTracker(board, pill_reach=5))
        elif at_start:
            life = self._begin_life(board, life.food)
        assert detection.food is not None
        life.food.update(detection.food, elapsed, NOWHERE)
        level = self._level(board, detection.panel.prize, len(life.food.dots))

        her_speed = self.edition.speeds(level).clear
        sprites = life.reclassify(detection.sprites, her_speed)
        points = self._score.total - self.world.score
        sprites = life.find_points(sprites, points, her_speed)
        life.notice_eaten_ghost(sprites, elapsed)
        frames_of_play = 0 if life.frozen_frames else elapsed
        life.follow_her_and_fruit(sprites, frames_of_play)
        life.ghosts.update(sprites, frames_of_play, level)
        if her := life.her(her_speed):
            life.food.eat_dots_within(her.node, _BITE_STEPS)
            if life.notice_pill(points, her.node):
                self._timing.notice_pill(self.world)
                life.ghosts.make_edible()
            if not life.frozen_frames:
                life.prize.notice_points(points, her)

        ghosts = life.ghosts.ghosts()
        caught = life.touched(her, ghosts)
        moved = life.moved and not (self.world.phase is _LIFE_LOST and life.stand_as_in_play(her, ghosts))
        evidence = Evidence(at_start, moved, caught, life.food.left, life.frozen_frames > 0)
        phase = self._phase_detector.classify_maze(detection, evidence, frames_of_play)
        # From level 8 the fruit is random, and the row of fruit cannot tell that level from 7.
        kind = life.prize.kind if level >= _LAST_SHOWN_LEVEL else None
        prize = min(level, _LAST_SHOWN_LEVEL) - 1 if kind is None else kind
        world = life.assemble_world(
            phase, her, ghosts, score=self._score, lives=detection.panel.lives, level=level, prize=prize
        )
        if phase in IN_PLAY:
            self._timing.see(sprites, world, elapsed)
            self.edition = self._timing.edition
        if phase not in _STANDSTILLS:
            life.last_in_play = world
        elif not shows_ghosts(detection):
            # The game has taken them away. Between levels it also wipes the lives for a moment.
            lives = max(world.lives, self.world.lives) if phase is Phase.LEVEL_CHANGE else world.lives
            return world._replace(ghosts=(), edible_frames=0, lives=lives)
        return world._replace(fruit=life.prize.fruit) if life.prize.fruit else world

    def _begin_life(self, board: Board, food: FoodTracker) -> _LifeTracker:
        self._timing.begin_life()
        ghosts = OverlappingGhosts(board.maze, self._timing)
        self._life, self._phase_detector.still_frames = _LifeTracker(board, food, ghosts), 0
        return self._life

    def _level(self, board: Board, prize: int | None, dots: int) -> int:
        """The row of fruit tells it up to 7, and after that it is counted. It is one that the maze has."""
        last = self.world
        counted = last.level
        if dots > _REFILL and self._nearly_cleared_level:
            counted, self._nearly_cleared_level = self._nearly_cleared_level + 1, 0
        elif dots < _FEW_DOTS and last.maze is not None:
            self._nearly_cleared_level = self._nearly_cleared_level or last.level
        if prize is not None:
            counted = prize + 1 if prize + 1 < _LAST_SHOWN_LEVEL else max(counted, prize + 1)
        return min(max(counted, facts.FIRST_LEVELS[board.number]), facts.LAST_LEVELS[board.number])
