"""Time footage by its ghosts' speed, since it may skip frames and state wrong durations."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from mspacbot.editions.edition import Edition
from mspacbot.model import Picture, Point, SpriteKind
from mspacbot.vision.editions import VISION
from mspacbot.vision.tracking.tracks import separation

_MOST_PICTURES, _LEAST_MOVES, _ENOUGH_MOVES = 500, 8, 150
_LONGEST_REST = 8  # A ghost that stands still for more pictures has been paused.
_GHOST_SHARE = 0.9  # A ghost has about this share of her speed.
_TOLERANCE = 1.6  # Ghosts differ, so the stated times are believed unless they are out by this factor.


def _scales(shots: Iterable[tuple[Picture, float]], edition: Edition) -> Iterator[float]:
    """Yield for each move of a ghost the frames that it must have taken, divided by the stated frames."""
    reader, clock = VISION[edition.name].new_reader({}), 0.0
    # Each ghost's node, and the picture and time at which it came there.
    arrivals: dict[tuple[int, str], tuple[int, int, float]] = {}
    for number, (picture, duration) in enumerate(shots):
        seen = reader.read(picture)
        for sprite in seen.sprites:
            if seen.board is None or sprite.kind is not SpriteKind.GHOST or not sprite.clear:
                continue
            maze, ghost = seen.board.maze, (seen.board.number, sprite.colour)
            node, before = maze.node_at(sprite.x, sprite.y), arrivals.get(ghost)
            in_corridor = separation(maze, sprite, Point(*maze.points[node])) <= 2
            if not in_corridor or (before and before[0] == node):
                continue
            arrivals[ghost] = node, number, clock
            if before and number - before[1] <= _LONGEST_REST:
                speed = _GHOST_SHARE * edition.speeds((seen.panel.prize or 0) + 1).average
                yield int(maze.distance[before[0], node]) / speed / (clock - before[2])
        clock += duration


def time_scale(shots: Iterable[tuple[Picture, float]], edition: Edition) -> float:
    """Return how many game frames pass in each stated frame, going by the first pictures."""
    scales = np.sort(list(islice(_scales(islice(shots, _MOST_PICTURES), edition), _ENOUGH_MOVES)))
    if len(scales) < _LEAST_MOVES:
        return 1
    quarter = len(scales) // 4  # Pauses lie at one end, and jumps back to the pen at the other.
    scale = float(scales[quarter:-quarter].mean())
    return 1 if 1 / _TOLERANCE < scale < _TOLERANCE else scale
