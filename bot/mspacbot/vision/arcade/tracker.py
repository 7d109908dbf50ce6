"""Turn the Detections of the arcade game into Worlds."""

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
from mspacbot.vision.tracking.tracks import best_of, follow, separation

_EATING_STEPS = 2
_TUNNEL_FRAMES = 40
_EDGE_PIXELS, _SAME_SPRITE_PIXELS = 12, 12
_FEW_DOTS, _MANY_DOTS = 40, 150  # A rise from few dots to many means a new level.
_LAST_SHOWN_LEVEL = 7
_LIKELIEST_FRUIT = {"pacman": "banana", "red": "apple", "orange": "pretzel"}
_JITTER = 2  # Noise in a video may move a still sprite by this many pixels.
_STANDSTILLS = (Phase.LIFE_LOST, Phase.LEVEL_CHANGE, Phase.GAME_OVER)
_OUT_OF_GAME = (Phase.ATTRACT, Phase.PUSH_START, Phase.BOOT)


def _is_being_drawn(detection: Detection) -> bool:
    """Return whether the maze is only half drawn. After an intermission, its walls come before its food."""
    if detection.scene is not Scene.MAZE or detection.panel.idle:
        return False
    assert detection.food is not None
    return not (shows_ghosts(detection) and PRESENT in detection.food)


class _LifeTracker(MazeTracker[OverlappingGhosts]):
    """Tracks one life, from one READY! to the next. The food's tracker is kept from life to life."""

    def __init__(self, board: Board, food: FoodTracker, ghosts: OverlappingGhosts) -> None:
        super().__init__(board, food, ghosts)
        self.fruit_tracker = FruitTracker(board.maze)
        self.last_in_play = World()

    def stand_as_in_play(self, her: Actor | None, ghosts: tuple[Ghost, ...]) -> bool:
        """Return whether she and the ghosts are still where play stopped."""
        then = self.last_in_play
        return all(
            now and before and separation(self.board.maze, now, before) <= _JITTER
            for now, before in ((her, then.pacman), *zip(ghosts, then.ghosts, strict=False))
        )

    def reclassify(self, sprites: list[Sprite], speed: float) -> list[Sprite]:
        """Correct the sprites' kinds by what was there before.

        Part of a fruit can look like her or a ghost.
        """
        kinds, kept = {sprite.kind for sprite in sprites}, []
        for sprite in sprites:
            if sprite.kind is SpriteKind.FRUIT:
                if self.fruit_tracker.fruit or not self._is_part_of_another(sprite, kinds, speed):
                    kept.append(sprite)
            elif not sprite.clear and self._is_far_from_her_tunnel(sprite, speed):
                continue
            elif sprite.clear or not self._is_part_of_a_fruit(sprite, kinds, speed):
                kept.append(sprite)
            elif SpriteKind.FRUIT not in kinds or self.fruit_tracker.fruit:
                name, is_new = _LIKELIEST_FRUIT[sprite.colour], not self.fruit_tracker.fruit
                kept.append(Sprite(SpriteKind.FRUIT, name, sprite.x, sprite.y, is_new))
        return kept

    def _is_part_of_another(self, fruit: Sprite, kinds: set[SpriteKind], speed: float) -> bool:
        her = None if SpriteKind.PACMAN in kinds else self.her(speed)
        ghosts = [ghost for ghost in self.ghosts.ghosts() if ghost.dangerous and at_an_edge(ghost.x)]
        return any(actor and self._is_at(actor, fruit) for actor in (her, *ghosts))

    def _is_far_from_her_tunnel(self, sprite: Sprite, speed: float) -> bool:
        """While she is out of sight, a banana that comes in at an edge looks like part of her."""
        if sprite.kind is not SpriteKind.PACMAN or not (self.pacman and (her := self.her(speed))):
            return False
        return at_an_edge(her.x) and self.pacman.unseen < _TUNNEL_FRAMES and not self._is_at(her, sprite)

    def _is_part_of_a_fruit(self, sprite: Sprite, kinds: set[SpriteKind], speed: float) -> bool:
        by_the_fruit = self.fruit_tracker.is_near(sprite)
        if sprite.kind is SpriteKind.PACMAN:
            her = self.her(speed)
            return by_the_fruit and not at_an_edge(sprite.x) and not (her is None or self._is_at(her, sprite))
        return (
            sprite.colour in _LIKELIEST_FRUIT
            and (by_the_fruit or at_an_edge(sprite.x))
            and self.ghosts.rules_out(sprite, SpriteKind.EDIBLE in kinds or SpriteKind.FLASHING in kinds)
        )

    def find_points(self, sprites: list[Sprite], gained: int, speed: float) -> list[Sprite]:
        """Add the points of a ghost that she has just eaten, which take her place but were not read.

        They may have been read as the cyan ghost, or they may stand beyond the screen.
        """
        just_ate = self.frozen_frames or (gained >= FIRST_GHOST_POINTS and self.ghosts.edible_frames)
        her = self.her(speed) if just_ate else None
        if not her or {SpriteKind.PACMAN, SpriteKind.POINTS} & {each.kind for each in sprites}:
            return sprites
        if at_an_edge(her.x) and self.frozen_frames != 1:
            return [*sprites, Sprite(SpriteKind.POINTS, "cyan", her.x, her.y, False)]
        return [
            each._replace(kind=SpriteKind.POINTS, x=her.x, y=her.y)
            if each.colour == "cyan" and self._is_at(her, each)
            else each
            for each in sprites
        ]

    def _is_at(self, actor: Actor | Ghost, sprite: Sprite) -> bool:
        return separation(self.board.maze, actor, sprite) <= _SAME_SPRITE_PIXELS

    def follow_her_and_fruit(self, sprites: list[Sprite], frames: int) -> None:
        her = best_of(SpriteKind.PACMAN, sprites)
        track = self.pacman = follow(
            self.board.maze, self.pacman, her and her._replace(clear=True), frames, 1
        )
        if her and track and track.heading == NOWHERE and her.eyes in self.board.maze.exits[track.node]:
            track.heading = her.eyes  # She has not yet been seen to move.
        self.fruit_tracker.update(sprites, frames)

    def notice_eaten_ghost(self, sprites: list[Sprite], elapsed: int) -> None:
        """Notice that a ghost was eaten. Its points stand in her place for as long as the game pauses."""
        seen = {sprite.kind: sprite for sprite in sprites}
        points = None if SpriteKind.PACMAN in seen else seen.get(SpriteKind.POINTS)
        if points and not self.frozen_frames:
            if self.pacman and not (self.ghosts.edible_frames or self._is_at(self.pacman.actor(), points)):
                return  # She is only hidden, and this is an edge of the cyan ghost behind another.
            self.ghosts.eat_nearest(points)
            self.frozen_frames = facts.GHOST_PAUSE_FRAMES
        self.frozen_frames = max(self.frozen_frames - elapsed, 1) if points else 0

    def her(self, speed: float) -> Actor | None:
        """Return her position, which is extrapolated while she is out of sight in a tunnel."""
        if (her := self.pacman) is None:
            return None
        if (
            not her.unseen
            or her.heading == NOWHERE
            or _EDGE_PIXELS < her.x < 2 * facts.PEN_DOOR.x - _EDGE_PIXELS
        ):
            return her.actor()
        maze, steps = self.board.maze, int(min(her.unseen, _TUNNEL_FRAMES) * speed)
        node, heading, _ = maze.extrapolate(her.node, her.heading, steps)
        return Actor(*maze.points[node], node, heading)


class ArcadeTracker(GameTracker):
    def __init__(self) -> None:
        self._timing = LearntTiming()
        super().__init__(self._timing.edition, ArcadePhaseDetector())
        self._life: _LifeTracker | None = None
        self._nearly_cleared_level = 0

    def update(self, detection: Detection, elapsed: int) -> World:
        if self._phase_detector.last_readable_phase is Phase.INTERMISSION and _is_being_drawn(detection):
            detection = Detection(Scene.BLACK, detection.panel)
        elif self.world.phase in _STANDSTILLS:
            detection = without_doubtful_ghost(detection)
        return super().update(detection, elapsed)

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
            life.food.eat_dots_within(her.node, _EATING_STEPS)
            if life.notice_pill(points, her.node):
                self._timing.notice_pill(self.world)
                life.ghosts.make_edible()
            if not life.frozen_frames:
                life.fruit_tracker.notice_points(points, her)

        ghosts = life.ghosts.ghosts()
        caught = life.touched(her, ghosts)
        moved = life.moved and not (
            self.world.phase is Phase.LIFE_LOST and life.stand_as_in_play(her, ghosts)
        )
        hidden = bool(ghosts) and all(at_an_edge(ghost.x) for ghost in ghosts)
        evidence = Evidence(
            at_start, moved, caught, life.food.left, life.frozen_frames > 0, ghosts_in_tunnels=hidden
        )
        phase = self._phase_detector.classify_maze(detection, evidence, frames_of_play)
        # From level 8 the fruit is random, and the row of fruit cannot tell that level from 7.
        kind = life.fruit_tracker.kind if level >= _LAST_SHOWN_LEVEL else None
        prize = min(level, _LAST_SHOWN_LEVEL) - 1 if kind is None else kind
        lives = detection.panel.lives
        world = life.assemble_world(phase, (her, ghosts, None), self._score, lives, level, prize)
        if phase in IN_PLAY:
            self._timing.see(sprites, world, elapsed)
            self.edition = self._timing.edition
        if phase not in _STANDSTILLS:
            life.last_in_play = world
        elif not shows_ghosts(detection):
            # The game has taken them away. Between levels it also wipes the lives for a moment.
            lives = max(world.lives, self.world.lives) if phase is Phase.LEVEL_CHANGE else world.lives
            return world._replace(ghosts=(), edible_frames=0, lives=lives)
        return world._replace(fruit=life.fruit_tracker.fruit) if life.fruit_tracker.fruit else world

    def _begin_life(self, board: Board, food: FoodTracker) -> _LifeTracker:
        self._timing.begin_life()
        ghosts = OverlappingGhosts(board.maze, self._timing)
        self._life, self._phase_detector.still_frames = _LifeTracker(board, food, ghosts), 0
        return self._life

    def _level(self, board: Board, prize: int | None, dots: int) -> int:
        """Return the level. The row of fruit tells it up to 7, and after that it is counted."""
        last = self.world
        counted = last.level
        if dots > _MANY_DOTS and self._nearly_cleared_level:
            counted, self._nearly_cleared_level = self._nearly_cleared_level + 1, 0
        elif dots < _FEW_DOTS and last.maze is not None:
            self._nearly_cleared_level = self._nearly_cleared_level or last.level
        if prize is not None:
            counted = prize + 1 if prize + 1 < _LAST_SHOWN_LEVEL else max(counted, prize + 1)
        return min(max(counted, facts.FIRST_LEVELS[board.number]), facts.LAST_LEVELS[board.number])
