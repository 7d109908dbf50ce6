"""All that is believed within one maze, and the World that is assembled from it."""

from operator import attrgetter
from typing import Generic, TypeVar

from mspacbot.model import PILL_POINTS, Actor, Board, Ghost, Phase, Sprite, SpriteKind, World
from mspacbot.vision.tracking.food import FoodTracker
from mspacbot.vision.tracking.ghosts import GhostTracker
from mspacbot.vision.tracking.score import ScoreKeeper
from mspacbot.vision.tracking.tracks import Track, follow, separation

Ghosts = TypeVar("Ghosts", bound=GhostTracker)

_FRUIT_MEMORY = 24  # frames
_TOUCH = 12  # pixels
_PACMAN, _FRUIT = SpriteKind.PACMAN, SpriteKind.FRUIT
_is_edible = attrgetter("edible")


class MazeTracker(Generic[Ghosts]):
    """`fruit_reversal_steps` is how far back the bouncing fruit must go to count as having turned."""

    def __init__(self, board: Board, food: FoodTracker, ghosts: Ghosts, fruit_reversal_steps: int) -> None:
        self.board, self.food, self.ghosts = board, food, ghosts
        self._fruit_reversal_steps = fruit_reversal_steps
        self.pacman: Track | None = None
        self.fruit: Track | None = None
        self.frozen_frames = 0

    def follow_her_and_fruit(self, sprites: list[Sprite], frames: int) -> None:
        her = fruit = None
        for sprite in sprites:  # the best match comes first
            if sprite.look is _PACMAN:
                her = her or sprite
            elif sprite.look is _FRUIT:
                fruit = fruit or sprite
        self.pacman = follow(self.board.maze, self.pacman, her, frames, 1)
        if fruit or self.fruit:
            track = follow(self.board.maze, self.fruit, fruit, frames, self._fruit_reversal_steps)
            self.fruit = track if track and track.unseen <= _FRUIT_MEMORY else None

    def notice_pill(self, points: int, her_node: int) -> bool:
        """Whether these points were for a pill. The score tells before the ghosts show it."""
        return points > 0 and points % 100 >= PILL_POINTS and self.food.eat_near(her_node, pill=True)

    @property
    def moved(self) -> bool:
        return self.ghosts.moved or (self.pacman is not None and self.pacman.moved)

    def touched(self, her: Actor | None, ghosts: tuple[Ghost, ...]) -> bool:
        return her is not None and any(
            ghost.dangerous and separation(self.board.maze, ghost.x, ghost.y, her.x, her.y) <= _TOUCH
            for ghost in ghosts
        )

    def assemble_world(
        self,
        phase: Phase,
        her: Actor | None,
        ghosts: tuple[Ghost, ...],
        *,
        score: ScoreKeeper,
        lives: int,
        level: int,
        prize: int,
    ) -> World:
        food, edible_frames = self.food, self.ghosts.edible_frames
        if edible_frames and not any(map(_is_edible, ghosts)):
            edible_frames = 0
        fruit = self.fruit.actor() if self.fruit else None
        shown = phase, score.total, lives, level, her, ghosts, fruit, food.dots, food.pills, edible_frames
        rest = self.frozen_frames, prize, self.board.maze, food.dot_nodes, food.pill_nodes, 0, score.seen
        return tuple.__new__(World, shown + rest)  # a third of the cost of calling World
