"""Time footage by its ghosts. A demo often keeps one frame in many, and states any duration, or none."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from mspacbot.editions.edition import Edition
from mspacbot.model import Picture, SpriteKind
from mspacbot.vision.editions import VISION
from mspacbot.vision.tracking.tracks import separation

_MOST_PICTURES, _LEAST_MOVES, _ENOUGH_MOVES = 500, 8, 150
_LONGEST_REST = 8  # pictures; a ghost that stays put for longer has been paused
_GHOST_SHARE = 0.9  # of her speed
_TOLERANCE = 1.6  # ghosts differ, so stated times are believed unless they are out by this factor


def _scales(shots: Iterable[tuple[Picture, float]], edition: Edition) -> Iterator[float]:
    """For each move of a ghost along a corridor, the frames that it takes over those that are stated."""
    reader, clock = VISION[edition.name].new_reader({}), 0.0
    arrivals: dict[tuple[int, str], tuple[int, int, float]] = {}  # its node, and the picture and time
    for number, (picture, duration) in enumerate(shots):
        seen = reader.read(picture)
        for sprite in seen.sprites:
            if seen.board is None or sprite.look is not SpriteKind.GHOST or not sprite.clear:
                continue
            maze, ghost = seen.board.maze, (seen.board.number, sprite.colour)
            node, before = maze.node_at(sprite.x, sprite.y), arrivals.get(ghost)
            in_corridor = separation(maze, sprite.x, sprite.y, *maze.points[node]) <= 2
            if not in_corridor or (before and before[0] == node):
                continue
            arrivals[ghost] = node, number, clock
            if before and number - before[1] <= _LONGEST_REST:
                speed = _GHOST_SHARE * edition.speeds((seen.panel.prize or 0) + 1).average
                yield int(maze.distance[before[0], node]) / speed / (clock - before[2])
        clock += duration


def time_scale(shots: Iterable[tuple[Picture, float]], edition: Edition) -> float:
    """The game frames that pass in each stated one, from the first native pictures and their durations."""
    scales = np.sort(list(islice(_scales(islice(shots, _MOST_PICTURES), edition), _ENOUGH_MOVES)))
    if len(scales) < _LEAST_MOVES:
        return 1
    quarter = len(scales) // 4  # pauses lie at one end, and jumps back to the pen at the other
    scale = float(scales[quarter:-quarter].mean())
    return 1 if 1 / _TOLERANCE < scale < _TOLERANCE else scale
