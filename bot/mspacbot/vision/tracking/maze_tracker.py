"""What is believed within one maze, and the World that is assembled from it."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from mspacbot.model import PILL_POINTS, Actor, Board, Ghost, Phase, World
from mspacbot.vision.tracking.food import FoodTracker
from mspacbot.vision.tracking.ghosts import GhostTracker
from mspacbot.vision.tracking.score import ScoreKeeper
from mspacbot.vision.tracking.tracks import Track, separation

Ghosts = TypeVar("Ghosts", bound=GhostTracker)

_TOUCH_PIXELS = 12


@dataclass
class MazeTracker(Generic[Ghosts]):
    board: Board
    food: FoodTracker
    ghosts: Ghosts
    pacman: Track | None = None
    frozen_frames: int = 0

    def notice_pill(self, points: int, her_node: int) -> bool:
        """Return whether these points were for a pill. The score shows that before the ghosts do."""
        return points > 0 and points % 100 >= PILL_POINTS and self.food.eat_near(her_node, pill=True)

    @property
    def moved(self) -> bool:
        return self.ghosts.moved or (self.pacman is not None and self.pacman.moved)

    def touched(self, her: Actor | None, ghosts: tuple[Ghost, ...]) -> bool:
        return her is not None and any(
            ghost.dangerous and separation(self.board.maze, ghost, her) <= _TOUCH_PIXELS for ghost in ghosts
        )

    def assemble_world(
        self,
        phase: Phase,
        actors: tuple[Actor | None, tuple[Ghost, ...], Actor | None],
        score: ScoreKeeper,
        lives: int,
        level: int,
        prize: int,
    ) -> World:
        """`actors` are Ms. Pac-Man, the ghosts and the fruit."""
        food, edible_frames = self.food, self.ghosts.edible_frames
        if edible_frames and not any(ghost.edible for ghost in actors[1]):
            edible_frames = 0
        shown = phase, score.total, lives, level, *actors, food.dots, food.pills, edible_frames
        rest = self.frozen_frames, prize, self.board.maze, food.dot_nodes, food.pill_nodes, 0, score.seen
        return tuple.__new__(World, shown + rest)  # This costs a third of calling World.
